// Package documents keeps the files on claims: it stores them, hands out links
// to them, reads them and searches their text.
package documents

import (
	"context"
	"io"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Store keeps documents. It leaves out deleted ones unless a method's name says otherwise.
type Store interface {
	Get(ctx context.Context, id string) (ports.Document, error)
	GetEvenDeleted(ctx context.Context, id string) (ports.Document, error)
	OfClaim(ctx context.Context, claimID string, page core.PageQuery) (core.Page[ports.Document], error)
	// Deleted lists one claim's deleted documents, or with no id every claim's.
	Deleted(ctx context.Context, claimID string, page core.PageQuery) (core.Page[ports.Document], error)
	UsableTypes(ctx context.Context, claimID string) ([]ports.DocumentType, error)
	// Copies finds documents on the same claim with the same name, type and bytes.
	Copies(ctx context.Context, of ports.Document) ([]ports.Document, error)
	Insert(ctx context.Context, document *ports.Document) error
	Update(ctx context.Context, document *ports.Document) error

	InsertPending(ctx context.Context, blob *PendingBlob) error
	RemovePending(ctx context.Context, id string) error
	PendingBefore(ctx context.Context, cutoff time.Time) ([]PendingBlob, error)
	// ForgetLinks deletes the upload links that expired before the cutoff.
	ForgetLinks(ctx context.Context, cutoff time.Time) error

	Link(ctx context.Context, id string) (UploadLink, error)
	InsertLink(ctx context.Context, link *UploadLink) error
	UpdateLink(ctx context.Context, link *UploadLink) error

	// InsertPages skips pages that are stored already, so that reading can be retried.
	InsertPages(ctx context.Context, document ports.Document, pages []IndexedPage) error
	Pages(ctx context.Context, documentID string, from, most int) ([]Page, error)
	// Search finds pages that have every term, the last inserted first. The claim's id may be empty.
	Search(ctx context.Context, claimID string, terms []Term, page core.PageQuery) (core.Page[Hit], error)
}

// Module implements ports.Documents and the operations on documents.
type Module struct {
	Store     Store
	Blobs     ports.Blobs
	Reader    ports.Reader
	Jobs      ports.Jobs
	Claims    ports.ClaimLookup
	Approvals ports.Approvals
	Events    ports.Events
	Index     ports.SemanticIndex
	Actors    ports.Actors
	Apps      ports.Connections
	Runner    *op.Runner
	PublicURL string
	// LinkKey signs links.
	LinkKey []byte
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{
		op.New(listDocuments, m.list),
		op.New(getDocument, m.get),
		op.New(getDownloadURL, m.downloadURL),
		op.New(getThumbnailURL, m.thumbnailURL),
		op.New(readDocument, m.read),
		op.New(searchDocuments, m.search),
		op.NewPrepared(uploadDocument, m.stageUpload, m.upload),
		op.New(createUploadLink, m.createUploadLink),
		op.New(retryReading, m.retryReading),
		op.New(updateDocument, m.update),
		op.New(requestDeletion, m.requestDeletion),
		op.New(deleteDocument, m.delete),
		op.New(listDeleted, m.listDeleted),
		op.New(restoreDocument, m.restore),
	}
}

// OnClaim implements ports.Documents.
func (m *Module) OnClaim(ctx context.Context, field, claimID, documentID string) (ports.Document, error) {
	document, err := m.Store.Get(ctx, documentID)
	if core.Is(err, core.NotFound) || (err == nil && document.ClaimID != claimID) {
		return ports.Document{}, core.Invalidf(field, "must be the id of a document on this claim; list_claim_documents shows them")
	}
	return document, err
}

// FiledTypes implements ports.Documents.
func (m *Module) FiledTypes(ctx context.Context, claimID string) ([]ports.DocumentType, error) {
	return m.Store.UsableTypes(ctx, claimID)
}

// Open implements ports.Documents.
func (m *Module) Open(ctx context.Context, document ports.Document) (io.ReadSeekCloser, error) {
	return m.Blobs.Open(ctx, BlobKey(document))
}

// BlobKey is made of ids alone, so nothing that a user types becomes a path.
func BlobKey(d ports.Document) string { return d.FirmID + "/" + d.ClaimID + "/" + d.ID }

type documentRef struct {
	DocumentID string `json:"document_id" is:"required,max=100"`
}

var listDocuments = op.Spec{
	Name: "list_claim_documents", Title: "List a claim's documents",
	Description: "A claim's files, latest upload first, and whether each could be read. read_document shows what one says.",
	Kind:        op.Read, Areas: op.In(core.AreaDocuments), Audience: op.Tool, Route: op.Get("/claims/{claim}/documents"),
	Model: model,
}

type listInput struct {
	ports.ClaimRef
	core.PageQuery
}

func (m *Module) list(ctx context.Context, in listInput) (core.Page[ports.Document], error) {
	claim, err := m.Claims.Locate(ctx, in.Claim)
	if err != nil {
		return core.Page[ports.Document]{}, err
	}
	return m.Store.OfClaim(ctx, claim.ClaimID, in.PageQuery)
}

var getDocument = op.Spec{
	Name: "get_document", Title: "Get a document",
	Description: "One document's details, and how reading it went.",
	Kind:        op.Read, Areas: op.In(core.AreaDocuments),
}

func (m *Module) get(ctx context.Context, in documentRef) (ports.Document, error) {
	return m.Store.Get(ctx, in.DocumentID)
}

var updateDocument = op.Spec{
	Name: "update_document", Title: "Rename or retype a document",
	Description: "Changes a document's name or type. Its content never changes.",
	Kind:        op.Write, Areas: op.In(core.AreaDocuments), Overwrites: true,
}

type updateInput struct {
	documentRef
	Changes struct {
		FileName     core.Optional[string]             `json:"file_name,omitzero" is:"keep,max=255"`
		DocumentType core.Optional[ports.DocumentType] `json:"document_type,omitzero" is:"keep"`
	} `json:"changes" is:"required"`
}

func (m *Module) update(ctx context.Context, in updateInput) (ports.Document, error) {
	document, err := m.Store.Get(ctx, in.DocumentID)
	if err != nil {
		return document, err
	}
	in.Changes.FileName.Apply(&document.FileName)
	in.Changes.DocumentType.Apply(&document.DocumentType)
	err = m.Store.Update(ctx, &document)
	return document, err
}
