package accounts

import (
	"context"
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Purpose is what a ticket is good for.
type Purpose string

// An Invitation and a Reset both let their holder choose a password.
const (
	Invitation Purpose = "invitation"
	Reset      Purpose = "reset"
	secondStep Purpose = "second_step"
)

// Ticket is a token that works once, and for a while.
type Ticket struct {
	core.Record
	Held
	Purpose Purpose
	// IssuerID is the member who made the link for someone else.
	IssuerID      *string `audit:"-"`
	ClearsTwoStep bool
	ExpiresAt     time.Time
}

func (m *Module) issue(ctx context.Context, memberID string, ticket *Ticket, lifetime time.Duration) (token string, err error) {
	token = newToken()
	ticket.Held, ticket.ExpiresAt = hold(memberID, token), core.Now(ctx).Add(lifetime)
	return token, m.Store.InsertTicket(ctx, ticket)
}

var readTicket = op.Spec{Name: "read_ticket", Kind: op.Read, Areas: ownAccount}

// ticket returns a live ticket for one of the purposes, and whose it is. It does not use it up.
func (m *Module) ticket(ctx context.Context, token string, refusal error, purposes ...Purpose) (member *core.Actor, ticket Ticket, err error) {
	member, id, err := m.Directory.MemberByTicket(ctx, hashToken(token))
	if member, err = onTheWeb(member, err, refusal); err != nil {
		return nil, ticket, err
	}
	err = m.Runner.Read(ctx, member, &readTicket, func(ctx context.Context) (err error) {
		ticket, err = m.Store.Ticket(ctx, id)
		return err
	})
	if core.Is(err, core.NotFound) || (err == nil && !slices.Contains(purposes, ticket.Purpose)) {
		err = refusal
	}
	return member, ticket, err
}

// lockTicket is lockSelf, for a caller whose ticket must not have been used meanwhile.
func (m *Module) lockTicket(ctx context.Context, id string, refusal error) (ports.Member, error) {
	member, err := m.lockSelf(ctx)
	if err == nil {
		_, err = m.Store.Ticket(ctx, id)
	}
	if core.Is(err, core.NotFound) || core.Is(err, core.Unauthorized) {
		err = refusal
	}
	return member, err
}
