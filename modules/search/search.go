// Package search finds records of any kind: by their words, and, where the
// operator has named an embeddings server, by their meaning.
package search

import (
	"context"
	"log/slog"
	"slices"

	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Record is a record of any kind, as search sees it.
type Record struct {
	Type ports.RecordType
	ID   string
	ports.AboutClaim
	Title, Detail, Status string
	// Over marks a closed claim, or a lead that is no longer pursued.
	Over    bool
	Version int64
	// Words is the record's core.SearchText.
	Words string
	// Prose is what people wrote in it. A document's is in its pages.
	Prose string
}

// Match is what to look for in records' words.
type Match struct {
	Terms []string
	// Whole keeps only records in which each term is a whole word.
	Whole bool
	Limit int
}

// Store finds records in the caller's reach.
type Store interface {
	// Matching returns the records that hold every term, latest change first. Only a note's has its Prose.
	Matching(ctx context.Context, kind ports.RecordType, match Match) ([]Record, error)
	Records(ctx context.Context, kind ports.RecordType, ids []string) ([]Record, error)
}

// Module holds the two searches.
type Module struct {
	Store     Store
	Pages     ports.PageSearch
	Claims    ports.ClaimLookup
	Index     *Index
	PublicURL string
	Log       *slog.Logger
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{
		op.New(drawingOn(searchAll, slices.Concat(named, written, []source{pages})), m.search),
		op.New(drawingOn(semanticSearch, meaningful), m.semantic),
	}
}

func drawingOn(spec op.Spec, sources []source) op.Spec {
	for _, s := range sources {
		spec.Sources = append(spec.Sources, s.operation)
	}
	return spec
}

// Hit is a record that a search found.
type Hit struct {
	Type   ports.RecordType `json:"type"`
	ID     string           `json:"id"`
	Title  string           `json:"title"`
	Detail string           `json:"detail,omitempty"`
	Status string           `json:"status,omitempty"`
	ports.AboutClaim
	// Snippet is the text that matched, and Page where in a document it is.
	Snippet string `json:"snippet,omitempty"`
	Page    int    `json:"page,omitempty"`
	URL     string `json:"url"`
}

func (m *Module) hit(r Record) Hit {
	path := "/" + string(r.Type) + "s/" + r.ID
	if r.Type == ports.NoteRecord { // notes are in their claim's timeline
		path = "/claims/" + r.ClaimID
	}
	return Hit{Type: r.Type, ID: r.ID, Title: r.Title, Detail: r.Detail, Status: r.Status, AboutClaim: r.AboutClaim, URL: m.PublicURL + path}
}

// source is a kind of record, and the operation whose access covers what a search shows of it.
type source struct {
	kind            ports.RecordType
	part, operation string
}
