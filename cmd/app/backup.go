package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/claimdesk/claimdesk/adapters/archive"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/modules/backups"
)

// A backup's files, besides the secret.
const jobsFile = "jobs.json"

func tableFile(table string) string { return "tables/" + table + ".jsonl" }

// BackupSummary describes a backup.
type BackupSummary struct {
	TakenAt time.Time `json:"taken_at"`
	Format  int       `json:"format"`
	Schema  int64     `json:"schema"`
	Build   string    `json:"build"`
	Firms   int64     `json:"firms"`
	Claims  int64     `json:"claims"`
	// Documents counts deleted ones too.
	Documents int64 `json:"documents"`
	// DamagedDocuments were missing or altered on the server, as FIRM/CLAIM/DOCUMENT ids.
	DamagedDocuments []string `json:"damaged_documents,omitempty"`
}

func summarise(m archive.Manifest) BackupSummary {
	return BackupSummary{
		TakenAt: m.TakenAt, Format: m.Format, Schema: m.Schema, Build: m.Build,
		Firms: m.Rows["firms"], Claims: m.Rows["claims"], Documents: m.Rows["documents"], DamagedDocuments: m.Damaged,
	}
}

// Backup writes the data, documents and secret to a new file, also while a server runs.
// Unlike Open it migrates nothing, so a new build can back up before it is first started.
func Backup(ctx context.Context, config Config, path string) (_ BackupSummary, err error) {
	config.Data, config.MustExist = AnyData, true
	a, err := connect(ctx, config)
	if err != nil {
		return BackupSummary{}, err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	system := store.NewSystem(a.db)
	if a.installation, err = system.FindInstallation(ctx); err != nil {
		return BackupSummary{}, err
	}
	if a.secret, err = config.agreedSecret(ctx, system); err != nil {
		return BackupSummary{}, err
	}
	if err := a.openJobs(ctx); err != nil {
		return BackupSummary{}, err
	}
	if err := a.openBlobs(ctx); err != nil {
		return BackupSummary{}, err
	}
	written, err := a.backUp(ctx, func(m archive.Manifest) (*archive.Writer, error) { return archive.Create(path, m) })
	if err != nil {
		return BackupSummary{}, err
	}
	return summarise(written.Manifest), system.RecordBackupEvent(ctx, backups.ByHand, written.TakenAt)
}

func (a *App) backUp(ctx context.Context, create func(archive.Manifest) (*archive.Writer, error)) (*archive.Writer, error) {
	w, err := create(archive.Manifest{Build: Version(), Installation: a.installation.ID, TakenAt: a.config.Clock().UTC().Truncate(time.Microsecond)})
	if err != nil {
		return nil, err
	}
	defer w.Discard()
	if err := w.Add(ctx, secretFile, func(out io.Writer) error { _, err := fmt.Fprintln(out, a.secret); return err }); err != nil {
		return nil, err
	}
	var documents map[string]string
	if err := a.db.Snapshot(ctx, func(s *store.Snapshot) (err error) {
		documents, err = a.addSnapshot(ctx, w, s)
		return err
	}); err != nil {
		return nil, err
	}
	// Bytes are stored before their row commits and never change, so all that the snapshot names are there by now.
	if err := w.AddBlobs(ctx, a.blobs, documents); err != nil {
		return nil, err
	}
	return w, w.Finish(ctx)
}

func (a *App) addSnapshot(ctx context.Context, w *archive.Writer, s *store.Snapshot) (documents map[string]string, err error) {
	w.Schema = s.Schema
	if err := s.Dump(ctx, func(table string, write func(io.Writer) (int64, error)) error {
		return w.Add(ctx, tableFile(table), func(out io.Writer) (err error) {
			w.Rows[table], err = write(out)
			return err
		})
	}); err != nil {
		return nil, err
	}
	unfinished, err := a.jobs.queue.Unfinished(ctx, s.Tx)
	if err != nil {
		return nil, err
	}
	if err := w.Add(ctx, jobsFile, func(out io.Writer) error { return json.NewEncoder(out).Encode(unfinished) }); err != nil {
		return nil, err
	}
	return s.DocumentHashes(ctx)
}
