package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/pressly/goose/v3"
)

// A file named *.sqlite.sql or *.postgres.sql is for that database only. The
// rest run on both, using the column types that 00001 defines.
//
//go:embed migrations/*.sql
var migrations embed.FS

// Migrate brings the schema up to date. Before is called first, with the present
// version, if an existing schema is about to change. Also runs under the same
// lock, for tables that are not ours.
func (db *DB) Migrate(ctx context.Context, before func(ctx context.Context, version int64) error, also func(context.Context) error) error {
	return db.underSchemaLock(ctx, func(provider *goose.Provider) error {
		current, newest, err := provider.GetVersions(ctx)
		if err != nil {
			return fmt.Errorf("read the schema version: %w", err)
		}
		if err := CheckVersion("database", current); err != nil {
			return err
		}
		if 0 < current && current < newest {
			if err := before(ctx, current); err != nil {
				return err
			}
		}
		if _, err := provider.Up(ctx); err != nil {
			return fmt.Errorf("migrate: %w", err)
		}
		return also(ctx)
	})
}

// CheckVersion refuses a database or backup whose schema is newer than this build's.
func CheckVersion(what string, version int64) error {
	names := migrationNames()
	newest, err := goose.NumericComponent(names[len(names)-1])
	if err == nil && version > newest {
		return fmt.Errorf("the %s is at version %d, but this build of Claimdesk knows only up to %d: run a newer build", what, version, newest)
	}
	return err
}

// migrationNames are in order.
func migrationNames() []string {
	names, _ := fs.Glob(migrations, "migrations/*.sql") // fails only on a bad pattern
	return names
}

func runsOn(dialect, migration string) bool {
	return strings.Count(migration, ".") == 1 || strings.HasSuffix(migration, "."+dialect+".sql")
}

func (db *DB) underSchemaLock(ctx context.Context, work func(*goose.Provider) error) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	var foreign []string
	for _, name := range migrationNames() {
		if !runsOn(db.dialect.name(), name) {
			foreign = append(foreign, path.Base(name))
		}
	}
	gooseDialect := goose.DialectPostgres
	if db.writer.embedded {
		gooseDialect = goose.DialectSQLite3
	}
	provider, err := goose.NewProvider(gooseDialect, db.writer.DB, files,
		goose.WithExcludeNames(foreign), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	unlock, err := db.dialect.lockSchema(ctx, db.writer.DB)
	if err != nil {
		return fmt.Errorf("lock the schema: %w", err)
	}
	return errors.Join(work(provider), unlock())
}

// SchemaVersion returns the last migration that was applied.
func (db *DB) SchemaVersion(ctx context.Context) (int64, error) { return schemaVersion(ctx, db.reader) }

func schemaVersion(ctx context.Context, q querier) (version int64, err error) {
	err = q.QueryRowContext(ctx, "SELECT coalesce(max(version_id), 0) FROM "+goose.DefaultTablename).Scan(&version)
	return version, err
}

// CopySQLite writes a consistent copy of a SQLite database into an empty file.
func (db *DB) CopySQLite(ctx context.Context, path string) error {
	_, err := db.writer.ExecContext(ctx, "VACUUM INTO ?", path)
	return err
}
