package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/claimdesk/claimdesk/cmd/app"
)

func policyCommand() *cobra.Command {
	a := &admin{config: app.Config{Data: app.AnyData}}
	cmd := &cobra.Command{Use: "policy", Short: "Try out and question the access policy"}
	a.config.Flags(cmd.PersistentFlags())
	fromEnvironment(cmd, cmd.PersistentFlags())
	cmd.AddCommand(a.checkPolicy(), a.explainPolicy())
	return cmd
}

func (a *admin) checkPolicy() *cobra.Command {
	return &cobra.Command{
		Use: "check FILE", Short: "Validate a policy file, and show whose access it would change", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			config, noData := a.config, a.mustExist(cmd, args)
			config.PolicyFile = "" // compare with what the server has accepted, even if this is its file
			if noData != nil {
				fmt.Fprintf(os.Stderr, "claimdesk: the file's ids and plugins' tools go unchecked, since %v\n", noData)
				config = app.Defaults()
				if config.DataDir, err = os.MkdirTemp("", "claimdesk-policy-"); err != nil {
					return err
				}
				defer os.RemoveAll(config.DataDir)
			}
			return run(cmd, config, func(opened *app.App) (app.PolicyCheck, error) {
				return opened.CheckPolicy(cmd.Context(), args[0], noData == nil)
			})
		},
	}
}

func (a *admin) explainPolicy() *cobra.Command {
	var caller string
	cmd := &cobra.Command{
		Use: "explain --as EMAIL|BOT_ID OPERATION", Short: "Say which line decides whether a caller may call an operation",
		Long: "Say which line decides whether a caller may call an operation, under the server's policy or the one given with --policy.",
		Args: cobra.ExactArgs(1), PreRunE: a.mustExist,
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd, a.config, func(opened *app.App) (app.PolicyExplanation, error) {
				return opened.ExplainPolicy(cmd.Context(), caller, args[0])
			})
		},
	}
	cmd.Flags().StringVar(&caller, "as", "", "a member's email address, or the id of a bot or member")
	return require(cmd, "as")
}
