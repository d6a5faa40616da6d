package app

import (
	"context"

	"github.com/spf13/pflag"
)

// DocumentsConfig holds settings.
type DocumentsConfig struct{}

func (c *DocumentsConfig) flags(*pflag.FlagSet) {}

func (w *wiring) wireDocuments(context.Context) error {
	return nil
}
