package store

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/accounts"
)

var (
	sessionTable = table[accounts.Session]{name: "sessions", noun: "session", reach: wholeFirm}
	ticketTable  = table[accounts.Ticket]{name: "tickets", noun: "sign-in ticket", reach: wholeFirm}
	twoStepTable = table[accounts.TwoStep]{name: "two_steps", noun: "two-step sign-in", reach: wholeFirm}
	feedTable    = table[accounts.Feed]{name: "calendar_feeds", noun: "calendar feed", reach: wholeFirm}
)

// Accounts implements accounts.Store.
type Accounts struct{}

func heldBy(memberID string) filter { return where("member_id = ?", memberID) }

func unexpired(ctx context.Context) filter { return where("expires_at > ?", core.Now(ctx)) }

// removeAll removes rows one by one, so that each is audited, and counts them.
func removeAll[T any](ctx context.Context, t table[T], filters ...filter) (int, error) {
	rows, err := t.list(ctx, filters...)
	for i := 0; i < len(rows) && err == nil; i++ {
		err = t.remove(ctx, &rows[i])
	}
	return len(rows), err
}

func (Accounts) InsertSession(ctx context.Context, session *accounts.Session) error {
	return sessionTable.insert(ctx, session)
}

func (Accounts) Session(ctx context.Context, memberID, id string) (accounts.Session, error) {
	return sessionTable.get(ctx, id, heldBy(memberID), unexpired(ctx))
}

func (Accounts) Sessions(ctx context.Context, memberID string, page core.PageQuery) (core.Page[accounts.Session], error) {
	return sessionTable.page(ctx, listing{page: page, order: newestFirst}, heldBy(memberID), unexpired(ctx))
}

func (Accounts) EndSession(ctx context.Context, memberID, id string) (int, error) {
	return removeAll(ctx, sessionTable, heldBy(memberID), where("id = ?", id))
}

func (Accounts) EndSessionsBut(ctx context.Context, memberID, id string) (int, error) {
	return removeAll(ctx, sessionTable, heldBy(memberID), where("id <> ?", id), unexpired(ctx))
}

func (a Accounts) SignOutEverywhere(ctx context.Context, memberID string) error {
	if _, err := a.EndSessionsBut(ctx, memberID, ""); err != nil {
		return err
	}
	return a.RemoveTickets(ctx, memberID)
}

func (Accounts) InsertTicket(ctx context.Context, ticket *accounts.Ticket) error {
	return ticketTable.insert(ctx, ticket)
}

func (Accounts) Ticket(ctx context.Context, id string) (accounts.Ticket, error) {
	return ticketTable.get(ctx, id, unexpired(ctx))
}

func (Accounts) Tickets(ctx context.Context) ([]accounts.Ticket, error) {
	return ticketTable.list(ctx, unexpired(ctx), orderBy("expires_at"))
}

func (Accounts) RemoveTicket(ctx context.Context, ticket *accounts.Ticket) error {
	return ticketTable.remove(ctx, ticket)
}

func (Accounts) RemoveTickets(ctx context.Context, memberID string) error {
	_, err := removeAll(ctx, ticketTable, heldBy(memberID))
	return err
}

func (Accounts) TwoStep(ctx context.Context, memberID string) (*accounts.TwoStep, error) {
	rows, err := twoStepTable.list(ctx, where("id = ?", memberID))
	if len(rows) == 0 {
		return nil, err
	}
	return &rows[0], err
}

func (Accounts) TwoSteps(ctx context.Context) ([]accounts.TwoStep, error) {
	return twoStepTable.list(ctx)
}

func (Accounts) InsertTwoStep(ctx context.Context, twoStep *accounts.TwoStep) error {
	return twoStepTable.insert(ctx, twoStep)
}

func (Accounts) UpdateTwoStep(ctx context.Context, twoStep *accounts.TwoStep) error {
	return twoStepTable.update(ctx, twoStep)
}

func (Accounts) RemoveTwoStep(ctx context.Context, memberID string) error {
	_, err := removeAll(ctx, twoStepTable, where("id = ?", memberID))
	return err
}

func (Accounts) InsertFeed(ctx context.Context, feed *accounts.Feed) error {
	return feedTable.insert(ctx, feed)
}

func (Accounts) Feeds(ctx context.Context, memberID string, page core.PageQuery) (core.Page[accounts.Feed], error) {
	return feedTable.page(ctx, listing{page: page, order: newestFirst}, heldBy(memberID))
}

func (Accounts) RemoveFeed(ctx context.Context, memberID, id string) (accounts.Feed, error) {
	feed, err := feedTable.get(ctx, id, heldBy(memberID))
	if err != nil {
		return feed, err
	}
	return feed, feedTable.remove(ctx, &feed)
}

func (Accounts) Sweep(ctx context.Context) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	for _, name := range []string{sessionTable.name, ticketTable.name} {
		if err := h.orm.Exec("DELETE FROM "+name+" WHERE firm_id = ? AND expires_at <= ?", h.firmID(), h.call.Now).Error; err != nil {
			return err
		}
	}
	return nil
}
