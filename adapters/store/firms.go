package store

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/firms"
	"github.com/claimdesk/claimdesk/ports"
)

var (
	firmTable   = table[firms.Firm]{name: "firms", noun: "firm", reach: wholeFirm}
	memberTable = table[ports.Member]{name: "members", noun: "member", reach: wholeFirm}
	teamTable   = table[ports.Team]{name: "teams", noun: "team", reach: wholeFirm}
	botTable    = table[firms.Bot]{name: "bots", noun: "bot", reach: wholeFirm, derived: nameOf("members", "bots", "member_id", "member_name")}
)

// Firms implements firms.Store.
type Firms struct{}

func (Firms) Firm(ctx context.Context) (firms.Firm, error) {
	return firmTable.peek(ctx, core.ActorOf(ctx).Firm.ID)
}

func (Firms) LockFirm(ctx context.Context) (firms.Firm, error) {
	return firmTable.get(ctx, core.ActorOf(ctx).Firm.ID)
}

func (Firms) InsertFirm(ctx context.Context, firm *firms.Firm) error {
	return firmTable.insert(ctx, firm)
}
func (Firms) UpdateFirm(ctx context.Context, firm *firms.Firm) error {
	return firmTable.update(ctx, firm)
}

func (Firms) Member(ctx context.Context, id string) (ports.Member, error) {
	return memberTable.peek(ctx, id)
}

func (Firms) LockMember(ctx context.Context, id string) (ports.Member, error) {
	return memberTable.get(ctx, id)
}

func (Firms) RevokeTokens(ctx context.Context, memberID string) error {
	if err := (Accounts{}).SignOutEverywhere(ctx, memberID); err != nil {
		return err
	}
	_, err := removeAll(ctx, feedTable, heldBy(memberID))
	return err
}

func (Firms) DisconnectBot(ctx context.Context, botID string) error {
	_, err := removeAll(ctx, connectionTable, where("bot_id = ?", botID))
	return err
}

func (Firms) WithdrawConsents(ctx context.Context, memberID string) error {
	_, err := removeAll(ctx, connectionTable, heldBy(memberID),
		where("EXISTS (SELECT 1 FROM bots b WHERE b.id = connections.bot_id AND b.member_id IS NULL)"))
	return err
}

func (Firms) Members(ctx context.Context) ([]ports.Member, error) {
	return memberTable.list(ctx, orderBy("lower(name), id"))
}

func (Firms) InsertMember(ctx context.Context, m *ports.Member) error {
	return memberTable.insert(ctx, m)
}
func (Firms) UpdateMember(ctx context.Context, m *ports.Member) error {
	return memberTable.update(ctx, m)
}

func (Firms) Team(ctx context.Context, id string) (ports.Team, error) { return teamTable.peek(ctx, id) }

func (Firms) Teams(ctx context.Context) ([]ports.Team, error) {
	return teamTable.list(ctx, orderBy("lower(name), id"))
}

func (Firms) InsertTeam(ctx context.Context, team *ports.Team) error {
	return teamTable.insert(ctx, team)
}
func (Firms) UpdateTeam(ctx context.Context, team *ports.Team) error {
	return teamTable.update(ctx, team)
}

func (Firms) Bot(ctx context.Context, id string) (firms.Bot, error) { return botTable.get(ctx, id) }

func (Firms) Bots(ctx context.Context, page core.PageQuery) (core.Page[firms.Bot], error) {
	return botTable.page(ctx, listing{page: page, order: newestFirst})
}

func (Firms) BotsOf(ctx context.Context, memberID string, page core.PageQuery) (core.Page[firms.Bot], error) {
	return botTable.page(ctx, listing{page: page, order: newestFirst}, heldBy(memberID), where("NOT disabled"))
}

func (Firms) AllBotsOf(ctx context.Context, memberID string) ([]firms.Bot, error) {
	return botTable.list(ctx, heldBy(memberID))
}

func (Firms) InsertBot(ctx context.Context, bot *firms.Bot) error { return botTable.insert(ctx, bot) }
func (Firms) UpdateBot(ctx context.Context, bot *firms.Bot) error { return botTable.update(ctx, bot) }
