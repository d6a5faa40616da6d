package app

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/usage"
)

// priceFlag reads dollars from the command line.
type priceFlag core.Money

func (p *priceFlag) String() string { return core.Money(*p).Decimal() }
func (*priceFlag) Type() string     { return "price" }

func (p *priceFlag) Set(text string) error {
	price, err := core.ParseMoney(text)
	if err == nil && (price < 0 || price > core.MaxMoney) {
		err = fmt.Errorf("must be from 0 to %s", core.MaxMoney)
	}
	*p = priceFlag(price)
	return err
}

// UsageConfig is how bots' use is priced and logged.
type UsageConfig struct {
	// BotPrice is a month of one bot on the statement.
	BotPrice core.Money
	LogDays  int
	// LogBodies keeps the start of each request and reply, and so clients' data.
	LogBodies bool
}

func (c *UsageConfig) flags(flags *pflag.FlagSet) {
	flags.Var((*priceFlag)(&c.BotPrice), "bot-price", "dollars a month per active bot, on the statement in Settings")
	flags.IntVar(&c.LogDays, "request-log-days", 30, "days that bots' calls stay in the request log; 0 keeps no log")
	flags.BoolVar(&c.LogBodies, "request-log-bodies", false, "also log the first 4 KB of each call's input and reply, with secrets removed")
}

func (w *wiring) wireUsage(context.Context) error {
	config := w.config.Usage
	if config.LogDays < 0 {
		return errors.New("--request-log-days cannot be negative; 0 keeps no log")
	}
	log := &usage.Log{Store: store.Usage{}, Runner: w.runner, Days: config.LogDays, Bodies: config.LogBodies, Errors: w.config.Log}
	w.observers, w.chores, w.closers = append(w.observers, log.Observe), append(w.chores, log.Chore()), append(w.closers, log.Close)
	w.register(&usage.Module{Store: store.Usage{}, Log: log, Price: config.BotPrice})
	return nil
}
