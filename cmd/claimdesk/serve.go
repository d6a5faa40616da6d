package main

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/cmd/app"
)

const addrUsage = "address to listen on"

func serveCommand() *cobra.Command {
	var config app.Config
	var addr string
	cmd := &cobra.Command{
		Use: "serve", Short: "Run the server", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if addr == "" {
				if addr = app.DefaultAddr; config.Server.Domain != "" {
					addr = ":443"
				}
			}
			return serve(cmd.Context(), addr, config, func(ctx context.Context, a *app.App, url string) error {
				fmt.Printf("Claimdesk is at %s\n", url)
				link, err := a.Accounts.FirstRunLink(ctx)
				if link != "" {
					fmt.Printf("It has no firm yet. Open this link to make yours; it works once, for whoever has it:\n\n  %s\n\n", link)
				}
				return err
			})
		},
	}
	cmd.Flags().StringVar(&addr, "addr", "", addrUsage+" (default "+app.DefaultAddr+", or :443 with --domain)")
	config.Flags(cmd.Flags())
	fromEnvironment(cmd, cmd.Flags())
	return cmd
}

// serve opens the app, lets ready finish setting it up and announce it, and serves until the context ends.
func serve(ctx context.Context, addr string, config app.Config, ready func(ctx context.Context, a *app.App, url string) error) (err error) {
	tuneCollector()
	if config.DatabaseURL == "" {
		store.ReserveSQLiteMemory()
	}
	defer func() {
		if ctx.Err() != nil && errors.Is(err, context.Canceled) { // told to stop while starting, which is no failure
			err = nil
		}
	}()
	listener, err := app.Listen(ctx, "addr", addr)
	if err != nil {
		return err
	}
	defer listener.Close()
	if config.PublicURL == "" && config.Server.Domain == "" {
		bound := netip.MustParseAddrPort(listener.Addr().String())
		if config.PublicURL = "http://" + bound.String(); bound.Addr().IsUnspecified() {
			config.PublicURL = fmt.Sprintf("http://localhost:%d", bound.Port())
		}
	}
	a, err := app.Open(ctx, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	if err := ready(ctx, a, a.PublicURL()); err != nil {
		return err
	}
	return a.Serve(ctx, listener)
}

// tuneCollector trades a little memory for time: the live heap is only a few
// megabytes, so at Go's default the collector would run many times a second.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(300)
	}
}
