package store

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/email"
)

var (
	claimEmailTable = table[email.Email]{name: "emails", noun: "email", reach: byClaim, area: core.AreaEmail}
	// firmEmailTable is the same rows for jobs, and for account mail, which no team owns.
	firmEmailTable = table[email.Email]{name: "emails", noun: "email", reach: wholeFirm, area: core.AreaEmail}
	blockTable     = table[email.Block]{name: "blocked_addresses", noun: "blocked address", reach: wholeFirm}
	outboxTable    = table[email.Kept]{name: "outbox", noun: "email in the outbox", reach: wholeFirm, unaudited: true}
)

// Emails implements email.Store.
type Emails struct{}

func (Emails) Get(ctx context.Context, id string) (email.Email, error) {
	return firmEmailTable.get(ctx, id)
}

func (Emails) Insert(ctx context.Context, e *email.Email) error { return firmEmailTable.insert(ctx, e) }
func (Emails) Update(ctx context.Context, e *email.Email) error { return firmEmailTable.update(ctx, e) }

func (Emails) OfClaim(ctx context.Context, claimID string, page core.PageQuery) (core.Page[email.Email], error) {
	return claimEmailTable.page(ctx, listing{page: page, order: newestFirst}, where("claim_id = ?", claimID))
}

func (Emails) OfNoClaim(ctx context.Context, page core.PageQuery) (core.Page[email.Email], error) {
	return firmEmailTable.page(ctx, listing{page: page, order: newestFirst}, where("claim_id IS NULL"))
}

func (Emails) BlocksOf(ctx context.Context, address string) ([]email.Block, error) {
	return blockTable.list(ctx, where("address = ?", address))
}

func (Emails) Blocks(ctx context.Context, page core.PageQuery) (core.Page[email.Block], error) {
	return blockTable.page(ctx, listing{page: page, order: newestFirst})
}

func (Emails) InsertBlock(ctx context.Context, block *email.Block) error {
	return blockTable.insert(ctx, block)
}

func (Emails) RemoveBlock(ctx context.Context, block *email.Block) error {
	return blockTable.remove(ctx, block)
}

func (Emails) Keep(ctx context.Context, kept *email.Kept) error { return outboxTable.insert(ctx, kept) }

func (Emails) Outbox(ctx context.Context, page core.PageQuery) (core.Page[email.Kept], error) {
	return outboxTable.page(ctx, listing{page: page, order: newestFirst})
}
