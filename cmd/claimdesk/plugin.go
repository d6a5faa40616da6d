package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/firmplugins"
)

func pluginCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "plugin", Short: "Write, install and remove plugins"}
	cmd.AddCommand(newPluginCommand(),
		onPlugins("install PATH", "Install or upgrade a plugin's binary, for firms' owners to enable", 1,
			func(cmd *cobra.Command, plugins *firmplugins.Module, args []string) (firmplugins.Listing, error) {
				binary, err := readBinary(args[0])
				if err != nil {
					return firmplugins.Listing{}, err
				}
				return plugins.Install(cmd.Context(), binary)
			}),
		onPlugins("list", "List the installed plugins, and the firms that use each", 0,
			func(cmd *cobra.Command, plugins *firmplugins.Module, _ []string) (core.Page[firmplugins.Listing], error) {
				return plugins.Listings(cmd.Context())
			}),
		onPlugins("remove NAME", "Remove a plugin, with every firm's options and secrets for it", 1,
			func(cmd *cobra.Command, plugins *firmplugins.Module, args []string) (firmplugins.Listing, error) {
				return plugins.Remove(cmd.Context(), args[0])
			}),
	)
	return cmd
}

// onPlugins makes a command that works on the data directly, as the admin commands do.
func onPlugins[Result any](use, short string, arity int, work func(*cobra.Command, *firmplugins.Module, []string) (Result, error)) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(arity)}
	a := newAdmin(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		a.config.PolicyFile = "" // it may be refused for want of the very plugin that is being installed
		return run(cmd, a.config, func(opened *app.App) (Result, error) { return work(cmd, opened.Plugins, args) })
	}
	return cmd
}

// readBinary reads just past the limit, which Install then refuses.
func readBinary(path string) ([]byte, error) {
	file, err := os.Open(path) //nolint:gosec // the operator chose it
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder: run go build in it, and install the program that it makes", path)
	}
	return io.ReadAll(io.LimitReader(file, firmplugins.MaxBinaryBytes+1))
}
