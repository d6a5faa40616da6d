package app

import (
	"context"

	"github.com/spf13/pflag"
)

// DeadlinesConfig holds settings.
type DeadlinesConfig struct{}

func (c *DeadlinesConfig) flags(*pflag.FlagSet) {}

func (w *wiring) wireDates(context.Context) error {
	return nil
}
