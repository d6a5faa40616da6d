package store

import (
	"context"

	"github.com/claimdesk/claimdesk/modules/letters"
)

var wordingTable = table[letters.Edit]{name: "letter_wordings", noun: "letter wording", reach: wholeFirm}

// Letters implements letters.Store.
type Letters struct{}

func (Letters) Of(ctx context.Context, kind letters.Kind) (letters.Edit, error) {
	return wordingTable.find(ctx, where("letter = ?", kind))
}

func (Letters) Insert(ctx context.Context, e *letters.Edit) error { return wordingTable.insert(ctx, e) }
func (Letters) Update(ctx context.Context, e *letters.Edit) error { return wordingTable.update(ctx, e) }
func (Letters) Remove(ctx context.Context, e *letters.Edit) error { return wordingTable.remove(ctx, e) }
