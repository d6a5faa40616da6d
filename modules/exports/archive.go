package exports

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// archive is a ZIP being written.
type archive struct {
	reader
	zip *zip.Writer
	now time.Time
	// closed names the sections that were left out anywhere.
	closed map[string]bool
	// lost are the documents whose bytes are gone, and altered those whose bytes are not the ones uploaded.
	lost, altered []string
}

func (m *Module) newArchive(actor *core.Actor, to io.Writer) *archive {
	return &archive{reader: reader{m, actor}, zip: zip.NewWriter(to), now: m.Runner.Now().In(actor.Firm.Zone), closed: map[string]bool{}}
}

// Claim writes a claim's whole file, and names the documents that storage no longer holds as they were uploaded.
func (m *Module) Claim(ctx context.Context, actor *core.Actor, claim string, to io.Writer) (damaged []string, err error) {
	a := m.newArchive(actor, to)
	err = a.writeClaim(ctx, claim)
	return slices.Concat(a.lost, a.altered), err
}

// Firm is Claim for every claim, with the firm's lists.
func (m *Module) Firm(ctx context.Context, actor *core.Actor, to io.Writer) (damaged []string, err error) {
	a := m.newArchive(actor, to)
	err = a.writeFirm(ctx)
	return slices.Concat(a.lost, a.altered), err
}

func (a *archive) writeClaim(ctx context.Context, claim string) error {
	file, err := a.claimFile(ctx, claim, sections)
	if err != nil {
		return err
	}
	number := gjson.GetBytes(file["claim"], "claim_number").Str
	if err := a.audit(ctx, &exportClaim, Export{Subject: number, Format: "zip"}); err != nil {
		return err
	}
	for _, s := range sections {
		if gjson.GetBytes(file[s.name], "data.0").Exists() {
			if err := a.addTable(ctx, number+"/", s, op.Args{"claim": op.Quote(claim)}); err != nil {
				return err
			}
		}
	}
	if err := a.addClaim(ctx, "", file); err != nil {
		return err
	}
	return a.finish("Claim " + number)
}

func (a *archive) writeFirm(ctx context.Context) error {
	if err := a.audit(ctx, &exportFirm, Export{Subject: a.actor.Firm.Name, Format: "zip"}); err != nil {
		return err
	}
	for _, s := range []section{{"firm", "get_firm_settings"}, {"teams", "list_team_members"}} {
		reply, err := a.whole(ctx, s.operation, op.Args{})
		if a.closed[s.name] = closed(err); err == nil {
			err = a.addJSON(s.name+".json", reply)
		}
		if err != nil && !closed(err) {
			return err
		}
	}
	for _, s := range firmLists {
		if err := a.addTable(ctx, "", s, nil); err != nil {
			return err
		}
	}
	claims, err := a.Dispatcher().Catalogue().Find("search_claims")
	if err != nil {
		return err
	}
	if err := a.sweep(ctx, claims, nil, func(row gjson.Result) error {
		file, err := a.claimFile(ctx, row.Get("id").Str, sections)
		if core.Is(err, core.NotFound) {
			return nil
		} else if err != nil {
			return err
		}
		return a.addClaim(ctx, "claims/", file)
	}); err != nil {
		return err
	}
	return a.finish("Everything")
}

func (a *archive) create(name string, method uint16, modified time.Time) (io.Writer, error) {
	return a.zip.CreateHeader(&zip.FileHeader{Name: name, Method: method, Modified: modified})
}

func (a *archive) addTable(ctx context.Context, folder string, s section, filters op.Args) error {
	list, err := a.Dispatcher().Catalogue().Find(s.operation)
	if err != nil {
		return err
	}
	if !a.Dispatcher().Offers(a.actor, list) {
		a.closed[s.name] = true
		return nil
	}
	out, err := a.create(folder+s.name+".csv", zip.Deflate, a.now)
	if err != nil {
		return err
	}
	return a.table(ctx, list, filters, ports.CSV, out)
}

func (a *archive) addJSON(name string, content []byte) error {
	var text bytes.Buffer
	if err := json.Indent(&text, content, "", "  "); err != nil {
		return err
	}
	out, err := a.create(name, zip.Deflate, a.now)
	if err == nil {
		_, err = text.WriteTo(out)
	}
	return err
}

