package usage

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Bot is a line of the statement.
type Bot struct {
	core.Ref
	// Disabled is how the bot stands now, whatever the month.
	Disabled bool `json:"disabled"`
}

// Switch is a bot being disabled or enabled.
type Switch struct {
	BotID    string
	At       time.Time
	Disabled bool
}

var getStatement = op.Spec{
	Name: "get_bot_statement", Title: "Show the monthly statement for bots",
	Description: "The bots that were enabled at any time in a month, at the price that the server's operator now sets. Nothing is charged.",
	Kind:        op.Read, Areas: op.In(core.AreaBots), Snapshot: true,
}

type statementInput struct {
	Month *core.Date `json:"month" is:"past" doc:"Any day of the month. This month, unless given."`
}

// Statement is one month in the firm's time zone.
type Statement struct {
	// Month is its first day.
	Month core.Date  `json:"month"`
	Bots  []Bot      `json:"bots"`
	Price core.Money `json:"price"`
	Total core.Money `json:"total"`
}

func (m *Module) getStatement(ctx context.Context, in statementInput) (Statement, error) {
	day := core.Today(ctx)
	if in.Month != nil {
		day = *in.Month
	}
	year, month, _ := day.Date()
	out := Statement{Month: core.NewDate(year, month, 1), Bots: []Bot{}, Price: m.Price}
	start, end := out.Month.Start(core.Zone(ctx)), out.Month.AddMonths(1).Start(core.Zone(ctx))

	bots, err := m.Store.BotsMadeBefore(ctx, end)
	if err != nil {
		return out, err
	}
	switches, err := m.Store.SwitchesSince(ctx, start)
	for _, bot := range bots {
		if wasActive(bot, switches, end) {
			out.Bots, out.Total = append(out.Bots, bot), out.Total+m.Price
		}
	}
	return out, err
}

// wasActive needs only the bot's first switch since the month began. One within the month
// has the bot enabled on one side of it, and a later one tells how it stood throughout.
func wasActive(bot Bot, switches []Switch, end time.Time) bool {
	for _, s := range switches {
		if s.BotID == bot.ID {
			return s.At.Before(end) || s.Disabled
		}
	}
	return !bot.Disabled
}
