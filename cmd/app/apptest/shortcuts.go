package apptest

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/claimdesk/claimdesk/adapters/reader"
	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/pgtemp"
)

// Most of a boot is work whose result is the same each time, so servers share it.

// sharedReader keeps its compiled PDF engine from one run of the tests to the next.
var sharedReader = sync.OnceValue(func() *reader.Reader {
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	return reader.New(filepath.Join(cache, "claimdesk-test"), reader.DefaultLimits)
})

// migrate returns the data folder that it used, for the caller to remove.
func migrate(databaseURL string) (dir string, err error) {
	config := app.Defaults()
	config.DatabaseURL = databaseURL
	if config.DataDir, err = os.MkdirTemp("", "claimdesk-template-"); err != nil {
		return "", err
	}
	return config.DataDir, app.Migrate(context.Background(), config)
}

var sqliteTemplate = sync.OnceValues(func() ([]byte, error) {
	dir, err := migrate("")
	defer os.RemoveAll(dir)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(dir, app.DatabaseFile)) //nolint:gosec // just made
})

// Migrated returns the settings of a data folder and a database that lasts for the test. It may have tables, but has no rows.
func Migrated(t *testing.T, database string) app.Config {
	t.Helper()
	config, drop := app.Defaults(), func() error { return nil }
	var err error
	if config.DataDir = t.TempDir(); database == Postgres {
		config.DatabaseURL, drop, err = migratedPostgres()
	} else {
		err = migratedSQLite(config.DataDir)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := drop(); err != nil {
			t.Error(err)
		}
	})
	return config
}

// migratedSQLite leaves alone a database that the test has put there.
func migratedSQLite(dir string) error {
	path := filepath.Join(dir, app.DatabaseFile)
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	template, err := sqliteTemplate()
	if err != nil {
		return err
	}
	return os.WriteFile(path, template, 0o600)
}

func migratedPostgres() (url string, drop func() error, err error) {
	return pgtemp.NewCopy(context.Background(), os.Getenv(pgtemp.URLVariable), func(url string) error {
		dir, err := migrate(url)
		_ = os.RemoveAll(dir) // it is empty
		return err
	})
}
