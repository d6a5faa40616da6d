package exports_test

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/firms"
	"github.com/claimdesk/claimdesk/ports"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func actor(t *testing.T, f *apptest.Firm, member *apptest.Caller) *core.Actor {
	t.Helper()
	found, err := f.Actors.ByEmail(t.Context(), member.Email)
	must(t, err)
	return found
}

func export(t *testing.T, f *apptest.Firm, list string, filters op.Args, format ports.SheetFormat) []byte {
	t.Helper()
	var file bytes.Buffer
	must(t, f.Exports.List(t.Context(), actor(t, f, f.Owner), list, filters, format, &file))
	return file.Bytes()
}

// table returns an export's rows without the named columns.
func table(t *testing.T, file []byte, without ...string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(file, []byte("\uFEFF")))).ReadAll()
	must(t, err)
	for _, heading := range without {
		if at := slices.Index(rows[0], heading); at >= 0 {
			for i := range rows {
				rows[i] = slices.Delete(rows[i], at, at+1)
			}
		}
	}
	return rows
}

func importFile(t *testing.T, f *apptest.Firm, kind string, content []byte) apptest.Reply {
	t.Helper()
	ref := args{"import_id": f.Owner.Do("upload_import", args{"kind": kind, "file_name": "export", "content_base64": content}).ID()}
	f.Owner.Do("start_import", ref)
	f.Settle(t)
	return f.Owner.Do("get_import", ref).Want("bad_rows", "[]", "unmatched_columns", "[]")
}

func TestListsImportAgainAsTheyWere(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		scene := samples.Scene{Team: f.NewTeam("Gulf"), Member: f.NewMember(nil).ID, Today: core.DateOf(apptest.Start)}
		full := samples.For("import_claim")(scene)
		full["description"], full["policyholder_phone"], full["contract_signed_at"] = "=HYPERLINK(\"x\")\nsecond line", "+1 239 555 0100", "2026-12-11T15:30:00-05:00"
		full["supplemental_notice_dates"], full["pa_fee_percent"] = []string{"2027-01-02", "2027-01-09"}, "0.5"
		f.Owner.Do("import_claim", full)
		f.Owner.Do("import_claim", args{"file_number": "7", "status": "closed", "closed_at": "2026-03-01", "close_reason": "denied", "policyholder_company": "Reef Inn"})
		f.Owner.Do("create_contact", args{"first_name": "@Al", "company": "Ray, Inc.", "address_line1": "1 Elm St, Rear", "state": "Ontario", "postal_code": "4000", "notes": "- calls late"})
		f.Owner.Do("convert_lead", args{"lead_id": f.Owner.Do("create_lead", samples.For("create_lead")(scene)).ID()})

		for kind, rows := range map[string]string{"claims": "3", "contacts": "5", "leads": "1"} {
			original := export(t, f, "search_"+kind, nil, ports.CSV)
			importFile(t, f, kind, original).Want("made", "0", "already_here", rows)
			for _, format := range []ports.SheetFormat{ports.CSV, ports.XLSX} {
				other := f.NewFirm(t)
				other.NewMember(nil)
				other.NewTeam("Gulf")
				importFile(t, other, kind, export(t, f, "search_"+kind, nil, format)).Want("made", rows)
				// A claim with no file number takes its old Claimdesk number as one.
				want, got := table(t, original, "Claimdesk ID", "File number"), table(t, export(t, other, "search_"+kind, nil, ports.CSV), "Claimdesk ID", "File number")
				if !slices.EqualFunc(want, got, slices.Equal) {
					t.Errorf("%s through %s:\n%q\nbecame\n%q", kind, format, want[1:], got[1:])
				}
			}
		}
	})
}

func TestAListIsSweptWithItsFilters(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	claim := f.NewClaim(nil)
	for range 101 {
		f.Owner.Do("add_claim_note", args{"claim": claim, "body": "=1+1"})
	}
	f.Owner.Do("add_claim_note", args{"claim": f.NewClaim(nil), "body": "Elsewhere"})
	rows := table(t, export(t, f, "list_claim_notes", op.Args{"claim": op.Quote(claim), "limit": op.Quote("5")}, ports.CSV))
	if body := slices.Index(rows[0], "Body"); len(rows) != 102 || rows[101][body] != "'=1+1" || !slices.Contains(rows[0], "Author name") {
		t.Errorf("%d rows, from %q", len(rows), rows[:2])
	}
	f.Owner.Do("list_audit_entries", nil).Want("data.0.operation", "export_list", "data.0.changes.0.fields.0.new", "list_claim_notes")
	if err := f.Exports.List(t.Context(), actor(t, f, f.NewMember(args{"role": "accounting"})), "search_leads", nil, ports.CSV, io.Discard); !core.Is(err, core.ForbiddenArea) {
		t.Errorf("a role without leads got %v", err)
	}
}

func unzip(t *testing.T, wantDamaged int, write func(io.Writer) ([]string, error)) map[string]string {
	t.Helper()
	var file bytes.Buffer
	if damaged, err := write(&file); err != nil || len(damaged) != wantDamaged {
		t.Fatalf("the export names %q as damaged, %v", damaged, err)
	}
	archive, err := zip.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
	must(t, err)
	files := map[string]string{}
	for _, part := range archive.File {
		opened, err := part.Open()
		must(t, err)
		content, err := io.ReadAll(opened)
		must(t, err)
		files[part.Name] = string(content)
	}
	return files
}

