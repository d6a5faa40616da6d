package imports_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/imports"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sample(t *testing.T) string {
	t.Helper()
	content, err := os.ReadFile("testdata/claims.csv")
	must(t, err)
	return string(content)
}

func upload(f *apptest.Firm, kind, content string) args {
	return args{"import_id": f.Owner.Do("upload_import", args{"kind": kind, "file_name": "file.csv", "content_base64": []byte(content)}).ID()}
}

func run(t *testing.T, f *apptest.Firm, operation string, ref args) apptest.Reply {
	t.Helper()
	f.Owner.Do(operation, ref)
	f.Settle(t)
	return f.Owner.Do("get_import", ref)
}

func importFile(t *testing.T, f *apptest.Firm, kind, content string) apptest.Reply {
	t.Helper()
	return run(t, f, "start_import", upload(f, kind, content))
}

func claimOf(f *apptest.Firm, query string) args {
	return args{"claim": f.Bot.Do("search_claims", args{"query": query}).Want("data.#", "1").Str("data.0.id")}
}

func owner(t *testing.T, f *apptest.Firm) *core.Actor {
	t.Helper()
	actor, err := f.Actors.ByEmail(t.Context(), f.Owner.Email)
	must(t, err)
	return actor
}

func TestAnOfficesSpreadsheetComesInOnce(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		f.NewMember(nil)
		ref := upload(f, "claims", sample(t))
		f.Owner.Do("preview_import", ref).Want("rows", "5", "made", "3", "bad", "2", "unmatched_columns", `["Gate Code"]`, "sample.0.name", "Inés Peña")
		f.Bot.Do("search_claims", nil).Want("data.#", "0")

		run(t, f, "start_import", ref).Want("status", "done", "made", "3", "bad", "2", "unknown_names", `["Sam Gone"]`,
			"bad_rows.#.row", "[8,9]", "bad_rows.#.problems.0.column", `["Date of Loss","Email Address"]`)

		closed := claimOf(f, "SW-201")
		f.Bot.Do("get_claim", closed).Want("claim_number", "CC-202701-0001", "file_number", "SW-201", "status", "closed", "close_reason", "settled",
			"policyholder.first_name", "Inés", "policyholder.last_name", "Peña", "loss.date", "2022-09-28", "property.city", "Venice",
			"carrier.name", "Edison Insurance Company", "carrier.claim_number", "0071234", "assignee.name", "Avery Adjuster", "contract.signed_at", "2022-10-14")
		f.Bot.Do("get_claim_financials", closed).Want("payments.paid_after_contract", "41200.50", "fee.earned", "4120.05", "fee.collected", "4120.05", "fee.unbilled", "0.00")
		f.Owner.Do("list_fee_entries", closed).Want("data.#.date", `["2023-03-15"]`)
		f.Bot.Do("list_claim_notes", closed).Want("data.#.body", `["Gate Code: 4471"]`)

		couple := claimOf(f, "SW-202")
		f.Bot.Do("get_claim", couple).Want("status", "negotiation", "policyholder.first_name", "Tom", "policyholder.last_name", "Van Dyke",
			"property.address_line2", "Apt 2", "property.state", "FL", "contract.pa_fee_percent", "12.5", "assignee.name", "Avery Adjuster")
		f.Bot.Do("list_claim_parties", couple).Want(`data.#(role=="co_insured").contact.first_name`, "Ruth", `data.#(role=="co_insured").contact.last_name`, "Van Dyke")
		f.Bot.Do("get_claim_financials", couple).Want("payments.received", "1200.00", "fee.earned", "0.00")

		f.Bot.Do("get_claim", claimOf(f, "SW-203")).Want("policyholder.company", "Bayside Holdings, LLC", "property.postal_code", "08753", "assignee", "null")
		f.Bot.Do("list_tasks", nil).Want("data.#.claim_number", `["CC-202701-0003"]`)

		// A member who joins between two runs makes no row new.
		f.NewMember(args{"name": "Sam Gone"})
		importFile(t, f, "claims", sample(t)).Want("made", "0", "already_here", "3", "bad", "2")

		var bad bytes.Buffer
		must(t, f.Imports.WriteBadRows(t.Context(), owner(t, f), ref["import_id"].(string), &bad)) //nolint:forcetypeassert // upload made it
		fixed := strings.NewReplacer(",2/30/2026,", ",2/28/2026,", ",mei-at-example,", ",mei@example.com,").Replace(bad.String())
		importFile(t, f, "claims", fixed).Want("made", "2", "bad", "0", "unmatched_columns", "[]")
		f.Bot.Do("list_claim_notes", claimOf(f, "SW-204")).Want("data.#", "0")

		importFile(t, f, "claims", "File #,Insured\nSW-201,Someone Else\n").Want("made", "0", "bad_rows.0.problems.0.column", "File #")
		f.Bot.Do("search_claims", nil).Want("data.#", "5")
	})
}

