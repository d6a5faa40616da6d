package web

import (
	"net/http"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/documents"
	"github.com/claimdesk/claimdesk/ports"
)

// Both answer by themselves. Unlike a signed link, they still work on a page that was left open.
func init() {
	show("/scans/:document", "error", scanPicture)
	show("/scans/:document/original", "error", scanOriginal)
}

// scanPicture is a document's first page, large enough to read a check by.
func scanPicture(r *request) op.None {
	images := read[documents.Excerpt](r, "read_document", args{"document_id": r.c.Param("document"), "as_images": "true"}).Images
	if len(images) > 0 {
		r.c.Data(http.StatusOK, images[0].MimeType, images[0].Data)
	} else if r.err == nil {
		r.err = core.NoSuch("picture of this document")
	}
	return op.None{}
}

func scanOriginal(r *request) op.None {
	if link := read[documents.Link](r, "get_document_download_url", args{"document_id": r.c.Param("document")}); r.err == nil {
		r.redirect(strings.TrimPrefix(link.URL, r.site.PublicURL.String()))
	}
	return op.None{}
}

// HasPicture reports whether a document's first page can be drawn.
func (*request) HasPicture(d *ports.Document) bool {
	return d.Reading.Pages > 0 && (d.MimeType == "application/pdf" || strings.HasPrefix(d.MimeType, "image/"))
}

// documentAmong finds a document, reading it only if it is not among those known.
// It is nil if the document has been deleted or the member cannot see documents.
func documentAmong(r *request, known []ports.Document, id string) *ports.Document {
	if i := slices.IndexFunc(known, func(d ports.Document) bool { return d.ID == id }); i >= 0 {
		return &known[i]
	}
	if r.err != nil || !r.Can("get_document") {
		return nil
	}
	document := read[ports.Document](r, "get_document", args{"document_id": id})
	if r.err != nil && core.Is(r.err, core.NotFound) {
		r.err = nil
		return nil
	}
	return &document
}
