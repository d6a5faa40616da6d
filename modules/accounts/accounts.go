// Package accounts lets people in: the first run, passwords, two-step sign-in,
// sessions, invitations, resets and calendar feeds.
//
// What a signed-in member does is an operation. What comes before a session is
// a method of Module, which finds the member through the Directory and then
// acts as them, through the Runner, so that it is audited like anything else.
package accounts

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/core/vault"
	"github.com/claimdesk/claimdesk/ports"
)

// Store keeps the accounts of the caller's firm. Expired sessions and tickets are not found.
type Store interface {
	InsertSession(ctx context.Context, session *Session) error
	Session(ctx context.Context, memberID, id string) (Session, error)
	Sessions(ctx context.Context, memberID string, page core.PageQuery) (core.Page[Session], error)
	// EndSession and EndSessionsBut return how many ended.
	EndSession(ctx context.Context, memberID, id string) (int, error)
	EndSessionsBut(ctx context.Context, memberID, id string) (int, error)
	// SignOutEverywhere ends a member's sessions, and the tickets that could start one.
	SignOutEverywhere(ctx context.Context, memberID string) error

	InsertTicket(ctx context.Context, ticket *Ticket) error
	Ticket(ctx context.Context, id string) (Ticket, error)
	// Tickets returns the firm's, in the order that they expire.
	Tickets(ctx context.Context) ([]Ticket, error)
	RemoveTicket(ctx context.Context, ticket *Ticket) error
	RemoveTickets(ctx context.Context, memberID string) error

	// TwoStep returns nil for a member who has it off.
	TwoStep(ctx context.Context, memberID string) (*TwoStep, error)
	TwoSteps(ctx context.Context) ([]TwoStep, error)
	InsertTwoStep(ctx context.Context, twoStep *TwoStep) error
	UpdateTwoStep(ctx context.Context, twoStep *TwoStep) error
	RemoveTwoStep(ctx context.Context, memberID string) error

	InsertFeed(ctx context.Context, feed *Feed) error
	Feeds(ctx context.Context, memberID string, page core.PageQuery) (core.Page[Feed], error)
	RemoveFeed(ctx context.Context, memberID, id string) (Feed, error)

	// Sweep deletes what has expired.
	Sweep(ctx context.Context) error
}

// Directory does what comes before a firm is known. A lookup returns nil for a
// member who is unknown or disabled. An actor's Credential is their password's hash.
type Directory interface {
	MemberByEmail(ctx context.Context, email string) (*core.Actor, error)
	// MemberBySession fills in only the session's times.
	MemberBySession(ctx context.Context, hash string) (*core.Actor, Session, error)
	MemberByTicket(ctx context.Context, hash string) (member *core.Actor, ticketID string, err error)
	MemberByFeed(ctx context.Context, hash string) (*core.Actor, error)
	TouchSession(ctx context.Context, hash string, seenAt, expiresAt time.Time) error

	// Spend takes an attempt from every allowance, or from none and returns TooMany.
	Spend(ctx context.Context, now time.Time, allowances []Allowance) error
	Refund(ctx context.Context, allowances []Allowance) error
}

// Module implements ports.Sessions, ports.CalendarFeeds and the operations on accounts.
type Module struct {
	Store     Store
	Directory Directory
	Roster    ports.Roster
	Actors    ports.Actors
	Mail      ports.AccountMail
	Runner    *op.Runner
	// Key signs, and Vault encrypts two-step keys. Both come from the server's secret, which is not in the database.
	Key            []byte
	Vault          vault.Vault
	InstallationID string
	PublicURL      string
}

var ownAccount = op.In(core.AreaAccount)

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{
		op.New(getAccount, m.getAccount),
		op.NewPrepared(changePassword, m.prepareNewPassword, m.changePassword),
		op.New(suggestTwoStepKey, m.suggestTwoStepKey),
		op.NewPrepared(turnOnTwoStep, confirming[turnOnInput](m), m.turnOnTwoStep),
		op.NewPrepared(turnOffTwoStep, confirming[confirmation](m), m.turnOffTwoStep),
		op.NewPrepared(replaceRecoveryCodes, confirming[confirmation](m), m.replaceRecoveryCodes),
		op.New(listSessions, m.listSessions),
		op.New(endSession, m.endSession),
		op.New(endSessions, m.endSessions),
		op.New(listFeeds, m.listFeeds),
		op.New(createFeed, m.createFeed),
		op.New(revokeFeed, m.revokeFeed),
		op.New(listAccounts, m.listAccounts),
		op.New(inviteMember, m.inviteMember),
		op.New(resetPassword, m.resetPassword),
	}
}

// Chore deletes expired sessions and tickets.
func (m *Module) Chore() ports.Chore {
	const name = "forget_expired_sessions"
	return ports.Chore{Name: name, Every: time.Hour, Run: func(ctx context.Context, actor *core.Actor) error {
		return m.Runner.Write(ctx, actor, &op.Spec{Name: name}, m.Store.Sweep)
	}}
}

// write acts as a member who has no session yet. A read-only firm's members
// must get in to read, so its subscription does not stop this.
func (m *Module) write(ctx context.Context, member *core.Actor, name string, work func(context.Context) error) error {
	self := *member
	if self.Via = core.ViaWeb; self.Firm.Subscription == core.ReadOnly {
		self.Firm.Subscription = core.Active
	}
	return m.Runner.Write(ctx, &self, &op.Spec{Name: name, Kind: op.Write, Areas: ownAccount}, work)
}

// lockSelf holds the caller's account until the commit. It refuses if their
// password has changed since it was checked, so that no sign-in outruns a reset.
func (m *Module) lockSelf(ctx context.Context) (ports.Member, error) {
	actor := core.ActorOf(ctx)
	member, err := m.Roster.LockMember(ctx, actor.ID)
	if err == nil && (member.Disabled || member.PasswordHash != actor.Credential) {
		err = errSignedOut
	}
	return member, err
}
