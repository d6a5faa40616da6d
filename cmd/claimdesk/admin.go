package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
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

func adminCommand() *cobra.Command {
	a := &admin{config: app.Config{Data: app.AnyData}}
	cmd := &cobra.Command{Use: "admin", Short: "Work on the data directly, also while a server runs"}
	a.config.Flags(cmd.PersistentFlags())
	fromEnvironment(cmd, cmd.PersistentFlags())
	cmd.AddCommand(a.createFirm(), a.listFirms(), a.setSubscription(), a.resetPassword(), a.call())
	cmd.AddCommand(a.replaceSecret())
	cmd.AddCommand(a.importCommand(), a.exportCommand())
	cmd.AddCommand(a.backup(), verifyCommand(), a.restore(), a.release())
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

// mustExist keeps a mistyped folder from becoming a new, empty database.
func (a *admin) mustExist(*cobra.Command, []string) error {
	if _, err := os.Stat(filepath.Join(a.config.DataDir, app.DatabaseFile)); err != nil && a.config.DatabaseURL == "" {
		return fmt.Errorf("there is no Claimdesk data in %s: give the server's --data or --database-url", a.config.DataDir)
	}
	return nil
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
		Use: "list-firms", Short: "List the firms on this server", Args: cobra.NoArgs, PreRunE: a.mustExist,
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
		Use: "set-subscription FIRM_ID active|read_only|inactive", Short: "Set a firm's subscription", Args: cobra.ExactArgs(2), PreRunE: a.mustExist,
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
		Long: "Print a link that lets a locked-out member choose a new password. It works once, within a day.\n" +
			"It starts with --public-url, so give the same one as the server has.",
		Args: cobra.ExactArgs(1), PreRunE: a.mustExist,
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
	var email string
	cmd := &cobra.Command{
		Use: "call --as EMAIL OPERATION [JSON]", Short: `Run any operation as a member; JSON "-" is read from standard input`,
		Args: cobra.RangeArgs(1, 2), PreRunE: a.mustExist,
		RunE: func(cmd *cobra.Command, args []string) error {
			input, err := cli.ReadInput(os.Stdin, args[1:])
			if err != nil {
				return err
			}
			return run(cmd, a.config, func(opened *app.App) (json.RawMessage, error) {
				actor, err := member(cmd.Context(), opened, email)
				if err != nil {
					return nil, err
				}
				result, err := opened.Dispatcher.Call(cmd.Context(), actor, args[0], input, op.Exact)
				return result.Body, err
			})
		},
	}
	cmd.Flags().StringVar(&email, "as", "", "the email address of the member to act as")
	return require(cmd, "as")
}
