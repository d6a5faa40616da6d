package store

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/notes"
)

var noteTable = table[notes.Note]{name: "notes", noun: "note", reach: byClaim, area: core.AreaNotes}

// Notes implements notes.Store.
type Notes struct{}

func (Notes) Insert(ctx context.Context, note *notes.Note) error { return noteTable.insert(ctx, note) }

func (Notes) OfClaim(ctx context.Context, claimID string, page core.PageQuery) (core.Page[notes.Note], error) {
	return noteTable.page(ctx, listing{page: page, order: newestFirst}, where("claim_id = ?", claimID))
}
