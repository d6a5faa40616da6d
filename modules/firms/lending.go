package firms

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// CheckKeeper implements ports.Bots.
func (m *Module) CheckKeeper(ctx context.Context, botID string) error {
	if err := core.Require(ctx, core.AreaBots, core.Write); err != nil {
		return err
	}
	_, err := m.Store.Bot(ctx, botID)
	return err
}

// Lend implements ports.Bots.
func (m *Module) Lend(ctx context.Context, choice ports.BotChoice) (string, error) {
	if err := core.Require(ctx, core.AreaBots, core.Write); err != nil {
		return "", err
	}
	if _, err := m.lockSelf(ctx); err != nil {
		return "", err
	}
	if choice.BotID == "" {
		in, err := newBotFor(ctx, choice)
		if err != nil {
			return "", err
		}
		bot, err := m.createBot(ctx, in)
		return bot.ID, err
	}
	if choice.BotName != "" || choice.FullAccess {
		return "", core.Invalidf("bot_id", "cannot be sent with bot_name or full_access, which are for a new bot")
	}
	bot, err := m.Store.Bot(ctx, choice.BotID)
	if err == nil && bot.Disabled {
		err = core.Invalidf("bot_id", "must be a bot that is enabled")
	}
	return bot.ID, err
}

func newBotFor(ctx context.Context, choice ports.BotChoice) (in createBotInput, err error) {
	if choice.BotName == "" {
		return in, core.Invalidf("bot_name", "is required for a new bot")
	}
	if in.Name = choice.BotName; choice.FullAccess {
		in.Preset = FullAccess
	}
	return in, checkSubscribed(ctx)
}

// checkSubscribed is for operations on one's own account, which a lapsed firm can otherwise still call.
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
	if err == nil && member.Version != actor.Version {
		err = core.Errorf(core.Conflict, "Your account has just been changed. Try again.")
	}
	return member, err
}
