package app

import (
	"context"

	"github.com/spf13/pflag"
)

// MailConfig holds settings.
type MailConfig struct{}

func (c *MailConfig) flags(*pflag.FlagSet) {}

func (w *wiring) wireEmail(context.Context) error {
	return nil
}
