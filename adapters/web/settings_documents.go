package web

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

func init() { show("/settings/documents", "settings_documents", deletedDocuments) }

func deletedDocuments(r *request) core.Page[ports.Document] {
	openSettings(r, "Deleted documents")
	page := r.read[core.Page[ports.Document]]("list_deleted_documents", args{"cursor": r.Query("cursor")})
	r.nameClaims(page.Data, func(d ports.Document) string { return d.ClaimID })
	return page
}
