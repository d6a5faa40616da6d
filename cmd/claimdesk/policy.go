package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/claimdesk/claimdesk/cmd/app"
)

func policyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "policy", Short: "Try out and question the access policy"}
	a := newAdmin(cmd)
	cmd.AddCommand(a.checkPolicy(), a.explainPolicy())
	return cmd
}

func (a *admin) checkPolicy() *cobra.Command {
	return &cobra.Command{
		Use: "check FILE", Short: "Validate a policy file, and show whose access it would change", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			check := func(config app.Config) error {
				config.PolicyFile = "" // compare with what the server has accepted, even if this is its file
				return run(cmd, config, func(opened *app.App) (app.PolicyCheck, error) {
					return opened.CheckPolicy(cmd.Context(), args[0], config.MustExist)
				})
			}
			if err = check(a.config); !errors.Is(err, app.ErrNoData) {
				return err
			}
			fmt.Fprintf(os.Stderr, "claimdesk: the file's ids and plugins' tools go unchecked, since %v\n", err)
			blank := app.Defaults()
			if blank.DataDir, err = os.MkdirTemp("", "claimdesk-policy-"); err != nil {
				return err
			}
			defer os.RemoveAll(blank.DataDir)
			return check(blank)
		},
	}
}

func (a *admin) explainPolicy() *cobra.Command {
	var caller string
	cmd := &cobra.Command{
		Use: "explain --as EMAIL|BOT_ID OPERATION", Short: "Say which line decides whether a caller may call an operation",
		Long: "Say which line decides whether a caller may call an operation, under the server's policy or the one given with --policy.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd, a.config, func(opened *app.App) (app.PolicyExplanation, error) {
				return opened.ExplainPolicy(cmd.Context(), caller, args[0])
			})
		},
	}
	cmd.Flags().StringVar(&caller, "as", "", "a member's email address, or the id of a bot or member")
	return require(cmd, "as")
}