func (a *archive) addClaim(ctx context.Context, parent string, file op.Args) error {
	folder := parent + gjson.GetBytes(file["claim"], "claim_number").Str + "/"
	for _, s := range sections {
		if file[s.name] == nil {
			a.closed[s.name] = true
		}
	}
	if err := a.addJSON(folder+"claim.json", file.JSON()); err != nil {
		return err
	}
	for _, name := range []string{"documents", "deleted_documents"} {
		var list core.Page[ports.Document]
		if file[name] != nil {
			if err := json.Unmarshal(file[name], &list); err != nil {
				return err
			}
		}
		taken := map[string]bool{}
		for _, document := range slices.Backward(list.Data) {
			if err := a.addDocument(ctx, folder, name+"/"+freeName(document, taken), document); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *archive) addDocument(ctx context.Context, folder, name string, document ports.Document) error {
	document.FirmID = a.actor.Firm.ID
	content, err := a.Documents.Open(ctx, document)
	if errors.Is(err, fs.ErrNotExist) {
		a.lost = append(a.lost, folder+name)
		return nil
	} else if err != nil {
		return err
	}
	defer content.Close()
	// It is read twice, since a ZIP takes an entry's name before its bytes.
	intact, err := ports.Intact(ctx, content, document.SHA256)
	if err != nil {
		return err
	}
	if _, err := content.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if !intact { // what is left may still be of use, but must not pass for the original
		name = "altered_" + name
		a.altered = append(a.altered, folder+name)
	}
	out, err := a.create(folder+name, zip.Store, document.CreatedAt.In(a.now.Location())) // scans and photos are compressed already
	if err == nil {
		_, err = io.Copy(out, content)
	}
	return err
}

var (
	unsafeInName = regexp.MustCompile(`[/\\:*?"<>|\pC]`)
	deviceName   = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// freeName makes a document's name one that unpacks into its folder on any system, beside those taken.
func freeName(document ports.Document, taken map[string]bool) string {
	name := strings.Trim(unsafeInName.ReplaceAllString(document.FileName, "_"), ". ")
	if name == "" || deviceName.MatchString(name) {
		name = "_" + name
	}
	extension := strings.ToValidUTF8(path.Ext(name)[:min(len(path.Ext(name)), 16)], "")
	stem := strings.TrimSuffix(name, path.Ext(name))
	stem = strings.ToValidUTF8(stem[:min(len(stem), 180)], "")
	if name = stem + extension; taken[core.Fold(name)] {
		name = fmt.Sprintf("%s (%s)%s", stem, document.ID, extension)
	}
	taken[core.Fold(name)] = true
	return name
}

func (a *archive) finish(subject string) error {
	lines := []string{
		fmt.Sprintf("%s of %s, exported from Claimdesk by %s on %s.", subject, a.actor.Firm.Name, a.actor.Name, a.now.Format("January 2, 2006, 3:04 PM MST")), "",
		"Each claim has a folder, with its records in claim.json and its files under documents.",
		"Times are in UTC in JSON files, and on the firm's clock in CSV files.",
	}
	maps.DeleteFunc(a.closed, func(_ string, closed bool) bool { return !closed })
	if len(a.closed) > 0 {
		lines = append(lines, "", "Left out, wholly or on some claims, as not open to this member: "+strings.Join(slices.Sorted(maps.Keys(a.closed)), ", ")+".")
	}
	if !a.actor.AllTeams {
		lines = append(lines, "", "This member is limited to some teams, and other teams' claims are left out.")
	}
	if len(a.lost) > 0 {
		lines = append(append(lines, "", "These documents are missing from the server's storage:"), a.lost...)
	}
	if len(a.altered) > 0 {
		lines = append(append(lines, "", "These documents were altered in the server's storage, and are not what was uploaded:"), a.altered...)
	}
	out, err := a.create("README.txt", zip.Deflate, a.now)
	if err == nil {
		_, err = io.WriteString(out, strings.Join(lines, "\r\n")+"\r\n")
	}
	if err != nil {
		return err
	}
	return a.zip.Close()
}
