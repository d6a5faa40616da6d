package main

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"
)

func quoted(names []string) string { return `"` + strings.Join(names, `", "`) + `"` }

// insertRows adds rows to a table of SQLite's. Row makes the nth.
func insertRows(ctx context.Context, tx *sql.Tx, t table, rows int, row func(n int) []any) error {
	insert, err := tx.PrepareContext(ctx, fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)", t.name, quoted(t.columns), strings.Repeat(", ?", len(t.columns)-1)))
	if err != nil {
		return err
	}
	defer insert.Close()
	unwatched := context.WithoutCancel(ctx) // or the driver starts a goroutine for each row
	for n := 0; n < rows && err == nil; n++ {
		_, err = insert.ExecContext(unwatched, row(n)...)
	}
	return errors.Join(err, ctx.Err())
}

// loadSQLite leaves indexes and triggers in place, so that they grow as they would in use.
func loadSQLite(ctx context.Context, w *world, batches <-chan batch) (err error) {
	triggered, err := texts(ctx, w.db, "SELECT tbl_name FROM sqlite_schema WHERE type = 'trigger'")
	if err != nil {
		return err
	}
	// The journal can only be left off while nothing else has the file open.
	if err := errors.Join(w.app.Close(), w.db.Close()); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.connect(context.WithoutCancel(ctx))) }()
	db, err := sql.Open("sqlite", w.sqliteFile()+"?_pragma=journal_mode(OFF)&_pragma=synchronous(OFF)&_pragma=temp_store(MEMORY)&_pragma=cache_size(-1000000)")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after the commit
	for rows := range batches {
		for t, values := range rows {
			insert := insertRows
			if slices.Contains(triggered, t.name) {
				insert = insertAtOnce
			}
			if err := insert(ctx, tx, *t, len(values), func(n int) []any { return values[n] }); err != nil {
				return fmt.Errorf("fill %s: %w", t.name, err)
			}
		}
	}
	return tx.Commit()
}

// insertAtOnce goes through a temporary table, since a full-text index writes a segment for each statement.
func insertAtOnce(ctx context.Context, tx *sql.Tx, t table, rows int, row func(n int) []any) error {
	staged := table{"staged_" + t.name, t.columns}
	if _, err := tx.ExecContext(ctx, fmt.Sprintf("CREATE TEMP TABLE IF NOT EXISTS %s (%s)", staged.name, quoted(t.columns))); err != nil {
		return err
	}
	if err := insertRows(ctx, tx, staged, rows, row); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, fmt.Sprintf("INSERT INTO %s (%s) SELECT * FROM %s; DELETE FROM %[3]s", t.name, quoted(t.columns), staged.name))
	return err
}

// postgresChecks selects how to drop each foreign key and each index that no constraint needs, and how to make it again.
const postgresChecks = `
	SELECT format('DROP INDEX %s', indexrelid::regclass), pg_get_indexdef(indexrelid) FROM pg_index JOIN pg_class c ON c.oid = indrelid
	WHERE c.relnamespace = current_schema()::regnamespace AND NOT indisunique
	UNION ALL
	SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
		format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) FROM pg_constraint WHERE contype = 'f'`

// loadPostgres builds indexes and checks foreign keys after the rows are in, as a restore does.
func loadPostgres(ctx context.Context, w *world, batches <-chan batch) error {
	var drops, indexes, keys []string
	if err := eachRow(ctx, w.db, func(cells []any) {
		drops = append(drops, fmt.Sprint(cells[0]))
		if again := fmt.Sprint(cells[1]); strings.HasPrefix(again, "CREATE") {
			indexes = append(indexes, "SET LOCAL maintenance_work_mem = '256MB'; "+again)
		} else {
			keys = append(keys, again)
		}
	}, postgresChecks); err != nil {
		return err
	}
	if _, err := w.db.ExecContext(ctx, strings.Join(drops, ";")); err != nil {
		return err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	for range 2 {
		group.Go(func() error { return copyIn(groupCtx, w.postgres, batches) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	// Nothing is left to be vacuumed or written out while it is measured.
	for _, statements := range [][]string{indexes, {"VACUUM ANALYZE"}, {strings.Join(keys, ";")}, {"CHECKPOINT"}} {
		var group errgroup.Group
		group.SetLimit(2)
		for _, statement := range statements {
			group.Go(func() error { _, err := w.db.ExecContext(ctx, statement); return err })
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	return nil
}

func copyIn(ctx context.Context, url string, batches <-chan batch) (err error) {
	db, err := pgx.Connect(ctx, url+"&synchronous_commit=off")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close(ctx)) }()
	var lines []byte
	for rows := range batches {
		for t, values := range rows {
			lines = lines[:0]
			for _, row := range values {
				lines = appendLine(lines, row)
			}
			if _, err := db.PgConn().CopyFrom(ctx, bytes.NewReader(lines), fmt.Sprintf("COPY %s (%s) FROM STDIN", t.name, quoted(t.columns))); err != nil {
				return fmt.Errorf("fill %s: %w", t.name, err)
			}
		}
	}
	return nil
}

var copyEscapes = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

// appendLine writes a row in COPY's text format, which lets PostgreSQL read each of SQLite's values as its column's type.
func appendLine(line []byte, row []any) []byte {
	for _, value := range row {
		switch value := value.(type) {
		case nil:
			line = append(line, `\N`...)
		case string:
			line = append(line, copyEscapes.Replace(value)...)
		case []byte:
			line = fmt.Appendf(line, `\\x%x`, value)
		default:
			line = fmt.Append(line, value)
		}
		line = append(line, '\t')
	}
	line[len(line)-1] = '\n'
	return line
}
