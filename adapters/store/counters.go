package store

import "context"

// nextNumber counts from 1, per firm and name. The count rolls back with its
// transaction, so numbers have no gaps and are never used twice.
func nextNumber(ctx context.Context, name string) (n int64, err error) {
	h, err := writeHandle(ctx)
	if err != nil {
		return 0, err
	}
	err = h.conn.QueryRowContext(h.context(), `INSERT INTO counters (firm_id, name, value) VALUES ($1, $2, 1)
		ON CONFLICT (firm_id, name) DO UPDATE SET value = counters.value + 1 RETURNING value`, h.firmID(), name).Scan(&n)
	return n, err
}
