package web

import (
	"io"
	"mime"
	"net/http"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// metaExport is posted to a page to get its list as a file. An export is audited, so it is no plain link.
const metaExport = "_export"

func init() {
	endpoints = append(endpoints,
		endpoint{http.MethodPost, "/claims/:claim/export", exportClaim},
		endpoint{http.MethodPost, "/settings/export", exportFirm})
}

// listing is the read that a page's list came from, with the filters on the screen.
type listing struct {
	operation string
	input     op.Args
}

// Exportable reports whether the page shows a list that has rows.
func (r *request) Exportable() bool { return r.listed != nil }

func (r *request) exportList(format string) {
	if r.listed == nil && r.err == nil {
		r.err = core.Errorf(core.NotFound, "This page has no list to export.")
	}
	name, _, _ := strings.Cut(r.Title, " · ")
	r.download(name+" "+r.Today().String(), format, func(to io.Writer) error {
		return r.site.Exports.List(r.c.Request.Context(), r.Actor, r.listed.operation, r.listed.input, ports.SheetFormat(format), to)
	})
}

func exportClaim(r *request) {
	claim := r.read[ports.Claim]("get_claim", args{"claim": r.c.Param("claim")})
	r.download(claim.Number, "zip", func(to io.Writer) error {
		_, err := r.site.Exports.Claim(r.c.Request.Context(), r.Actor, claim.ID, to) // its README names damaged documents
		return err
	})
}

func exportFirm(r *request) {
	r.download(r.Actor.Firm.Name+" "+r.Today().String(), "zip", func(to io.Writer) error {
		_, err := r.site.Exports.Firm(r.c.Request.Context(), r.Actor, to)
		return err
	})
}

var downloadTypes = map[string]string{
	"csv": "text/csv; charset=utf-8", "zip": "application/zip", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

// download streams a file, or shows the error if that comes before the first byte.
func (r *request) download(name, extension string, write func(io.Writer) error) {
	header, err := r.c.Writer.Header(), r.err
	if err == nil {
		header.Set("Content-Type", downloadTypes[extension])
		header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name + "." + extension}))
		err = write(r.c.Writer)
	}
	switch {
	case err == nil:
	case !r.c.Writer.Written():
		header.Del("Content-Type")
		header.Del("Content-Disposition")
		r.showError(err)
	default:
		if r.c.Request.Context().Err() == nil {
			r.site.Log.ErrorContext(r.c.Request.Context(), "download failed", "page", r.c.FullPath(), "error", err)
		}
		panic(http.ErrAbortHandler) // cuts the connection, so that the browser does not take the part for the whole
	}
}
