package app

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"

	"github.com/claimdesk/claimdesk/adapters/pluginhost"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/modules/firmplugins"
)

// PluginCache is where, in the data folder, this machine keeps its copies of plugins' binaries.
const PluginCache = "cache/plugins"

// PluginsConfig says how plugins' processes are run.
type PluginsConfig struct {
	// Idle is how long a process is kept after its last call.
	Idle time.Duration
}

func (c *PluginsConfig) flags(flags *pflag.FlagSet) {
	flags.DurationVar(&c.Idle, "plugin-idle", 5*time.Minute, "how long a plugin's process is kept after its last call")
}

func (w *wiring) wirePlugins(context.Context) error {
	if w.config.Plugins.Idle < 0 {
		return errors.New("--plugin-idle cannot be negative")
	}
	folder, err := filepath.Abs(filepath.Join(w.config.DataDir, PluginCache)) // a plugin runs in a folder of its own
	if err != nil {
		return err
	}
	shelf := store.NewSystem(w.db)
	host := pluginhost.New(folder, shelf, w.config.Plugins.Idle, w.config.Log)
	w.closers = append(w.closers, host.Close)
	w.Plugins = &firmplugins.Module{
		Store: store.Plugins{}, Shelf: shelf, Host: host, Vault: w.secret.vault("plugin secrets"), Actors: w.Actors, Runner: w.runner, Log: w.config.Log,
	}
	w.overlay = w.Plugins.Overlay()
	w.register(w.Plugins)
	return nil
}
