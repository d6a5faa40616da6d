// Command claimdesk is the Claimdesk server and its administration.
package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/claimdesk/claimdesk/adapters/cli"
	"github.com/claimdesk/claimdesk/adapters/mcp"
	"github.com/claimdesk/claimdesk/adapters/rest"
	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/core"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, nil)))

	root := &cobra.Command{
		Use: "claimdesk", Short: "Claims software for public adjusting firms and their AI agents", Version: app.Version(),
		Long: "Claims software for public adjusting firms and their AI agents.\n\n" +
			"With CLAIMDESK_URL and CLAIMDESK_KEY set, each operation of that server is a command too:\n" +
			"  claimdesk list_endpoints\n  claimdesk search_claims --help",
		SilenceUsage: true, SilenceErrors: true,
	}
	root.AddCommand(serveCommand(), demoCommand(), adminCommand(), pluginCommand(), policyCommand(), doctorCommand(), versionCommand())
	remote := cli.Client{
		URL: cmp.Or(os.Getenv("CLAIMDESK_URL"), "http://"+app.DefaultAddr), Key: strings.TrimSpace(os.Getenv("CLAIMDESK_KEY")),
		NewRequest: rest.NewRequest, MCPPath: mcp.Path,
	}
	err := remote.Attach(ctx, root, os.Args[1:])
	if err == nil {
		explainMisuse(root)
		err = root.ExecuteContext(ctx)
	}
	if err != nil {
		if refusal := core.AsError(err); refusal.Code != core.Internal {
			err = fmt.Errorf("%s: %w", refusal.Code, err)
		}
		fmt.Fprintln(os.Stderr, "claimdesk:", err)
		os.Exit(1)
	}
}

// fromEnvironment lets each of the flags so far declared be set as a CLAIMDESK_ variable. A flag wins.
func fromEnvironment(cmd *cobra.Command, flags *pflag.FlagSet) {
	variables := map[*pflag.Flag]string{}
	flags.VisitAll(func(flag *pflag.Flag) {
		variables[flag] = "CLAIMDESK_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		flag.Usage += " [$" + variables[flag] + "]"
	})
	cmd.PersistentPreRunE = func(*cobra.Command, []string) error {
		for flag, variable := range variables {
			if value := os.Getenv(variable); value != "" && !flag.Changed {
				if err := flag.Value.Set(value); err != nil {
					return fmt.Errorf("%s must be a valid %s: %w", variable, flag.Value.Type(), err)
				}
			}
		}
		return nil
	}
}
