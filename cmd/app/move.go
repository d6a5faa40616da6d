package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/claimdesk/claimdesk/adapters/archive"
	"github.com/claimdesk/claimdesk/adapters/store"
)

// MovedFile closes the SQLite database beside it, whose data is now in PostgreSQL.
const MovedFile = DatabaseFile + ".moved"

const movedAdvice = "give the server's --database-url. To go back to SQLite as it was before the move, as after a rehearsal, stop the server and delete "

// checkNotMoved keeps a command that lacks --database-url from working on the database that was left behind.
func (c *Config) checkNotMoved() error {
	mark := filepath.Join(c.DataDir, MovedFile)
	if _, err := os.Stat(mark); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return fmt.Errorf("the data in %s has moved to PostgreSQL: %s%s", c.DataDir, movedAdvice, mark)
}

// closeSQLite marks the data folder's SQLite database as moved, if it is the one that a restore
// into PostgreSQL takes over from. It returns the mark's path, or "" if it made none.
func (c *Config) closeSQLite(ctx context.Context, backup archive.Manifest) (made string, _ error) {
	database, mark := filepath.Join(c.DataDir, DatabaseFile), filepath.Join(c.DataDir, MovedFile)
	if _, err := os.Stat(database); c.DatabaseURL == "" || errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if _, err := os.Stat(mark); err == nil {
		return "", nil
	}
	err := store.WithSQLiteAlone(ctx, database, func(old store.Contents) error {
		if old.Installation != backup.Installation {
			return nil
		}
		if old.AuditEntries > backup.Rows[store.AuditTable] {
			return errors.New("it has changes that the backup lacks")
		}
		made = mark
		return createOnce(mark, "The data here has moved to PostgreSQL: "+movedAdvice+"this file.\n")
	})
	if err != nil {
		return "", fmt.Errorf("PostgreSQL cannot take over from %s: %w. To move, stop the server and take a new backup. "+
			"To rehearse, give a new --data folder. To give that database up, move its files away", database, err)
	}
	return made, nil
}
