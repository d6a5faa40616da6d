package store

import "context"

// SQLite is never given statistics, so its plans do not depend on a table's size.
func (*sqlite) replan(*handle) error { return nil }

// replan analyzes the tables that have doubled. PostgreSQL keeps a plan, even that of a foreign key's check, until its table is
// next analyzed, and one made for a table that was nearly empty reads all of it. Autovacuum comes by only once a minute.
func (*postgres) replan(h *handle) error {
	// Sizing a table waits for its lock, so no other application's is looked at.
	var own []string
	for table, ours := range ownTables() {
		if ours {
			own = append(own, table)
		}
	}
	grown, err := texts(h.context(), h.conn, `SELECT name FROM unnest(CAST($1 AS text[])) name WHERE pg_relation_size(name) >
		2 * CAST(current_setting('block_size') AS bigint) * (SELECT relpages FROM pg_class WHERE oid = CAST(name AS regclass))`, own)
	if len(grown) > 0 && err == nil {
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
