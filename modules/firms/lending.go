package firms

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

func managesBots(ctx context.Context) bool { return core.Can(ctx, core.AreaBots, core.Write) }

// CheckKeeper implements ports.Bots.
func (m *Module) CheckKeeper(ctx context.Context, botID string, level core.Level) (err error) {
	if core.Can(ctx, core.AreaBots, level) {
		_, err = m.Store.Bot(ctx, botID)
	} else {
		_, err = m.myBot(ctx, botID)
	}
	return err
}

// Lend implements ports.Bots. Whoever manages bots lends the firm's, and anyone their own.
func (m *Module) Lend(ctx context.Context, choice ports.BotChoice) (string, error) {
	member, err := m.lockSelf(ctx)
	switch {
	case err != nil:
		return "", err
	case choice.BotID == "":
		bot, err := m.newBotFor(ctx, choice)
		return bot.ID, err
	case choice.BotName != "" || choice.FullAccess:
		return "", core.Invalidf("bot_id", "cannot be sent with bot_name or full_access, which are for a new bot")
	}
	bot, err := m.Store.Bot(ctx, choice.BotID)
	if err == nil && (bot.Disabled || (!bot.HeldBy(member.ID) && (bot.MemberID != nil || !managesBots(ctx)))) {
		err = core.NoSuch("bot")
	}
	return bot.ID, err
}

func (m *Module) newBotFor(ctx context.Context, choice ports.BotChoice) (bot keyedBot, err error) {
	if choice.BotName == "" {
		return bot, core.Invalidf("bot_name", "is required for a new bot")
	}
	access, personal := areas{Preset: ReadOnly}, !managesBots(ctx)
	if choice.FullAccess {
		access.Preset = FullAccess
	}
	// A policy that denies making a bot denies making one here too.
	if personal {
		if _, err := op.As(ctx, createMyBot.Name); err != nil {
			return bot, err
		}
		return m.createMyBot(ctx, createMyBotInput{choice.BotName, access})
	}
	if _, err := op.As(ctx, createBot.Name); err != nil {
		return bot, err
	}
	return m.createBot(ctx, createBotInput{choice.BotName, grant{areas: access}})
}

// checkSubscribed is for an operation on one's own account, which a lapsed firm can otherwise still call.
func checkSubscribed(ctx context.Context) error {
	if core.ActorOf(ctx).Firm.Subscription != core.Active {
		return core.Errorf(core.FirmReadOnly, "The firm's subscription has lapsed, so it cannot add a bot.")
	}
	return nil
}

// lockSelf holds off changes to the caller's membership, and refuses if one has come since they were admitted.
func (m *Module) lockSelf(ctx context.Context) (ports.Member, error) {
	actor := core.ActorOf(ctx)
	member, err := m.Store.LockMember(ctx, actor.ID)
	if err == nil && (member.Disabled || member.Role != actor.Role) {
		err = core.Errorf(core.Conflict, "Your account has just been changed. Try again.")
	}
	return member, err
}