func TestEveryEncodingGivesTheSameClaims(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	const clean = "File #,Insured,Notes\r\nE-1,José Muñoz,“O’Neal’s” – €5\r\n"
	importFile(t, f, "claims", clean).Want("made", "1")
	for _, saved := range []struct {
		as     encoding.Encoding
		stated string
	}{{charmap.Windows1252, "windows-1252"}, {charmap.Macintosh, "macintosh"}, {unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "utf-8"}, {unicode.UTF8BOM, "windows-1252"}} {
		content, err := saved.as.NewEncoder().Bytes([]byte(clean))
		must(t, err)
		draft := f.Owner.Do("upload_import", args{"kind": "claims", "file_name": "file.csv", "content_base64": content, "encoding": saved.stated})
		f.Owner.Do("preview_import", args{"import_id": draft.ID()}).Want("already_here", "1", "sample.0.name", "José Muñoz")
	}
}

func TestAClaimThatWasOpenedHereIsNotMadeAgain(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		typed := f.Bot.Do("create_claim", args{
			"policyholder_last_name": "Lee", "loss_address_line1": "5 Dune Ct", "date_of_loss": "2026-10-09", "carrier_name": "Harbor", "carrier_claim_number": "771",
		}).Str("claim_number")
		const header = "File #,Insured,Address,DOL,Carrier,Claim #\n"
		ref := upload(f, "claims", header+
			"A1,Ann Lee,5 Dune Ct,10/10/26,,\nA2,Ann Lee,,,Harbor,00771\n"+ // the same loss
			"A3,Ann Lee,5 Dune Ct,1/2/25,Harbor,\nA4,Ann Lee,5 Dune Ct,10/9/26,Flood Mutual,\nA5,Ann Lee,5 Dune Ct,10/9/26,Harbor,772\n"+
			"A6,Bo Paz,7 Elm St,10/9/26,,\nA7,Bo Paz,7 Elm St,10/9/26,,\n")
		f.Owner.Do("preview_import", ref).Want("made", "5", "bad_rows.#.row", "[2,3]")
		report := run(t, f, "start_import", ref).Want("made", "5", "bad_rows.#.row", "[2,3]")
		if cause := report.Str("bad_rows.0.problems.0.message"); !strings.Contains(cause, typed) || !strings.Contains(cause, "same address") {
			t.Errorf("the cause is %q", cause)
		}
		// The firm's old system is trusted to know its own files apart.
		importFile(t, f, "claims", header+"A8,Bo Paz,7 Elm St,10/9/26,,\n").Want("made", "1")
		f.Bot.Do("search_claims", nil).Want("data.#", "7")
	})
}

