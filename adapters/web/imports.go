package web

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/imports"
	"github.com/claimdesk/claimdesk/ports"
)

const (
	importsPath = "/settings/import"
	// uploadPath takes a whole file, unlike every other address.
	uploadPath = importsPath + "/upload"
)

func init() {
	show(importsPath, "settings_imports", importList)
	show(importsPath+"/:import", "settings_import", importPage)
	endpoints = append(endpoints,
		endpoint{http.MethodPost, uploadPath, uploadImport},
		endpoint{http.MethodGet, importsPath + "/:import/file", badRowsFile})
}

type importsView struct {
	Imports core.Page[imports.Import]
	Kinds   []option
	Kind    string
	Refusal string
	// AskEncoding is set only once a file needs it, since a wrong answer garbles one that does not.
	AskEncoding bool
}

func importList(r *request) (v importsView) {
	openSettings(r, "Import and export")
	for _, kind := range []struct{ name, operation string }{{"claims", "import_claim"}, {"contacts", "create_contact"}, {"leads", "import_lead"}} {
		if r.Can("upload_import") && r.Can(kind.operation) {
			v.Kinds = append(v.Kinds, option{kind.name, words(kind.name)})
		}
	}
	v.Imports, v.Kind = r.read[core.Page[imports.Import]]("list_imports", args{"cursor": r.Query("cursor")}), r.Query("kind")
	return v
}

// uploadImport streams the file, which the form sends after its kind and encoding.
func uploadImport(r *request) {
	file, draft, err := receiveImport(r)
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		err = ports.ErrSheetTooLarge
	}
	switch {
	case err == nil:
		r.redirect(importsPath + "/" + draft.ID)
	case core.IsFault(err):
		r.showError(err)
	default:
		v := importList(r)
		r.posted = &submission{refusal: core.AsError(err), shown: true}
		v.Kind, v.Refusal = string(file.Kind), r.posted.refusal.Message
		v.AskEncoding = strings.Contains(v.Refusal, string(ports.Windows))
		r.render("settings_imports", v)
	}
}

func receiveImport(r *request) (file imports.File, draft imports.Import, err error) {
	file.Encoding = ports.UTF8
	if r.c.Request.ContentLength > ports.MaxSheetBytes+maxFormBytes {
		return file, draft, ports.ErrSheetTooLarge
	}
	noFile := core.Errorf(core.BadRequest, "Choose a file to import.")
	form, err := r.c.Request.MultipartReader()
	if err != nil {
		return file, draft, noFile
	}
	for {
		part, err := form.NextPart()
		if err != nil {
			return file, draft, noFile
		}
		if file.FileName = part.FileName(); file.FileName != "" {
			draft, err = r.site.Imports.Upload(r.c.Request.Context(), r.Actor, file, part)
			return file, draft, err
		}
		switch value, _ := io.ReadAll(io.LimitReader(part, 100)); part.FormName() { // a part that breaks off fails the next one
		case "kind":
			file.Kind = imports.Kind(value)
		case "encoding":
			file.Encoding = ports.TextEncoding(value)
		}
	}
}

type importView struct {
	imports.Preview
	Choices []imports.Field
}

func importPage(r *request) (v importView) {
	openSettings(r, "Import")
	ref := args{"import_id": r.c.Param("import")}
	if v.Report = r.read[imports.Report]("get_import", ref); r.err == nil && v.Status == imports.Draft {
		v.Preview, v.Choices = r.read[imports.Preview]("preview_import", ref), v.Kind.Fields()
	}
	// A matching that was refused comes back as it was chosen.
	if r.posted != nil && r.posted.operation == "match_import_columns" && len(r.posted.values["matching"]) == len(v.Matching) {
		v.Matching = r.posted.values["matching"]
	}
	r.Title = cmp.Or(v.FileName, r.Title)
	return v
}

func badRowsFile(r *request) {
	found := r.read[imports.Report]("get_import", args{"import_id": r.c.Param("import")})
	stem, _, _ := strings.Cut(found.FileName, ".")
	r.download(stem+" bad rows", string(ports.CSV), func(to io.Writer) error {
		return r.site.Imports.WriteBadRows(r.c.Request.Context(), r.Actor, found.ID, to)
	})
}

// Shown is a value of the preview as the record's page will have it, so that a date that was misread stands out.
func (importView) Shown(value imports.Value) string {
	if date, err := core.ParseDate(value.Text); err == nil {
		return day(date)
	}
	if value.Label == "Stage" || value.Label == "Status" {
		return words(value.Text)
	}
	return value.Text
}
