package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/claimdesk/claimdesk/adapters/cli"
	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/accounts"
	"github.com/claimdesk/claimdesk/modules/firms"
)

// admin holds the commands that work on the data directly, whether or not a server is running.
type admin struct{ config app.Config }

// dataFlags are the settings that change what such a command does. It takes the server's others too, unlisted.
var dataFlags = []string{"data", "database-url", "secret", "blob-url", "backup-dir", "public-url", "policy", "rules", "carriers", "webhook-allow"}

// newAdmin gives a command, and those under it, the server's settings.
func newAdmin(cmd *cobra.Command) *admin {
	a := &admin{config: app.Config{Data: app.AnyData, MustExist: true}}
	flags := cmd.PersistentFlags()
	a.config.Flags(flags)
	flags.VisitAll(func(flag *pflag.Flag) { flag.Hidden = !slices.Contains(dataFlags, flag.Name) })
	fromEnvironment(cmd, flags)
	return a
}

func adminCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "admin", Short: "Work on the data directly, also while a server runs"}
	a := newAdmin(cmd)
	cmd.AddCommand(
		a.createFirm(), a.listFirms(), a.setSubscription(), a.resetPassword(), a.replaceSecret(),
		a.call(), a.importCommand(), a.exportCommand(), a.backup(), verifyCommand(), a.restore(), a.release(),
	)
	return cmd
}

// run opens the app for one piece of work and prints its result.
func run[Result any](cmd *cobra.Command, config app.Config, work func(*app.App) (Result, error)) (err error) {
	opened, err := app.Open(cmd.Context(), config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, opened.Close()) }()
	result, err := work(opened)
	if err != nil {
		return err
	}
	return printResult(result)
}

func printResult[Result any](result Result) error {
	out := json.NewEncoder(os.Stdout)
	out.SetEscapeHTML(false)
	if term.IsTerminal(int(os.Stdout.Fd())) {
		out.SetIndent("", "  ")
	}
	return out.Encode(result)
}

// runAs is run for a command that acts as the member whom asMember's flag names.
func runAs[Result any](cmd *cobra.Command, config app.Config, work func(*app.App, *core.Actor) (Result, error)) error {
	return run(cmd, config, func(opened *app.App) (none Result, _ error) {
		actor, err := opened.Actors.ByEmail(cmd.Context(), cmd.Flag("as").Value.String())
		if err != nil {
			return none, err
		}
		actor.Via = core.ViaCLI
		return work(opened, actor)
	})
}

func asMember(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().String("as", "", "the email address of the member to act as")
	return require(cmd, "as")
}

func require(cmd *cobra.Command, flags ...string) *cobra.Command {
	for _, flag := range flags {
		cobra.CheckErr(cmd.MarkFlagRequired(flag))
	}
	return cmd
}

func (a *admin) createFirm() *cobra.Command {
	var firm firms.NewFirm
	cmd := &cobra.Command{
		Use: "create-firm", Short: "Add a firm and its owner, whose password is read from standard input", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if firm.Password, err = readPassword(); err != nil {
				return err
			}
			a.config.MustExist = false
			return run(cmd, a.config, func(opened *app.App) (firms.Founded, error) { return opened.Firms.Found(cmd.Context(), firm) })
		},
	}
	cmd.Flags().StringVar(&firm.Name, "name", "", "the firm's name")
	cmd.Flags().StringVar(&firm.OwnerEmail, "owner-email", "", "the owner's email address")
	cmd.Flags().StringVar(&firm.OwnerName, "owner-name", "", "the owner's name")
	cmd.Flags().StringVar(&firm.Timezone, "timezone", "America/New_York", "the firm's IANA time zone")
	return require(cmd, "name", "owner-email")
}

func readPassword() (password string, err error) {
	if stdin := int(os.Stdin.Fd()); term.IsTerminal(stdin) {
		fmt.Fprint(os.Stderr, "Password: ")
		var typed []byte
		typed, err = term.ReadPassword(stdin)
		fmt.Fprintln(os.Stderr)
		password = string(typed)
	} else if password, err = bufio.NewReader(os.Stdin).ReadString('\n'); errors.Is(err, io.EOF) {
		err = nil
	}
	if password = strings.TrimRight(password, "\r\n"); strings.TrimSpace(password) == "" && err == nil {
		err = errors.New("no password: type it, or pipe it to standard input")
	}
	return password, err
}

type firmRow struct {
	core.Ref
	Subscription core.Subscription `json:"subscription"`
}

func (a *admin) listFirms() *cobra.Command {
	return &cobra.Command{
		Use: "list-firms", Short: "List the firms on this server", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return run(cmd, a.config, func(opened *app.App) (page core.Page[firmRow], err error) {
				ids, err := opened.Actors.FirmIDs(cmd.Context())
				page = core.Whole[firmRow](nil)
				for _, id := range ids {
					actor, err := opened.Actors.System(cmd.Context(), id)
					if err != nil {
						return page, err
					}
					page.Data = append(page.Data, firmRow{core.Ref{ID: id, Name: actor.Firm.Name}, actor.Firm.Subscription})
				}
				return page, err
			})
		},
	}
}

func (a *admin) setSubscription() *cobra.Command {
	return &cobra.Command{
		Use: "set-subscription FIRM_ID active|read_only|inactive", Short: "Set a firm's subscription", Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd, a.config, func(opened *app.App) (firms.Firm, error) {
				return opened.Firms.SetSubscription(cmd.Context(), firms.Subscribe{FirmID: args[0], State: core.Subscription(args[1])})
			})
		},
	}
}

func (a *admin) resetPassword() *cobra.Command {
	var clearTwoStep bool
	cmd := &cobra.Command{
		Use: "reset-password EMAIL", Short: "Print a link that lets a locked-out member choose a new password",
		Long: "Print a link that lets a locked-out member choose a new password. It works once, within a day.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd, a.config, func(opened *app.App) (accounts.Issued, error) {
				return opened.Accounts.ResetAsOperator(cmd.Context(), args[0], clearTwoStep)
			})
		},
	}
	cmd.Flags().BoolVar(&clearTwoStep, "clear-two-step", false, "using the link also turns two-step sign-in off")
	return cmd
}

func (a *admin) call() *cobra.Command {
	return asMember(&cobra.Command{
		Use: "call --as EMAIL OPERATION [JSON]", Short: `Run any operation as a member; JSON "-" is read from standard input`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			input, err := cli.ReadInput(os.Stdin, args[1:])
			if err != nil {
				return err
			}
			return runAs(cmd, a.config, func(opened *app.App, actor *core.Actor) (json.RawMessage, error) {
				result, err := opened.Dispatcher.Call(cmd.Context(), actor, args[0], input, op.Exact)
				return result.Body, err
			})
		},
	})
}
