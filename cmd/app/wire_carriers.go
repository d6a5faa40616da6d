package app

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/configs"
	"github.com/claimdesk/claimdesk/modules/carriers"
)

// CarriersConfig holds the settings of the carrier directory.
type CarriersConfig struct {
	// File adds to the built-in directory.
	File string
}

func (c *CarriersConfig) flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.File, "carriers", "", "CSV file of insurers to add to the built-in directory")
}

func (w *wiring) wireCarriers(context.Context) error {
	directory := &carriers.Directory{}
	if err := directory.Load(strings.NewReader(configs.Carriers)); err != nil {
		return fmt.Errorf("the built-in carrier directory: %w", err)
	}
	if path := w.config.Carriers.File; path != "" {
		file, err := os.ReadFile(path) //nolint:gosec // the operator chose the file
		if err == nil {
			err = directory.Load(bytes.NewReader(file))
		}
		if err != nil {
			return fmt.Errorf("--carriers %s: %w", path, err)
		}
	}
	module := &carriers.Module{Store: store.Carriers{}, Directory: directory}
	w.carriers = module
	w.register(module)
	return nil
}