func TestAnImportIsNewsToNobody(t *testing.T) {
	t.Parallel()
	f := apptest.NewServer(t, apptest.SQLite, func(c *app.Config) { c.Webhooks.Allow = []string{samples.WebhookAllow} }).NewFirm(t)
	hook := samples.For("create_webhook")(samples.Scene{Owner: func(name string, in args) gjson.Result { return gjson.Parse(f.Owner.Do(name, in).Body) }})
	hook["events"] = []string{"claim.created", "contact.created", "lead.created", "note.created", "task.created", "payment.recorded", "deadline.approaching"}
	deliveries := args{"webhook_id": f.Owner.Do("create_webhook", hook).ID()}

	// Notice of the second is due in three days, and of the third was due ten days ago.
	importFile(t, f, "claims", "File,Insured,State,DOL,Policy effective,Roof\n"+
		"A1,Ann Old,FL,1/5/2024,7/1/2023,Tile\nA2,Bo Soon,FL,1/18/2026,7/1/2025,\nA3,Cy Late,FL,1/5/2026,7/1/2025,\n").Want("made", "3")
	importFile(t, f, "contacts", "Name\nDi Park\n").Want("made", "1")
	importFile(t, f, "leads", "Name,Status\nEd Ray,Won\n").Want("made", "1")
	f.RunChore(t, "announce_deadlines")
	f.Owner.Do("list_webhook_deliveries", deliveries).Want("data.#", "0")

	const notice = `deadlines.#(rule=="fl.notice_of_claim")#.status`
	old := claimOf(f, "Ann Old")
	f.Bot.Do("list_claim_deadlines", old).Want(notice, `["expired"]`)
	f.Bot.Do("list_claim_deadlines", claimOf(f, "Bo Soon")).Want(notice, `["suggested"]`)
	f.Bot.Do("list_claim_deadlines", claimOf(f, "Cy Late")).Want(notice, `["missed"]`)
	if agenda := f.Bot.Do("list_upcoming_dates", nil).Body; strings.Contains(agenda, "Ann Old") || !strings.Contains(agenda, "Cy Late") {
		t.Errorf("the agenda is %s", agenda)
	}
	// A mistyped year, once corrected, brings the real deadline back.
	f.Bot.Do("update_claim", args{"claim": old["claim"], "changes": args{"date_of_loss": "2027-01-05"}})
	f.Bot.Do("list_claim_deadlines", old).Want(`deadlines.#(rule=="fl.notice_of_claim")#|#(status=="suggested").due_date`, "2028-01-05")
}

func TestDutiesThatPassedBeforeAnImportAreShownButNotDue(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		importFile(t, f, "claims", "File,Insured,State,DOL,Policy effective,Carrier notified\nA1,Ann Old,FL,1/5/2024,7/1/2023,1/8/2024\n").Want("made", "1")
		claim := claimOf(f, "Ann Old")
		change := func(field, date string) {
			f.Bot.Do("update_claim", args{"claim": claim["claim"], "changes": args{field: date}})
		}
		want := func(rule, stored, bygone string) {
			t.Helper()
			f.Bot.Do("list_claim_deadlines", claim).
				Want(`deadlines.#(rule=="`+rule+`")#.status`, stored, `[before_import.#(rule=="`+rule+`").due_date]`, bygone)
		}
		want("fl.pay_or_deny", "[]", `["2024-03-08"]`)

		f.Bot.Do("list_upcoming_dates", nil).Want("overdue.#", "0")
		if brief := f.Bot.Do("get_claim_brief", claim).Body; !strings.Contains(brief, "before_import") {
			t.Errorf("the brief is %s", brief)
		}

		// A date that comes later may be a mistake or news, so it is not taken for history.
		change("settlement_agreed_at", "2026-01-04")
		want("fl.pay_settlement", `["missed"]`, "[]")
		want("fl.bill_of_rights", "[]", `["2024-01-22"]`)
		change("carrier_acknowledged_at", "2024-01-09")
		want("fl.acknowledge", `["met"]`, "[]")

		// A corrected date brings a real deadline, which a second mistake cannot hide.
		change("carrier_notified_at", "2027-01-04")
		want("fl.pay_or_deny", `["suggested"]`, "[]")
		change("carrier_notified_at", "2024-01-08")
		want("fl.pay_or_deny", `["missed","superseded"]`, "[]")
	})
}

