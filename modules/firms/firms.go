// Package firms keeps a firm's settings, members, teams and bots, and turns
// credentials into callers.
package firms

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Firm is one tenant of the server.
type Firm struct {
	core.Record
	ports.Settings
	Subscription core.Subscription `json:"subscription"`
}

// Store keeps the caller's firm.
type Store interface {
	Firm(ctx context.Context) (Firm, error)
	// LockFirm is Firm, and also holds other changes to the firm until the commit.
	LockFirm(ctx context.Context) (Firm, error)
	InsertFirm(ctx context.Context, firm *Firm) error
	UpdateFirm(ctx context.Context, firm *Firm) error

	Member(ctx context.Context, id string) (ports.Member, error)
	LockMember(ctx context.Context, id string) (ports.Member, error)
	Members(ctx context.Context) ([]ports.Member, error)
	InsertMember(ctx context.Context, member *ports.Member) error
	UpdateMember(ctx context.Context, member *ports.Member) error
	// RevokeTokens ends a member's sessions, links and feeds, so that enabling them again revives none.
	RevokeTokens(ctx context.Context, memberID string) error
	// WithdrawConsents disconnects the apps that a member let act as the firm's bots.
	WithdrawConsents(ctx context.Context, memberID string) error

	Team(ctx context.Context, id string) (ports.Team, error)
	Teams(ctx context.Context) ([]ports.Team, error)
	InsertTeam(ctx context.Context, team *ports.Team) error
	UpdateTeam(ctx context.Context, team *ports.Team) error

	Bot(ctx context.Context, id string) (Bot, error)
	Bots(ctx context.Context, page core.PageQuery) (core.Page[Bot], error)
	// BotsOf lists a member's personal bots that are enabled, and AllBotsOf the disabled ones too.
	BotsOf(ctx context.Context, memberID string, page core.PageQuery) (core.Page[Bot], error)
	AllBotsOf(ctx context.Context, memberID string) ([]Bot, error)
	InsertBot(ctx context.Context, bot *Bot) error
	UpdateBot(ctx context.Context, bot *Bot) error
	// DisconnectBot ends every app's connection to a bot, so that enabling it again revives none.
	DisconnectBot(ctx context.Context, botID string) error
}

// Module implements ports.Firms, ports.Roster, ports.Bots and the operations that run a firm.
type Module struct {
	Store     Store
	Approvals ports.Approvals
	Runner    *op.Runner
	// RateLimit is the server's calls a minute per bot, which whoami reports.
	RateLimit int
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return append([]*op.Operation{
		op.New(whoami, m.whoami),
		op.New(listTeamMembers, m.listTeamMembers),
		op.New(getSettings, m.getSettings),
		op.New(updateSettings, m.updateSettings),
		op.New(listPrices, listPriceWeights),
		op.NewPrepared(setPrice, findPriced, m.setPriceWeight),
		op.New(listMembers, m.listMembers),
		op.NewPrepared(createMember, hashNewPassword, m.createMember),
		op.New(updateMember, m.updateMember),
		op.New(createTeam, m.createTeam),
		op.New(listTeams, m.listTeams),
		op.New(renameTeam, m.renameTeam),
		op.New(listBots, m.listBots),
		op.New(createBot, m.createBot),
		op.New(updateBot, m.updateBot),
		op.New(rotateBotKey, m.rotateBotKey),
	}, m.personalOperations()...)
}

// Settings implements ports.Firms.
func (m *Module) Settings(ctx context.Context) (ports.Settings, error) {
	firm, err := m.Store.Firm(ctx)
	return firm.Settings, err
}

// Member implements ports.Firms.
func (m *Module) Member(ctx context.Context, id string) (ports.Member, error) {
	return m.Store.Member(ctx, id)
}

// Members implements ports.Roster.
func (m *Module) Members(ctx context.Context) ([]ports.Member, error) { return m.Store.Members(ctx) }

// LockMember implements ports.Roster.
func (m *Module) LockMember(ctx context.Context, id string) (ports.Member, error) {
	return m.Store.LockMember(ctx, id)
}

// SetPasswordHash implements ports.Roster.
func (m *Module) SetPasswordHash(ctx context.Context, member *ports.Member, hash string) error {
	member.PasswordHash = hash
	return m.Store.UpdateMember(ctx, member)
}
