package documents

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

var fileFields = []core.ModelField{
	core.TextField("file_name"), core.TextField("mime_type"), core.EnumField[ports.DocumentType]("document_type"),
	core.IntegerField("size_bytes"), core.IntegerField("pages"),
	core.ChoiceField("reading_status", ports.ReadingQueued, ports.ReadingDone, ports.WithoutText, ports.ReadingFailed),
}

var model = ports.ModelOnClaim("documents", "Files on claims.", fileFields, core.PartyFields("author")).Totalled("list_claim_documents")

var deletedModel = ports.ModelOnClaim("deleted_documents", "Files that were deleted.",
	fileFields, core.PartyFields("author"), []core.ModelField{core.TimeField("deleted_at")})

var hitModel = &core.Model{Name: "document_pages", Description: "The pages that a search finds.", Fields: []core.ModelField{
	core.IDField("document_id"), core.IDField("claim_id"), core.TextField("claim_number"), core.TextField("file_name"),
	core.EnumField[ports.DocumentType]("document_type"), core.IntegerField("page"), core.TimeField("created_at").Means("When the file was uploaded."),
}}
