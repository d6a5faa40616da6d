package documents

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

var requestDeletion = op.Spec{
	Name: "request_document_deletion", Title: "Ask to delete a document",
	Description: "Files a request to remove a document. It stays on the claim unless a person approves.",
	Kind:        op.Request, Areas: op.In(core.AreaDocuments), Audience: op.Tool, Route: op.Accept("DELETE", "/documents/{document_id}"),
}

func (m *Module) requestDeletion(ctx context.Context, in documentRef) (ports.Request, error) {
	document, err := m.Store.Get(ctx, in.DocumentID)
	if err != nil {
		return ports.Request{}, err
	}
	payload, err := json.Marshal(in)
	if err != nil {
		return ports.Request{}, err
	}
	filing := ports.Filing{
		Kind: ports.DeletionRequest, Claim: document.OnClaim, Payload: payload,
		Summary: fmt.Sprintf("Delete “%s” from %s", document.FileName, document.ClaimNumber),
	}
	if kind := document.DocumentType; kind == ports.RepresentationAgreement || kind == ports.LetterOfRepresentation {
		filing.Warnings = []string{"This is filed as a " + strings.ReplaceAll(string(kind), "_", " ") + ", which the claim's checklist asks for."}
	}
	return m.Approvals.File(ctx, filing)
}

var deleteDocument = op.Spec{
	Name: "delete_document", Title: "Delete a document",
	Description: "Takes a document out of every list, search and link. It is kept, and an owner can restore it.",
	Kind:        op.Write, Areas: op.In(core.AreaDocuments),
}

func (m *Module) delete(ctx context.Context, in documentRef) (ports.Document, error) {
	document, err := m.Store.Get(ctx, in.DocumentID)
	if err != nil {
		return document, err
	}
	document.DeletedAt, document.DeletedBy = new(core.Now(ctx)), new(core.ActorOf(ctx).Party)
	err = m.Store.Update(ctx, &document)
	return document, err
}

func requireOwner(ctx context.Context) error {
	if core.ActorOf(ctx).Role != core.Owner {
		return core.Errorf(core.Forbidden, "Only an owner of the firm can see or restore deleted documents.")
	}
	return nil
}

var listDeleted = op.Spec{
	Name: "list_deleted_documents", Title: "List deleted documents",
	Description: "Deleted documents, the latest deletion first. For owners.",
	Kind:        op.Read, Areas: op.In(core.AreaDocuments),
	Model: deletedModel,
}

type listDeletedInput struct {
	ports.AnyClaim
	core.PageQuery
}

func (m *Module) listDeleted(ctx context.Context, in listDeletedInput) (page core.Page[ports.Document], err error) {
	if err := requireOwner(ctx); err != nil {
		return page, err
	}
	claimID, err := in.ClaimID(ctx, m.Claims)
	if err != nil {
		return page, err
	}
	return m.Store.Deleted(ctx, claimID, in.PageQuery)
}

var restoreDocument = op.Spec{
	Name: "restore_document", Title: "Restore a document",
	Description: "Puts a deleted document back on its claim. For owners.",
	Kind:        op.Write, Areas: op.In(core.AreaDocuments),
}

func (m *Module) restore(ctx context.Context, in documentRef) (ports.Document, error) {
	if err := requireOwner(ctx); err != nil {
		return ports.Document{}, err
	}
	document, err := m.Store.GetEvenDeleted(ctx, in.DocumentID)
	if err != nil {
		return document, err
	}
	if document.DeletedAt == nil {
		return document, core.Errorf(core.Conflict, "This document is not deleted, so there is nothing to restore.")
	}
	document.DeletedAt, document.DeletedBy = nil, nil
	if err := m.Store.Update(ctx, &document); err != nil {
		return document, err
	}
	return document, m.Index.Changed(ctx, ports.DocumentRecord, document.ID)
}