func TestAnArchiveHoldsWhatItsMemberMaySeeAndNoSecret(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		team := f.NewTeam("Gulf")
		ours, theirs := f.NewClaim(args{"assigned_to_team_id": team}), f.NewClaim(args{"policyholder_last_name": "Hidden"})
		f.Owner.Do("add_claim_note", args{"claim": ours, "body": "Called."})
		put := func(claim, name, content string) string {
			return f.Owner.Do("upload_document", args{"claim": claim, "file_name": name, "mime_type": "text/plain", "content_base64": []byte(content)}).ID()
		}
		put(ours, "../roof.txt", "first")
		second := put(ours, "../Roof.txt", "second")
		f.Owner.Do("delete_document", args{"document_id": put(theirs, "gone.txt", "Hidden bytes")})
		accounting, adjuster := f.NewMember(args{"role": "accounting"}), f.NewMember(args{"all_teams": false, "team_ids": []string{team}})
		_, err := f.Firms.SetSubscription(t.Context(), firms.Subscribe{FirmID: f.ID, State: core.ReadOnly})
		must(t, err)

		all := unzip(t, 0, func(to io.Writer) ([]string, error) { return f.Exports.Firm(t.Context(), actor(t, f, f.Owner), to) })
		const folder = "claims/CC-202701-0001/"
		if all[folder+"documents/_roof.txt"] != "first" || all[folder+"documents/_Roof ("+second+").txt"] != "second" ||
			all["claims/CC-202701-0002/deleted_documents/gone.txt"] != "Hidden bytes" || strings.Contains(all["README.txt"], "Left out") ||
			gjson.Get(all[folder+"claim.json"], "notes.data.0.body").Str != "Called." || len(table(t, []byte(all["claims.csv"]))) != 3 {
			t.Errorf("the firm's archive is %.100q", all)
		}
		for name, content := range all {
			if strings.Contains(content, f.Bot.Key) {
				t.Errorf("%s holds a key", name)
			}
		}
		f.Owner.Do("list_audit_entries", nil).Want("data.0.operation", "export_firm", "data.0.actor.id", f.Owner.ID)

		limited := actor(t, f, adjuster)
		for _, list := range []string{"search_claims", "search_contacts"} {
			var file strings.Builder
			if must(t, f.Exports.List(t.Context(), limited, list, nil, ports.CSV, &file)); strings.Contains(file.String(), "Hidden") {
				t.Errorf("%s shows another team's claim", list)
			}
		}
		if _, err := f.Exports.Claim(t.Context(), limited, theirs, io.Discard); !core.Is(err, core.NotFound) {
			t.Errorf("another team's claim gave %v", err)
		}

		one := unzip(t, 0, func(to io.Writer) ([]string, error) {
			return f.Exports.Claim(t.Context(), actor(t, f, accounting), ours, to)
		})
		if gjson.Get(one["CC-202701-0001/claim.json"], "emails").Exists() || !strings.Contains(one["README.txt"], "emails") || !strings.Contains(one["CC-202701-0001/notes.csv"], "Called.") {
			t.Errorf("accounting got %.100q", one)
		}
		if _, err := f.Exports.Firm(t.Context(), actor(t, f, accounting), io.Discard); !core.Is(err, core.ForbiddenArea) {
			t.Errorf("accounting exported the firm: %v", err)
		}
	})
}

func TestAnArchiveSetsAlteredDocumentsApart(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := f.NewClaim(nil)
		put := func(name string) (path string) {
			id := f.Owner.Do("upload_document", args{"claim": claim, "file_name": name, "mime_type": "text/plain", "content_base64": []byte(name)}).ID()
			return filepath.Join(f.Config.DataDir, app.DocumentsFolder, f.ID, claim, id)
		}
		put("whole.txt")
		altered, lost := put("roof.txt"), put("lost.txt")
		f.Settle(t)
		must(t, os.WriteFile(altered, []byte("ROOF.TXT"), 0o600))
		must(t, os.Remove(lost))
		owner := actor(t, f, f.Owner)
		for folder, write := range map[string]func(io.Writer) ([]string, error){
			"CC-202701-0001/":        func(to io.Writer) ([]string, error) { return f.Exports.Claim(t.Context(), owner, claim, to) },
			"claims/CC-202701-0001/": func(to io.Writer) ([]string, error) { return f.Exports.Firm(t.Context(), owner, to) },
		} {
			files := unzip(t, 2, write)
			if files[folder+"documents/whole.txt"] != "whole.txt" || files[folder+"documents/roof.txt"] != "" || files[folder+"altered_documents/roof.txt"] != "ROOF.TXT" {
				t.Errorf("the archive is %.100q", files)
			}
			if readme := files["README.txt"]; !strings.Contains(readme, "storage:\r\n"+folder+"documents/lost.txt\r\n") ||
				!strings.HasSuffix(readme, "not what was uploaded:\r\n"+folder+"altered_documents/roof.txt\r\n") {
				t.Errorf("README.txt says %s", readme)
			}
		}
	})
}
