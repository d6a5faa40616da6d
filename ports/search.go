package ports

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
)

// RecordType is a kind of record that search covers.
type RecordType string

// The kinds, in the order that they rank when all else is equal.
const (
	ClaimRecord    RecordType = "claim"
	ContactRecord  RecordType = "contact"
	LeadRecord     RecordType = "lead"
	DocumentRecord RecordType = "document"
	NoteRecord     RecordType = "note"
)

// Values implements core.Enum.
func (RecordType) Values() []string {
	return core.Names(ClaimRecord, ContactRecord, LeadRecord, DocumentRecord, NoteRecord)
}

// PageMatch is a page of a document that holds a query's words.
type PageMatch struct {
	OnClaim
	DocumentID, FileName, Snippet string
	Page                          int
}

// PageSearch looks inside documents, newest first.
type PageSearch interface {
	MatchingPages(ctx context.Context, query string, limit int) (pages []PageMatch, more bool, err error)
}

// SemanticIndex is told, in the transaction, of a record whose prose may have changed.
type SemanticIndex interface {
	Changed(ctx context.Context, kind RecordType, id string) error
}

// Embedder turns texts into vectors that lie close when the texts mean much the same. It calls another server.
type Embedder interface {
	// Model names the space that the vectors are in.
	Model() string
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}
