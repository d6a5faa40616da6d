// Package sqltx carries the open transaction from the store to the job queue,
// so that a job commits or rolls back with the change that caused it.
package sqltx

import (
	"context"
	"database/sql"
)

type key struct{}

// With binds a transaction to the context.
func With(ctx context.Context, tx *sql.Tx) context.Context { return context.WithValue(ctx, key{}, tx) }

// From returns the context's transaction, or nil outside a write.
func From(ctx context.Context) *sql.Tx {
	tx, _ := ctx.Value(key{}).(*sql.Tx)
	return tx
}
