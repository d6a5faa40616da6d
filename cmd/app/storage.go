package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/claimdesk/claimdesk/adapters/blob"
	"github.com/claimdesk/claimdesk/adapters/jobs"
	"github.com/claimdesk/claimdesk/adapters/store"
)

// What the data folder holds.
const (
	DatabaseFile    = "claimdesk.db"
	DocumentsFolder = "documents"
	BackupsFolder   = "backups"
	// PluginCache has this machine's copies of plugins' binaries.
	PluginCache = "cache/plugins"
)

// ErrNoData is what a command gets when its settings, with MustExist, lead to no data.
var ErrNoData = errors.New("there is no Claimdesk data")

func noData(place string) error {
	return fmt.Errorf("%w in %s: give the server's --data or --database-url", ErrNoData, place)
}

// connect opens the database, and nothing more.
func connect(ctx context.Context, config Config) (_ *App, err error) {
	if err := config.complete(); err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(config.DataDir, DatabaseFile)); err != nil && config.MustExist && config.DatabaseURL == "" {
		return nil, noData(config.DataDir)
	}
	a := &App{config: config, closers: []func() error{config.tidier()}}
	defer func() {
		if err != nil {
			err = errors.Join(err, a.Close())
		}
	}()
	if err := os.MkdirAll(config.DataDir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder: %w", err)
	}
	if a.db, err = config.openDatabase(ctx); err != nil {
		return nil, err
	}
	a.closers = append(a.closers, a.db.Close)
	if config.MustExist {
		place := config.DataDir
		if config.DatabaseURL != "" {
			place = "that PostgreSQL database"
		}
		if _, err = store.NewSystem(a.db).FindInstallation(ctx); errors.Is(err, store.ErrNotInstalled) {
			err = noData(place)
		}
	}
	return a, err
}

// Migrate brings a database's tables up to date, and puts nothing in them.
func Migrate(ctx context.Context, config Config) error {
	a, err := connect(ctx, config)
	if err != nil {
		return err
	}
	return errors.Join(a.migrate(ctx), a.Close())
}

// tidier returns what removes the data and documents folders, if they are yet to be made and
// nothing is then put in them. Left there, they would pass for the server's on the next try.
func (c *Config) tidier() func() error {
	var absent []string
	for _, folder := range []string{filepath.Join(c.DataDir, DocumentsFolder), c.DataDir} {
		if _, err := os.Lstat(folder); errors.Is(err, fs.ErrNotExist) {
			absent = append(absent, folder)
		}
	}
	return func() error {
		for _, folder := range absent {
			_ = os.Remove(folder) // which fails unless it is empty
		}
		return nil
	}
}

func (c *Config) openDatabase(ctx context.Context) (*store.DB, error) {
	if c.DatabaseURL != "" {
		return store.OpenPostgres(ctx, c.DatabaseURL)
	}
	db, err := store.OpenSQLite(filepath.Join(c.DataDir, DatabaseFile))
	if err != nil {
		return nil, err
	}
	if err := c.checkNotMoved(); err != nil { // only now, since no move can begin while the database is open
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// checkStoreIsFree refuses a new database beside another's documents. It comes before any
// table or row is made, since those would block the restore that should follow.
func (a *App) checkStoreIsFree(ctx context.Context) error {
	system := store.NewSystem(a.db)
	if _, err := system.FindInstallation(ctx); !errors.Is(err, store.ErrNotInstalled) {
		return err
	}
	blobs, err := a.config.openUnpaired(ctx)
	if err != nil {
		return storeError(err)
	}
	defer blobs.Close()
	if paired, err := blobs.Paired(ctx); !paired {
		return storeError(err)
	}
	// A replica that started at the same time may have set up both since.
	if _, err := system.FindInstallation(ctx); !errors.Is(err, store.ErrNotInstalled) {
		return err
	}
	return storeError(blob.ErrAnotherDatabase)
}

// migrate copies a SQLite database before changing its tables or the job queue's.
func (a *App) migrate(ctx context.Context) error {
	copied := a.config.DatabaseURL != ""
	keepCopy := func(ctx context.Context, version int64) error {
		if copied {
			return nil
		}
		path, err := a.config.backupFolder().KeepCopy(version, func(path string) error { return a.db.CopySQLite(ctx, path) })
		if err != nil {
			return fmt.Errorf("the database was not migrated, since it could not be copied first: %w", err)
		}
		copied = true
		a.config.Log.InfoContext(ctx, "copied the database before migrating it", "copy", path)
		return nil
	}
	return a.db.Migrate(ctx, keepCopy, func(ctx context.Context) error {
		if err := a.openJobs(ctx); err != nil {
			return err
		}
		version, err := a.db.SchemaVersion(ctx)
		if err != nil {
			return err
		}
		outdated, err := a.jobs.queue.Outdated(ctx)
		if outdated {
			err = keepCopy(ctx, version)
		}
		if err != nil {
			return err
		}
		return a.jobs.queue.Migrate(ctx)
	})
}

// jobRunner is the queue and, once every module has given its workers, what works it.
type jobRunner struct {
	*jobs.Runner
	queue *jobs.Queue
}

func (a *App) openJobs(ctx context.Context) (err error) {
	if a.jobs.queue, err = jobs.Open(ctx, a.db.Pool(), a.config.DatabaseURL, a.config.Clock, a.config.Log); err != nil {
		return err
	}
	a.closers = append(a.closers, a.jobs.queue.Close)
	return nil
}

// openBlobs opens the document store, and checks that it is this database's.
func (a *App) openBlobs(ctx context.Context) error {
	hasDocuments, err := store.NewSystem(a.db).HasDocuments(ctx)
	if err != nil {
		return err
	}
	// An admin command that is given the wrong folder must not start a second store, whose files the server would never find.
	hasStore := hasDocuments || a.config.MustExist
	if a.blobs, err = a.config.openBlobs(ctx, a.installation.ID, hasStore); err != nil {
		return err
	}
	a.closers = append(a.closers, a.blobs.Close)
	return nil
}

func (c *Config) openBlobs(ctx context.Context, installation string, hasStore bool) (*blob.Store, error) {
	blobs, err := c.openUnpaired(ctx)
	if err != nil {
		return nil, storeError(err)
	}
	if err := blobs.Pair(ctx, installation, hasStore); err != nil {
		return nil, storeError(errors.Join(err, blobs.Close()))
	}
	return blobs, nil
}

func (c *Config) openUnpaired(ctx context.Context) (*blob.Store, error) {
	if c.Documents.BlobURL != "" {
		return blob.OpenURL(ctx, c.Documents.BlobURL)
	}
	return blob.OpenFolder(filepath.Join(c.DataDir, DocumentsFolder))
}

func storeError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("open the document store: %w", err)
}
