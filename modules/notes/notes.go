// Package notes keeps the internal notes on claims. A note is never edited or removed.
package notes

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Note is something that a member or bot wrote on a claim.
type Note struct {
	core.Record
	ports.OnClaim
	Body   string     `json:"body"`
	Author core.Party `json:"author" gorm:"embedded;embeddedPrefix:author_"`

	SearchText string `json:"-" audit:"-"`
}

var model = ports.ModelOnClaim("notes", "Internal notes on claims.",
	[]core.ModelField{core.LongTextField("body")}, core.PartyFields("author")).Totalled("list_claim_notes")

// Store keeps notes.
type Store interface {
	Insert(ctx context.Context, note *Note) error
	OfClaim(ctx context.Context, claimID string, page core.PageQuery) (core.Page[Note], error)
}

// Module holds the operations on notes.
type Module struct {
	Store  Store
	Claims ports.ClaimLookup
	Events ports.Events
	Index  ports.SemanticIndex
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{op.New(listNotes, m.list), op.New(addNote, m.add)}
}

var listNotes = op.Spec{
	Name: "list_claim_notes", Title: "List a claim's notes",
	Description: "A claim's notes and their authors, newest first.",
	Kind:        op.Read, Areas: op.In(core.AreaNotes), Audience: op.Tool, Route: op.Get("/claims/{claim}/notes"),
	Model: model,
}

type listInput struct {
	ports.ClaimRef
	core.PageQuery
}

func (m *Module) list(ctx context.Context, in listInput) (core.Page[Note], error) {
	claim, err := m.Claims.Locate(ctx, in.Claim)
	if err != nil {
		return core.Page[Note]{}, err
	}
	return m.Store.OfClaim(ctx, claim.ClaimID, in.PageQuery)
}

var addNote = op.Spec{
	Name: "add_claim_note", Title: "Add a note",
	Description: "Puts an internal note on a claim, under your name. It cannot be edited afterwards.",
	Kind:        op.Write, Areas: op.In(core.AreaNotes), Audience: op.Tool, Route: op.Create("/claims/{claim}/notes"),
}

type addInput struct {
	ports.ClaimRef
	Body string `json:"body" is:"required,multiline,max=20000"`
}

func (m *Module) add(ctx context.Context, in addInput) (Note, error) {
	claim, err := m.Claims.Locate(ctx, in.Claim)
	if err != nil {
		return Note{}, err
	}
	note := Note{OnClaim: claim, Body: in.Body, Author: core.ActorOf(ctx).Party, SearchText: core.SearchText(in.Body)}
	if err := m.Store.Insert(ctx, &note); err != nil {
		return Note{}, err
	}
	if err := m.Index.Changed(ctx, ports.NoteRecord, note.ID); err != nil {
		return Note{}, err
	}
	return note, m.Events.Publish(ctx, ports.NoteCreated, note)
}
