package app

import (
	"context"
	"fmt"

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

func (w *wiring) wireUsage(context.Context) error {
	w.register(&usage.Module{Store: store.Usage{}, Price: w.config.BotPrice})
	return nil
}
