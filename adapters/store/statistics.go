package store

import (
	"context"
	"slices"
)

// SQLite is never given statistics, so its plans do not depend on a table's size.
func (*sqlite) replan(*handle) error { return nil }

// replan analyzes the tables that have doubled. PostgreSQL keeps a plan, even that of a foreign key's check, until its table is
// next analyzed, and one made for a table that was nearly empty reads all of it. Autovacuum comes by only once a minute.
func (*postgres) replan(h *handle) error {
	grown, err := texts(h.context(), h.conn, `SELECT relname FROM pg_class WHERE relkind = 'r' AND pg_table_is_visible(oid)
		AND pg_relation_size(oid) > 2 * CAST(current_setting('block_size') AS bigint) * relpages`)
	if grown = slices.DeleteFunc(grown, func(table string) bool { return !ownTables()[table] }); len(grown) > 0 && err == nil {
		_, err = h.conn.ExecContext(h.context(), "ANALYZE (SKIP_LOCKED) "+quoted(grown...))
	}
	return err
}

func (Imports) Grown(ctx context.Context) error {
	h, err := readHandle(ctx)
	if err != nil {
		return err
	}
	return h.dialect.replan(h)
}
