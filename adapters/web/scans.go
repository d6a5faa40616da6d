package web

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/documents"
	"github.com/claimdesk/claimdesk/ports"
)

func init() {
	endpoints = append(endpoints, endpoint{http.MethodGet, "/documents/:id/scan", scanPicture})
}

// scanPicture is a document's first page, large enough to read a check by.
func scanPicture(r *request) {
	images := read[documents.Excerpt](r, "read_document", args{"document_id": r.c.Param("id"), "as_images": "true"}).Images
	if len(images) == 0 {
		r.showError(cmp.Or(r.err, error(core.NoSuch("picture of this document"))))
		return
	}
	r.c.Data(http.StatusOK, images[0].MimeType, images[0].Data)
}

// documentAmong finds a document, reading it only if it is not among those known.
// It is nil if the document has been deleted or the member cannot see documents.
func documentAmong(r *request, known []ports.Document, id string) *documentRow {
	if i := slices.IndexFunc(known, func(d ports.Document) bool { return d.ID == id }); i >= 0 {
		return &documentRow{known[i]}
	}
	if r.err != nil || !r.Can("get_document") {
		return nil
	}
	document := read[ports.Document](r, "get_document", args{"document_id": id})
	if r.err != nil && core.Is(r.err, core.NotFound) {
		r.err = nil
		return nil
	}
	return &documentRow{document}
}