func TestNothingOddInARowGoesUnsaid(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	importFile(t, f, "claims", "Insured,Address,Checked\n"+
		"Al Ray,\"2 Heron Ct, Cape Coral, FL 33904 (rental)\",\nBo Lee,\"9 Dune Rd, Apt 2, Naples FL 34102, gate 12345\",\nCy Fox,the old mill,\nTotal files: 3,,yes\n").
		Want("made", "3", "bad", "1", "bad_rows.0.row", "5", "without_state", "1", `remarks.#(%"*no state*")#|#`, "1")
	f.Bot.Do("get_claim", claimOf(f, "Al Ray")).Want("property.state", "FL", "property.city", "Cape Coral", "property.address_line2", "(rental)")
	f.Bot.Do("get_claim", claimOf(f, "Bo Lee")).Want("property.postal_code", "34102", "property.address_line2", "Apt 2, gate 12345")
}

func TestUndoingLeavesWhatHasBeenWorkedOn(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		known := f.Bot.Do("create_contact", args{"first_name": "Inés", "last_name": "Peña", "email": "ines@example.com", "phone": "9415550110"}).ID()
		ref := upload(f, "claims", sample(t))
		run(t, f, "start_import", ref).Want("made", "3")
		f.Bot.Do("get_claim", claimOf(f, "SW-201")).Want("policyholder.id", known)
		noted := claimOf(f, "SW-203")
		f.Bot.Do("add_claim_note", args{"claim": noted["claim"], "body": "Called."})

		run(t, f, "undo_import", ref).Want("status", "undone", "removed", "2", "kept", "1")
		f.Bot.Do("search_claims", nil).Want("data.#.claim_number", `["CC-202701-0003"]`)
		f.Bot.Do("search_contacts", nil).Want("data.#.last_name", `["","Peña"]`)
		f.Bot.Do("search_contacts", args{"query": "dyke"}).Want("data.#", "0")
		f.Bot.Do("list_claim_notes", noted).Want("data.#", "2")
		f.Owner.Refused("undo_import", ref, core.Conflict)
		importFile(t, f, "claims", sample(t)).Want("made", "2", "already_here", "1")
		claimOf(f, "dyke")

		for kind, edit := range map[string][2]string{"contacts": {"update_contact", "contact_id"}, "leads": {"update_lead", "lead_id"}} {
			ref := upload(f, kind, "Name,Hobby\nAl Kept,Golf\nBea Gone,\n")
			run(t, f, "start_import", ref).Want("made", "2")
			kept := f.Bot.Do("search_"+kind, args{"query": "kept"}).Want("data.0.notes", "Hobby: Golf").Str("data.0.id")
			f.Bot.Do(edit[0], args{edit[1]: kept, "changes": args{"phone": "941-555-0100"}})
			run(t, f, "undo_import", ref).Want("removed", "1", "kept", "1")
			f.Bot.Do("search_"+kind, args{"query": "gone"}).Want("data.#", "0")
		}
	})
}

