package app

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/claimdesk/claimdesk/adapters/archive"
	"github.com/claimdesk/claimdesk/adapters/jobs"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/backups"
	"github.com/claimdesk/claimdesk/modules/email"
	"github.com/claimdesk/claimdesk/modules/webhooks"
	"github.com/claimdesk/claimdesk/ports"
)

// Restored is a backup that has been loaded, and what now waits to be released.
type Restored struct {
	BackupSummary
	Held store.Held `json:"held"`
	// MovedMark is the file with which this restore closed the SQLite database that it took over from.
	MovedMark string `json:"moved_mark,omitempty"`
}

// VerifyBackup reads a whole backup, and checks that this build can restore it.
func VerifyBackup(ctx context.Context, path string) (BackupSummary, error) {
	backup, err := archive.Open(path)
	if err != nil {
		return BackupSummary{}, err
	}
	defer backup.Close()
	return summarise(backup.Manifest), verify(ctx, backup)
}

func verify(ctx context.Context, backup *archive.Reader) error {
	if err := store.CheckVersion("backup", backup.Schema); err != nil {
		return err
	}
	return backup.Verify(ctx)
}

// Restore verifies a backup and loads it into an empty database of either kind. The
// rows go in last, in one transaction, so a restore that is interrupted can be run again.
func Restore(ctx context.Context, config Config, path string) (out Restored, err error) {
	backup, err := archive.Open(path)
	if err != nil {
		return out, err
	}
	defer backup.Close()
	if err := verify(ctx, backup); err != nil {
		return out, err
	}
	if err := checkNoStrayLog(config); err != nil {
		return out, err
	}
	a, err := connect(ctx, config)
	if err != nil {
		return out, err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	out.BackupSummary = summarise(backup.Manifest)
	if out.Held, err = a.db.Restore(ctx, store.Restoration{
		Schema: backup.Schema, Rows: backup.Rows, TakenAt: backup.TakenAt, Now: a.config.Clock(),
		Open: func(table string) (io.ReadCloser, error) { return backup.Open(tableFile(table)) },
		Prepare: func(ctx context.Context) (err error) {
			// First, so that however the restore ends, the two databases are never both in use.
			if out.MovedMark, err = a.config.closeSQLite(ctx, backup.Manifest); err != nil {
				return err
			}
			return a.restoreFiles(ctx, backup)
		},
		Also: func(ctx context.Context, tx *sql.Tx) error { return a.requeue(ctx, tx, backup) },
	}); err != nil {
		if out.MovedMark != "" {
			err = errors.Join(err, os.Remove(out.MovedMark))
		}
		return out, err
	}
	// The backup is itself the copy from before these migrations.
	return out, a.db.Migrate(ctx, func(context.Context, int64) error { return nil }, a.jobs.queue.Migrate)
}

// checkNoStrayLog keeps a log whose database was moved away, and may hold its last changes, from being thrown out by SQLite.
func checkNoStrayLog(config Config) error {
	database := filepath.Join(config.DataDir, DatabaseFile)
	_, noDatabase := os.Stat(database)
	if _, noLog := os.Stat(database + "-wal"); config.DatabaseURL == "" && noDatabase != nil && noLog == nil {
		return fmt.Errorf("%s-wal is part of the earlier database: move it away with that, and the -shm file too", database)
	}
	return nil
}

// restoreFiles refuses before it writes: another server's secret or documents stay as they are.
func (a *App) restoreFiles(ctx context.Context, backup *archive.Reader) error {
	text, err := fs.ReadFile(backup, secretFile)
	if err != nil {
		return err
	}
	own, path := strings.TrimSpace(string(text)), filepath.Join(a.config.DataDir, secretFile)
	if present, err := os.ReadFile(path); !errors.Is(err, fs.ErrNotExist) && strings.TrimSpace(string(present)) != own { //nolint:gosec // the operator chose the folder
		return errors.Join(fmt.Errorf("%s is another server's secret, and a restore never overwrites: give a new --data folder", path), err)
	}
	if given := a.config.Secret; given != "" && strings.TrimSpace(given) != own {
		return fmt.Errorf("CLAIMDESK_SECRET is not the backup's secret: unset it, and the restore writes the right one to %s", path)
	}
	blobs, err := a.config.openBlobs(ctx, backup.Installation, false)
	if err != nil {
		return err
	}
	defer blobs.Close()
	if a.config.Secret == "" {
		if err := createOnce(path, string(text)); err != nil {
			return err
		}
	}
	if err := backup.RestoreBlobs(ctx, blobs); err != nil {
		return err
	}
	if err := a.openJobs(ctx); err != nil {
		return err
	}
	return a.jobs.queue.Migrate(ctx)
}

func (a *App) requeue(ctx context.Context, tx *sql.Tx, backup fs.FS) error {
	text, err := fs.ReadFile(backup, jobsFile)
	if err != nil {
		return err
	}
	var saved []jobs.Saved
	if err := json.Unmarshal(text, &saved); err != nil {
		return err
	}
	for _, job := range saved {
		if job.Kind == email.JobName || job.Kind == webhooks.JobName { // a release queues its own, and two could both send
			continue
		}
		if err := a.jobs.queue.Requeue(ctx, tx, job); err != nil {
			return err
		}
	}
	return nil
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
