package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/demo"
)

func demoCommand() *cobra.Command {
	// Only the flags below are declared, so no database, storage or mail setting can reach the demo.
	config := app.Defaults()
	config.Data = app.DemoData
	clock := new(demo.Clock)
	config.Clock = clock.Now
	var addr string
	cmd := &cobra.Command{
		Use: "demo", Short: "Run the server with a sample firm", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := demo.Claim(config.DataDir); err != nil {
				return err
			}
			return serve(cmd.Context(), addr, config, func(ctx context.Context, a *app.App, url string) error {
				access, err := demo.Prepare(ctx, a, clock, config.DataDir)
				if err != nil {
					return err
				}
				folder, err := filepath.Abs(config.DataDir)
				fmt.Printf(demoBanner, url, access.Firm, access.Email, access.Password, access.Key, strings.ReplaceAll(folder, "'", `'\''`))
				return err
			})
		},
	}
	cmd.Flags().StringVar(&addr, "addr", app.DefaultAddr, addrUsage)
	cmd.Flags().StringVar(&config.DataDir, "data", "claimdesk-demo", "folder for the sample data")
	cmd.Flags().StringVar(&config.PublicURL, "public-url", "", "address that clients reach the server at")
	cmd.Flags().IntVar(&config.RateLimit, "rate-limit", config.RateLimit, "calls a minute per bot; 0 for no limit")
	fromEnvironment(cmd, cmd.Flags())
	// These have no variables, which would hold a real server's files.
	cmd.Flags().StringVar(&config.PolicyFile, "policy", "", "file of access rules to try out")
	cmd.Flags().StringVar(&config.Deadlines.RulesDir, "rules", "", "folder of deadline rule packs to try out")
	cmd.Flags().StringVar(&config.Server.LogLevel, "log-level", "warn", "info adds refusals and what plugins print; debug, every request")
	return cmd
}

const demoBanner = `Claimdesk is at %[1]s with a sample firm, %[2]s.

  Sign in   %[3]s
  Password  %[4]s
  Bot key   %[5]s
  MCP       %[1]s/api/mcp

Call it as the bot:

  curl -s "%[1]s/api/v1/claims?limit=3" -H "Authorization: Bearer %[5]s"

To point claimdesk's other commands at it, in another terminal:

  export CLAIMDESK_URL=%[1]s CLAIMDESK_KEY=%[5]s CLAIMDESK_DATA='%[6]s'

`
