package app

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/claimdesk/claimdesk/ports"
)

// CarriersConfig holds settings.
type CarriersConfig struct{}

func (c *CarriersConfig) flags(*pflag.FlagSet) {}

func (w *wiring) wireCarriers(context.Context) error {
	w.carriers = noCarriers{}
	return nil
}

type noCarriers struct{}

func (noCarriers) Use(_ context.Context, name string) (string, error) { return name, nil }
func (noCarriers) Desk(context.Context, string) (ports.ClaimsDesk, error) {
	return ports.ClaimsDesk{}, nil
}
