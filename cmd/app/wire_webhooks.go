package app

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/adapters/webhook"
	"github.com/claimdesk/claimdesk/modules/webhooks"
)

// WebhooksConfig widens where webhooks may go, for receivers on the operator's own network.
type WebhooksConfig struct {
	// Allow holds CIDRs that are allowed besides public addresses.
	Allow []string
	// CAFile holds PEM certificates that are trusted besides the system's.
	CAFile string
}

func (c *WebhooksConfig) flags(flags *pflag.FlagSet) {
	flags.StringSliceVar(&c.Allow, "webhook-allow", nil, "private ranges that webhooks may reach, as comma-separated CIDRs")
	flags.StringVar(&c.CAFile, "webhook-ca-file", "", "PEM file of further certificate authorities to trust for webhook receivers")
}

func (w *wiring) wireWebhooks(context.Context) error {
	sender, err := webhook.New(w.config.Webhooks.Allow, w.config.Webhooks.CAFile)
	if err != nil {
		return err
	}
	module := &webhooks.Module{Store: store.Webhooks{}, Sender: sender, Vault: w.secret.vault("webhook secrets"), Jobs: w.queue, Runner: w.runner}
	w.events, w.heldEvents = module, module
	w.register(module)
	w.workers = append(w.workers, module.Worker())
	w.chores = append(w.chores, module.Chore())
	w.closers = append(w.closers, sender.Close)
	return nil
}
