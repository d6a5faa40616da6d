package firms

import (
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// A personal bot is a member's own. The policy holds it to its member's access at each request.

// maxPersonalBots is how many a member may have enabled.
const maxPersonalBots = 10

var ownAccount = op.In(core.AreaAccount)

func (m *Module) personalOperations() []*op.Operation {
	return []*op.Operation{
		op.New(setMCPAccess, m.setMCPAccess),
		op.New(listMyBots, m.listMyBots),
		op.New(createMyBot, m.createMyBot),
		op.New(updateMyBot, m.updateMyBot),
		op.New(rotateMyBotKey, m.rotateMyBotKey),
		op.New(disableMyBot, m.disableMyBot),
	}
}

var setMCPAccess = op.Spec{
	Name: "set_mcp_access", Title: "Give or take MCP access",
	Description: "Lets a member have personal bots, which never exceed that member's own access. Taking it away disables them.",
	Kind:        op.Write, Areas: op.In(core.AreaBots), Overwrites: true,
}

type mcpAccessInput struct {
	UserID    string `json:"user_id" is:"required"`
	MCPAccess bool   `json:"mcp_access" is:"default=true"`
}

func (m *Module) setMCPAccess(ctx context.Context, in mcpAccessInput) (ports.Member, error) {
	member, err := m.Store.LockMember(ctx, in.UserID)
	if err != nil {
		return member, err
	}
	member.MCPAccess = in.MCPAccess
	if err := m.Store.UpdateMember(ctx, &member); err != nil {
		return member, err
	}
	return member, m.endPersonalBots(ctx, member)
}

// endPersonalBots disables the bots of a member who may no longer have any. Giving the right back revives none.
func (m *Module) endPersonalBots(ctx context.Context, member ports.Member) error {
	if member.MayHaveBots() {
		return nil
	}
	bots, err := m.Store.AllBotsOf(ctx, member.ID)
	for i := 0; i < len(bots) && err == nil; i++ {
		if !bots[i].Disabled {
			bots[i].Disabled = true
			err = m.saveBot(ctx, &bots[i])
		}
	}
	return err
}

// shareQuota gives a personal bot's quota to all its member's others. The disabled
// ones have it too, so that it is there for the next bot when none is left enabled.
func (m *Module) shareQuota(ctx context.Context, bot Bot) error {
	if bot.MemberID == nil {
		return nil
	}
	if _, err := m.Store.LockMember(ctx, *bot.MemberID); err != nil { // who may be making another
		return err
	}
	bots, err := m.Store.AllBotsOf(ctx, *bot.MemberID)
	for i := 0; i < len(bots) && err == nil; i++ {
		if bots[i].ID != bot.ID && bots[i].DailyQuota != bot.DailyQuota {
			bots[i].DailyQuota = bot.DailyQuota
			err = m.Store.UpdateBot(ctx, &bots[i])
		}
	}
	return err
}

// checkHolder keeps an owner from enabling a personal bot that its member could not make.
func (m *Module) checkHolder(ctx context.Context, bot Bot) error {
	if bot.MemberID == nil || bot.Disabled {
		return nil
	}
	member, err := m.Store.LockMember(ctx, *bot.MemberID)
	if err != nil {
		return err
	}
	if !member.MayHaveBots() {
		return core.Errorf(core.Conflict, "This is a personal bot of %s, who is disabled or has no MCP access.", member.Name)
	}
	bots, err := m.Store.AllBotsOf(ctx, member.ID)
	if err == nil && noRoom(bots, bot.ID) {
		err = core.Errorf(core.Conflict, "%s has %d personal bots, and that is the most. Disable one first.", member.Name, maxPersonalBots)
	}
	return err
}

// noRoom reports whether a member's bots, apart from one, include as many enabled as there may be.
func noRoom(bots []Bot, exceptID string) bool {
	return len(slices.DeleteFunc(slices.Clone(bots), func(b Bot) bool { return b.Disabled || b.ID == exceptID })) >= maxPersonalBots
}

// myBot returns one of the caller's enabled bots. One that has been disabled is for an owner to enable.
func (m *Module) myBot(ctx context.Context, id string) (Bot, error) {
	bot, err := m.Store.Bot(ctx, id)
	if err == nil && (bot.Disabled || !bot.HeldBy(core.ActorOf(ctx).ID)) {
		return Bot{}, core.NoSuch("bot")
	}
	return bot, err
}

var listMyBots = op.Spec{
	Name: "list_my_bots", Title: "List your bots",
	Description: "Your personal bots that are enabled, newest first.",
	Kind:        op.Read, Areas: ownAccount,
}

func (m *Module) listMyBots(ctx context.Context, in core.PageQuery) (core.Page[Bot], error) {
	return m.Store.BotsOf(ctx, core.ActorOf(ctx).ID, in)
}

var createMyBot = op.Spec{
	Name: "create_my_bot", Title: "Create a personal bot",
	Description: "Adds a bot that never exceeds your own role and teams, and returns its key, this once. An owner must have given you MCP access.",
	Kind:        op.Write, Areas: ownAccount,
}

type createMyBotInput struct {
	Name string `json:"name" is:"required,max=100"`
	areas
}

func (m *Module) createMyBot(ctx context.Context, in createMyBotInput) (keyedBot, error) {
	member, err := m.lockSelf(ctx)
	if err != nil {
		return keyedBot{}, err
	}
	if !member.MayHaveBots() {
		return keyedBot{}, core.Errorf(core.Forbidden, "You have no MCP access. An owner of the firm can give it to you.")
	}
	if err := checkSubscribed(ctx); err != nil {
		return keyedBot{}, err
	}
	others, err := m.Store.AllBotsOf(ctx, member.ID)
	if err != nil {
		return keyedBot{}, err
	}
	if noRoom(others, "") {
		return keyedBot{}, core.Errorf(core.Conflict, "You have %d personal bots, and that is the most. Disable one first.", maxPersonalBots)
	}
	given := grant{areas: in.areas}
	if len(others) > 0 {
		given.DailyQuota = core.Some(others[0].DailyQuota)
	}
	return m.addBot(ctx, createBotInput{in.Name, given}, &member.ID)
}

var updateMyBot = op.Spec{
	Name: "update_my_bot", Title: "Change a personal bot",
	Description: "Changes the name or access of one of your bots, from its next call on.",
	Kind:        op.Write, Areas: ownAccount, Overwrites: true,
}

type updateMyBotInput struct {
	botRef
	Name core.Optional[string] `json:"name" is:"keep,max=100"`
	areas
}

func (m *Module) updateMyBot(ctx context.Context, in updateMyBotInput) (Bot, error) {
	if _, err := m.myBot(ctx, in.BotID); err != nil {
		return Bot{}, err
	}
	return m.updateBot(ctx, updateBotInput{botRef: in.botRef, Name: in.Name, areas: in.areas})
}

var rotateMyBotKey = op.Spec{
	Name: "rotate_my_bot_key", Title: "Replace a personal bot's key",
	Description: "Returns a new key for one of your bots, this once. The old key, and links made with it, stop working at once.",
	Kind:        op.Write, Areas: ownAccount,
}

func (m *Module) rotateMyBotKey(ctx context.Context, in botRef) (keyedBot, error) {
	if _, err := m.myBot(ctx, in.BotID); err != nil {
		return keyedBot{}, err
	}
	return m.rotateBotKey(ctx, in)
}

var disableMyBot = op.Spec{
	Name: "disable_my_bot", Title: "Disable a personal bot",
	Description: "Ends one of your bots, with its key, its connected apps and its pending requests.",
	Kind:        op.Write, Areas: ownAccount,
}

func (m *Module) disableMyBot(ctx context.Context, in botRef) (Bot, error) {
	bot, err := m.myBot(ctx, in.BotID)
	if err != nil {
		return bot, err
	}
	bot.Disabled = true
	err = m.saveBot(ctx, &bot)
	return bot, err
}
