package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/claimdesk/claimdesk/adapters/archive"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/modules/backups"
)

const (
	// nightlyAt is after midnight UTC, and is night in all of the United States.
	nightlyAt = 8 * time.Hour
	// nightlyRetry is the wait after a backup that failed or was interrupted.
	nightlyRetry = time.Hour
)

func (c *Config) backsUpNightly() bool {
	return c.Backups.Keep > 0 && c.Data == RealData && (c.DatabaseURL == "" || c.Backups.Dir != "")
}

func (c *Config) backupFolder() archive.Folder {
	return archive.Folder(cmp.Or(c.Backups.Dir, filepath.Join(c.DataDir, BackupsFolder)))
}

// backUpNightly is no chore: those are for one firm, and have a time limit.
func (a *App) backUpNightly(ctx context.Context) {
	for tick := time.Tick(time.Minute); ; {
		if _, err := a.BackUpIfDue(ctx); err != nil && ctx.Err() == nil {
			a.config.Log.ErrorContext(ctx, "the nightly backup failed, and will be tried again in an hour", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

// BackUpIfDue takes the nightly backup, unless there has been one since it last fell due. So a machine that is off at night catches up.
func (a *App) BackUpIfDue(ctx context.Context) (taken bool, _ error) {
	if !a.config.backsUpNightly() {
		return false, nil
	}
	a.nightly.Lock()
	defer a.nightly.Unlock()
	system, now, folder := store.NewSystem(a.db), a.config.Clock(), a.config.backupFolder()
	if claimed, err := system.ClaimNightly(ctx, now.Add(-nightlyAt).Truncate(24*time.Hour).Add(nightlyAt), now, nightlyRetry); !claimed {
		return false, err
	}
	written, err := func() (_ *archive.Writer, err error) {
		defer func() {
			if cause := recover(); cause != nil { // a failed backup must not take the server with it
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		return a.backUp(ctx, folder.Create)
	}()
	if err != nil {
		return false, errors.Join(err, system.RecordBackupEvent(ctx, backups.Failed, now)) // which records nothing at a shutdown
	}
	if len(written.Damaged) > 0 {
		a.config.Log.ErrorContext(ctx, "some documents are missing or altered in storage, and no backup here has them", "documents", written.Damaged)
	}
	if err := folder.Prune(written, int(a.config.Backups.Keep)); err != nil {
		a.config.Log.ErrorContext(ctx, "old backups could not be deleted", "error", err)
	}
	return true, system.RecordBackupEvent(ctx, backups.Nightly, written.TakenAt)
}
