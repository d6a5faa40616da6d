package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
)

func (*sqlite) columnsQuery() string {
	return "SELECT t.name, c.name, c.type, c.pk FROM pragma_table_list t, pragma_table_info(t.name) c WHERE t.schema = 'main' AND t.type = 'table'"
}

// Deferring the checks would instead search every child table for each parent row.
func (*sqlite) unchecked(ctx context.Context, c *sql.Conn, work func(*sql.Tx) error) (err error) {
	if _, err := c.ExecContext(ctx, "PRAGMA foreign_keys = OFF"); err != nil {
		return err
	}
	err = transact(ctx, c, func(tx *sql.Tx) error {
		if err := work(tx); err != nil {
			return err
		}
		broken, err := texts(ctx, tx, `SELECT "table" || ' refers to a missing row of ' || parent FROM pragma_foreign_key_check LIMIT 1`)
		if len(broken) > 0 {
			return errors.New(broken[0])
		}
		return err
	})
	_, restored := c.ExecContext(context.WithoutCancel(ctx), "PRAGMA foreign_keys = ON")
	return errors.Join(err, restored)
}

func (*sqlite) rowsPerRestore(schemaTable) int { return 1 }

func (s *sqlite) restoreRows(t schemaTable, rows int) string {
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES %s", quoted(t.name), quoted(t.columnNames()...), s.placeholders(rows, len(t.columns)))
}

func (*sqlite) indexPage(ctx context.Context, tx *sql.Tx, page storedPage, words string) error {
	_, err := tx.ExecContext(ctx, "INSERT INTO document_words (rowid, words) VALUES (?, ?)", page.n, words)
	return err
}

func (*postgres) columnsQuery() string {
	return `SELECT c.relname, a.attname, format_type(a.atttypid, NULL), coalesce(array_position(k.conkey, a.attnum), 0)
		FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid LEFT JOIN pg_constraint k ON k.conrelid = c.oid AND k.contype = 'p'
		WHERE c.relkind = 'r' AND pg_table_is_visible(c.oid) AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''`
}

// As pg_restore does, this adds the foreign keys after the rows, and moves each sequence past them.
func (*postgres) unchecked(ctx context.Context, c *sql.Conn, work func(*sql.Tx) error) error {
	type step struct{ table, before, after string }
	return transact(ctx, c, func(tx *sql.Tx) error {
		steps, err := collect(ctx, tx, func(s *step) []any { return []any{&s.table, &s.before, &s.after} }, `
			SELECT c.relname, format('ALTER TABLE %I DROP CONSTRAINT %I;', c.relname, k.conname),
				format('ALTER TABLE %I ADD CONSTRAINT %I %s;', c.relname, k.conname, pg_get_constraintdef(k.oid))
			FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid WHERE k.contype = 'f' AND pg_table_is_visible(c.oid)
			UNION ALL
			SELECT c.relname, '', format('SELECT setval(pg_get_serial_sequence(%L, %L), max(%2$I)) FROM %1$I;', c.relname, a.attname)
			FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid WHERE a.attidentity <> '' AND c.relkind = 'r' AND pg_table_is_visible(c.oid)
			UNION ALL
			SELECT relname, '', format('ANALYZE %I;', relname) FROM pg_class WHERE relkind = 'r' AND pg_table_is_visible(oid)`)
		if err != nil {
			return err
		}
		var before, after strings.Builder
		for _, s := range steps {
			if ownTables()[s.table] {
				before.WriteString(s.before)
				after.WriteString(s.after)
			}
		}
		if _, err := tx.ExecContext(ctx, before.String()); err != nil {
			return err
		}
		if err := work(tx); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, after.String())
		return err
	})
}

// A statement can have 65,535 parameters, and gains little past a few thousand.
func (*postgres) rowsPerRestore(t schemaTable) int { return 5000 / len(t.columns) }

func (p *postgres) restoreRows(t schemaTable, rows int) string {
	// The search indexes' columns start empty.
	values := strings.ReplaceAll(p.placeholders(rows, len(t.columns)), ")", strings.Repeat(", ''", len(t.indexes))+")")
	return fmt.Sprintf("INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE VALUES %s",
		quoted(t.name), quoted(append(t.columnNames(), t.indexes...)...), values)
}

func (*postgres) indexPage(ctx context.Context, tx *sql.Tx, page storedPage, words string) error {
	_, err := tx.ExecContext(ctx, "UPDATE document_pages SET words = CAST($1 AS tsvector) WHERE firm_id = $2 AND document_id = $3 AND number = $4",
		words, page.firmID, page.documentID, page.number)
	return err
}

func transact(ctx context.Context, c *sql.Conn, work func(*sql.Tx) error) error {
	tx, err := c.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // a no-op after Commit
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}
