package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/pressly/goose/v3"
)

// A file named *.sqlite.sql or *.postgres.sql is for that database only. The
// rest run on both, using the column types that 00001 defines.
//
//go:embed migrations/*.sql
var migrations embed.FS

// Migrate brings the schema up to date. Also runs under the same lock, for
// tables that are not ours.
func (db *DB) Migrate(ctx context.Context, also func(context.Context) error) (err error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	names, err := fs.Glob(files, "*.*.sql")
	if err != nil {
		return err
	}
	var foreign []string
	for _, name := range names {
		if !strings.HasSuffix(name, "."+db.dialect.name()+".sql") {
			foreign = append(foreign, name)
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
	defer func() { err = errors.Join(err, unlock()) }()
	current, newest, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the schema version: %w", err)
	}
	if current > newest {
		return fmt.Errorf("the database is at version %d, but this build of Claimdesk knows only up to %d: run a newer build", current, newest)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	return also(ctx)
}
