package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/claimdesk/claimdesk/cmd/app"
)

func doctorCommand() *cobra.Command {
	var config app.Config
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check the database, the secret, storage, mail and the public address",
		Long: "Check the database, the secret, storage, mail and the public address. Give it the server's settings.\n" +
			"It changes no record and sends no mail.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (failed error) {
			for finding := range app.Doctor(cmd.Context(), config) {
				fmt.Printf("%-4s  %-14s  %s\n", finding.Verdict, finding.Check, finding.Detail)
				if finding.Verdict == app.Failing {
					failed = errors.New("some checks failed")
				}
			}
			return failed
		},
	}
	config.Flags(cmd.Flags())
	fromEnvironment(cmd, cmd.Flags())
	return cmd
}
