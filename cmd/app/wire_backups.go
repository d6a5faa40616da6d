package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/spf13/pflag"

	"github.com/claimdesk/claimdesk/adapters/archive"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/backups"
	"github.com/claimdesk/claimdesk/ports"
)

const (
	// BackupsFolder is where, in the data folder, backups are kept by default.
	BackupsFolder = "backups"
	// nightlyAt is after midnight UTC, and is night in all of the United States.
	nightlyAt = 8 * time.Hour
	// nightlyRetry is the wait after a backup that failed or was interrupted.
	nightlyRetry = time.Hour
)

// BackupsConfig is where nightly backups go, and how many stay.
type BackupsConfig struct {
	Dir  string
	Keep uint16
}

func (c *BackupsConfig) flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.Dir, "backup-dir", "", "folder for nightly backups, in place of the data folder; with PostgreSQL, setting it turns them on")
	flags.Uint16Var(&c.Keep, "backup-keep", 7, "nightly backups to keep; 0 takes none")
}

func (c *Config) backsUpNightly() bool {
	return c.Backups.Keep > 0 && c.Data == RealData && (c.DatabaseURL == "" || c.Backups.Dir != "")
}

func (c *Config) backupFolder() archive.Folder {
	return archive.Folder(cmp.Or(c.Backups.Dir, filepath.Join(c.DataDir, BackupsFolder)))
}

func (w *wiring) wireBackups(context.Context) error {
	w.register(&backups.Module{Store: store.Backups{}, Mail: w.heldMail, Events: w.heldEvents, Nightly: w.config.backsUpNightly() || w.lastServed.Nightly})
	return nil
}

// migrate copies a SQLite database before changing its tables or the job queue's.
func (w *wiring) migrate(ctx context.Context) error {
	copied := w.config.DatabaseURL != ""
	keepCopy := func(ctx context.Context, version int64) error {
		if copied {
			return nil
		}
		path, err := w.config.backupFolder().KeepCopy(version, func(path string) error { return w.db.CopySQLite(ctx, path) })
		if err != nil {
			return fmt.Errorf("the database was not migrated, since it could not be copied first: %w", err)
		}
		copied = true
		w.config.Log.InfoContext(ctx, "copied the database before migrating it", "copy", path)
		return nil
	}
	return w.db.Migrate(ctx, keepCopy, func(ctx context.Context) error {
		if err := w.openJobs(ctx); err != nil {
			return err
		}
		version, err := w.db.SchemaVersion(ctx)
		if err != nil {
			return err
		}
		outdated, err := w.jobs.queue.Outdated(ctx)
		if outdated {
			err = keepCopy(ctx, version)
		}
		if err != nil {
			return err
		}
		return w.jobs.queue.Migrate(ctx)
	})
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

// ReleaseHeld is the operator's release_held_messages, for one firm or, with "", all.
func (a *App) ReleaseHeld(ctx context.Context, firmID string, in backups.ReleaseInput) (total store.Held, err error) {
	firmIDs := []string{firmID}
	if firmID == "" {
		if firmIDs, err = a.Actors.FirmIDs(ctx); err != nil {
			return total, err
		}
	}
	for _, id := range firmIDs {
		release, err := a.releaseFor(ctx, id, in)
		if err != nil {
			return total, err
		}
		total.Emails, total.WebhookDeliveries = total.Emails+int64(release.Emails), total.WebhookDeliveries+int64(release.WebhookDeliveries)
	}
	return total, nil
}

func (a *App) releaseFor(ctx context.Context, firmID string, in backups.ReleaseInput) (release backups.Release, err error) {
	var system *core.Actor
	if system, err = a.Actors.System(ctx, firmID); err != nil {
		return release, err
	}
	args, err := op.ArgsOf(in)
	if err != nil {
		return release, err
	}
	result, err := a.Dispatcher.Call(ctx, ports.Operator(system.Firm), backups.ReleaseHeld.Name, args, op.Exact)
	if err == nil {
		err = json.Unmarshal(result.Body, &release)
	}
	return release, err
}