func TestAFileThatWouldBeMisreadIsRefused(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	for content, cause := range map[string]string{
		"":                                    "content_base64",
		"Insured,DOL\n":                       "no rows",
		"Insured,DOL\nJos\xe9 Paz,1/2/2026\n": "line 2",
		"Insured,DOL\n\"Ann,1/2/2026\nBo,\n":  "quotation mark",
		"%PDF-1.4\n":                          "PDF",
		"PK\x03\x04broken":                    "damaged",
		"Name\n" + strings.Repeat("a,", 501):  "500 columns",
		strings.Repeat("a\n", 250_031):        "250,000 rows",
	} {
		if reply := f.Owner.Try("upload_import", args{"kind": "claims", "file_name": "a.csv", "content_base64": []byte(content)}); !strings.Contains(reply.Str("error.message"), cause) {
			t.Errorf("%.40q: want %q, got %.300s", content, cause, reply.Body)
		}
	}
	f.Owner.Refused("start_import", upload(f, "claims", "Insured,DOL\nAnn Lee,03/04/2026\nBo Lee,25/04/2026\n"), core.BadRequest, "DOL", "day first", "row 3")

	ref := upload(f, "claims", "Who,When,Cut\nAnn Lee,3/4/2026,0.1\nBo Lee,3/4/2026,10,5\nCy Lee,3/4/2099,\nDi Lee,3/4/2026,15\n")
	f.Owner.Refused("start_import", ref, core.BadRequest, "No column is matched")
	match := func(fields ...string) args { return args{"import_id": ref["import_id"], "matching": fields} }
	f.Owner.Refused("match_import_columns", match("name", "name", "note"), core.BadRequest, "Who and When")
	f.Owner.Refused("match_import_columns", match("name", "date_of_los", "note"), core.BadRequest, "date_of_loss")
	f.Owner.Do("match_import_columns", match("name", "date_of_loss", "pa_fee_percent"))
	run(t, f, "start_import", ref).Want("made", "1", "bad_rows.#.problems.0.column", `["Cut","","When"]`)
}

func TestALongImportSharesTheDatabaseAndSurvivesAStop(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		const rows = 450
		file := "Name,Email\n"
		for i := range rows {
			file += fmt.Sprintf("Lead No%d,lead%[1]d@example.com\n", i)
		}
		admin := f.NewMember(args{"role": "admin"})
		ref := upload(f, "leads", file)
		admin.Do("start_import", ref)
		for deadline := time.Now().Add(time.Minute); f.Owner.Do("get_import", ref).Get("made").Int() == 0 && time.Now().Before(deadline); {
			f.Owner.Do("create_contact", args{"last_name": "Meanwhile"})
		}
		f.Owner.Do("update_member", args{"user_id": admin.ID, "disabled": true})
		f.Settle(t)
		first := f.Owner.Do("get_import", ref)
		if made := first.Get("made").Int(); made < rows {
			first.Want("status", "stopped", "reason", "That account is no longer active.")
		}

		// The command line and the server both take up the second run.
		again := upload(f, "leads", file)
		f.Owner.Do("start_import", again)
		must(t, f.Imports.Finish(t.Context(), owner(t, f).Firm, again["import_id"].(string), func(imports.Import) {})) //nolint:forcetypeassert // upload made it
		f.Owner.Do("get_import", again).Want("status", "done", "already_here", first.Get("made").Raw, "bad", "0")
		f.Bot.Do("list_leads", args{"page": 1}).Want("total", fmt.Sprint(rows))
	})
}

func TestTwoImportsOfOneFileAtOnceMakeEachRowOnce(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		const rows = 40
		file := "Name,Email\n"
		for i := range rows {
			file += fmt.Sprintf("Lead No%d,lead%[1]d@example.com\n", i)
		}
		refs, firm := []args{upload(f, "leads", file), upload(f, "leads", file)}, owner(t, f).Firm
		var commands errgroup.Group
		for _, ref := range refs {
			commands.Go(func() error {
				return f.Imports.Finish(t.Context(), firm, f.Owner.Try("start_import", ref).ID(), func(imports.Import) {})
			})
		}
		must(t, commands.Wait())
		first := f.Owner.Do("get_import", refs[0]).Want("status", "done", "bad", "0")
		f.Owner.Do("get_import", refs[1]).Want("status", "done", "made", first.Get("already_here").Raw, "already_here", first.Get("made").Raw)
		f.Bot.Do("list_leads", args{"page": 1}).Want("total", fmt.Sprint(rows))
	})
}
