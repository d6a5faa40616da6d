package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/modules/backups"
)

func (a *admin) backup() *cobra.Command {
	return &cobra.Command{
		Use: "backup FILE", Short: "Write the data, documents and secret to a new file", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			summary, err := app.Backup(cmd.Context(), a.config, args[0])
			if err == nil {
				err = printResult(summary)
			}
			return cmp.Or(err, writtenDespite("backup", summary.DamagedDocuments))
		},
	}
}

// writtenDespite fails a command whose file lacks documents, since a script reads only the exit status.
func writtenDespite(what string, damaged []string) error {
	if len(damaged) == 0 {
		return nil
	}
	return fmt.Errorf("the %s was written, but %d of the documents are missing or altered in the server's storage", what, len(damaged))
}

func verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "verify FILE", Short: "Check every byte of a backup, and change nothing", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			summary, err := app.VerifyBackup(cmd.Context(), args[0])
			if err == nil {
				err = printResult(summary)
			}
			if err == nil && len(summary.DamagedDocuments) > 0 {
				err = errors.New("the backup can be restored, but " + damage(summary))
			}
			return err
		},
	}
}

func damage(summary app.BackupSummary) string {
	return fmt.Sprintf("%d of the documents were missing or altered when it was taken: see damaged_documents", len(summary.DamagedDocuments))
}

func (a *admin) restore() *cobra.Command {
	return &cobra.Command{
		Use: "restore FILE", Short: "Load a backup into a new data folder or an empty PostgreSQL database", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			a.config.MustExist = false
			restored, err := app.Restore(cmd.Context(), a.config, args[0])
			if err != nil {
				return err
			}
			if restored.Held != (store.Held{}) {
				fmt.Fprintln(os.Stderr, "Email and webhooks that were waiting are held. Release them under Settings, Backups, or with claimdesk admin release.")
			}
			if restored.MovedMark != "" {
				fmt.Fprintf(os.Stderr, "The SQLite database in this folder is kept, but closed: give the server and every command --database-url from now on. "+
					"If this was a rehearsal, delete %s.\n", restored.MovedMark)
			}
			if a.config.DatabaseURL != "" {
				fmt.Fprintln(os.Stderr, "On PostgreSQL, nightly backups are off unless the server is given --backup-dir.")
			}
			if len(restored.DamagedDocuments) > 0 {
				fmt.Fprintf(os.Stderr, "The backup was restored, but %s. An earlier backup may have them whole.\n", damage(restored.BackupSummary))
			}
			return printResult(restored)
		},
	}
}

func (a *admin) release() *cobra.Command {
	var in backups.ReleaseInput
	var firmID string
	cmd := &cobra.Command{
		Use: "release", Short: "Send the email and webhooks that a restore has held back", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return run(cmd, a.config, func(opened *app.App) (store.Held, error) { return opened.ReleaseHeld(cmd.Context(), firmID, in) })
		},
	}
	cmd.Flags().BoolVar(&in.Discard, "discard", false, "mark them as not sent instead")
	cmd.Flags().StringVar((*string)(&in.Only), "only", "", "emails or webhook_deliveries")
	cmd.Flags().StringVar(&firmID, "firm", "", "the id of one firm, in place of all")
	return cmd
}
