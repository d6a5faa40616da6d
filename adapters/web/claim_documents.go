package web

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/documents"
	"github.com/claimdesk/claimdesk/ports"
)

func init() {
	show("/claims/:claim/documents", "claim_documents", claimDocuments)
	show("/documents/:id", "document", document)
	endpoints = append(endpoints,
		endpoint{http.MethodGet, "/documents/:id/file", followLink("get_document_download_url")},
		endpoint{http.MethodGet, "/documents/:id/thumbnail", followLink("get_document_thumbnail_url")},
		endpoint{http.MethodGet, "/documents/:id/scan", scanPicture},
		endpoint{http.MethodPost, "/claims/:claim/upload-link", uploadLink})
}

type documentsView struct {
	claimFile
	Documents core.Page[documentRow]
	Hits      core.Page[documents.Hit]
	Types     []option
}

type documentRow struct{ ports.Document }

// Pictured reports whether the document has a thumbnail.
func (d documentRow) Pictured() bool {
	return d.Reading.Pages > 0 && d.Reading.Status != ports.ReadingFailed && (d.MimeType == "application/pdf" || strings.HasPrefix(d.MimeType, "image/"))
}

func claimDocuments(r *request) (v documentsView) {
	v.claimFile = openClaim(r, "Documents")
	v.Types = inWords(ports.RepresentationAgreement.Values())
	in := args{"claim": v.Claim.ID, "cursor": r.Query("cursor"), "limit": "24"}
	if kind := r.Query("type"); kind != "" {
		in["filters"] = string(op.Args{"document_type_eq": op.Quote(kind)}.JSON())
	}
	if query := strings.TrimSpace(r.Query("q")); query != "" {
		in["query"] = query
		v.Hits = r.read[core.Page[documents.Hit]]("search_documents", in)
	} else {
		v.Documents = r.read[core.Page[documentRow]]("list_claim_documents", in)
	}
	return v
}

func document(r *request) documentRow {
	found := r.read[documentRow]("get_document", args{"document_id": r.c.Param("id")})
	r.nameClaims([]documentRow{found}, func(d documentRow) string { return d.ClaimID })
	r.Title = found.FileName
	return found
}

type signedLink struct {
	URL string `json:"url"`
}

// local drops the link's host, so that it works by whichever name the browser reached us.
func (l signedLink) local() string {
	address, err := url.Parse(l.URL)
	if err != nil {
		return "/"
	}
	return address.RequestURI()
}

// followLink signs a link when it is wanted, so that a page left open holds none that have expired.
func followLink(operation string) func(*request) {
	return func(r *request) {
		if link := r.read[signedLink](operation, args{"document_id": r.c.Param("id")}); r.err != nil {
			r.showError(r.err)
		} else {
			r.redirect(link.local())
		}
	}
}

func uploadLink(r *request) {
	if link := r.read[signedLink]("create_upload_link", args{"claim": r.c.Param("claim")}); r.err != nil {
		r.c.String(http.StatusForbidden, "%s", core.AsError(r.err).Message)
	} else {
		r.c.String(http.StatusCreated, "%s", link.local())
	}
}

// scanPicture is a document's first page, large enough to read a check by.
func scanPicture(r *request) {
	images := r.read[documents.Excerpt]("read_document", args{"document_id": r.c.Param("id"), "as_images": "true"}).Images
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
	document := r.read[ports.Document]("get_document", args{"document_id": id})
	if r.err != nil && core.Is(r.err, core.NotFound) {
		r.err = nil
		return nil
	}
	return &documentRow{document}
}
