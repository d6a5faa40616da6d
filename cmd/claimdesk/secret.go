package main

import (
	"github.com/spf13/cobra"

	"github.com/claimdesk/claimdesk/cmd/app"
)

func (a *admin) replaceSecret() *cobra.Command {
	type result struct {
		Replaced bool `json:"replaced"`
	}
	return &cobra.Command{
		Use: "replace-secret", Short: "Make the database accept a new secret, when the old one is lost or leaked",
		Long: "Make the database accept CLAIMDESK_SECRET, or else secret.key in the data folder, which is made if it is missing.\n" +
			"Stop every server first. Records, documents, passwords and bot keys are kept. Signed links stop working, each\n" +
			"webhook needs a new signing secret, plugins' secrets must be entered again, and members with two-step sign-in\n" +
			"need a recovery code.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.config.ReplaceSecret = true
			return run(cmd, a.config, func(*app.App) (result, error) { return result{true}, nil })
		},
	}
}
