package app

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/claimdesk/claimdesk/ports"
)

// WebhooksConfig holds settings.
type WebhooksConfig struct{}

func (c *WebhooksConfig) flags(*pflag.FlagSet) {}

func (w *wiring) wireWebhooks(context.Context) error {
	w.events = noEvents{}
	return nil
}

type noEvents struct{}

func (noEvents) Publish(context.Context, ports.Event, any) error { return nil }
