package store

import (
	"context"
	"database/sql"
	"sync"
	"sync/atomic"
)

// maxStatements bounds what each connection keeps compiled.
const maxStatements = 1000

// pool is a set of connections.
type pool struct {
	*sql.DB
	// embedded marks SQLite. Compiling a statement there costs more than running
	// it, so statements are kept; pgx keeps its own.
	embedded   bool
	statements sync.Map // SQL text to *sql.Stmt, which is nil while it compiles
	count      atomic.Int32
	queries    atomic.Int64
	// transactions are those under way or waiting.
	transactions atomic.Int32
	// perFirm is the size of each share.
	perFirm int
	shares  sync.Map // firm id to share
}

// context drops cancellation on SQLite, where it costs a goroutine per query
// and would abort the writes of everyone in the same group commit.
func (p *pool) context(ctx context.Context) context.Context {
	if p.embedded {
		return context.WithoutCancel(ctx)
	}
	return ctx
}

// prepared returns the kept statement, or nil. A new one is compiled in the
// background: to wait for a connection while holding one, as GORM's own cache
// does, deadlocks the single writer.
func (p *pool) prepared(query string) *sql.Stmt {
	if !p.embedded {
		return nil
	}
	kept, known := p.statements.Load(query)
	if !known && p.count.Load() < maxStatements {
		if _, raced := p.statements.LoadOrStore(query, (*sql.Stmt)(nil)); !raced {
			p.count.Add(1)
			go func() {
				if stmt, err := p.PrepareContext(context.Background(), query); err == nil {
					p.statements.Store(query, stmt)
				}
			}()
		}
	}
	stmt, _ := kept.(*sql.Stmt)
	return stmt
}

// conn is a gorm.ConnPool on a pool, or on one of its transactions.
type conn struct {
	pool *pool
	tx   *sql.Tx
	// share is taken for each query outside a transaction, since the work between queries may be slow.
	share share
}

type querier interface {
	PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

func (c conn) direct() querier {
	if c.tx != nil {
		return c.tx
	}
	return c.pool.DB
}

func (c conn) statement(ctx context.Context, query string) *sql.Stmt {
	c.pool.queries.Add(1)
	stmt := c.pool.prepared(query)
	if stmt != nil && c.tx != nil {
		return c.tx.StmtContext(ctx, stmt)
	}
	return stmt
}

func (c conn) PrepareContext(ctx context.Context, query string) (*sql.Stmt, error) {
	return c.direct().PrepareContext(ctx, query)
}

func (c conn) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	if stmt := c.statement(ctx, query); stmt != nil { //nolint:sqlclosecheck // kept
		return stmt.ExecContext(ctx, args...)
	}
	return c.direct().ExecContext(ctx, query, args...)
}

func (c conn) QueryContext(ctx context.Context, query string, args ...any) (rows *sql.Rows, err error) {
	if err := c.share.take(ctx); err != nil {
		return nil, err
	}
	defer c.share.release()
	if stmt := c.statement(ctx, query); stmt != nil { //nolint:sqlclosecheck // kept
		rows, err = stmt.QueryContext(ctx, args...) //nolint:sqlclosecheck // the caller closes them
	} else {
		rows, err = c.direct().QueryContext(ctx, query, args...) //nolint:sqlclosecheck // likewise
	}
	return rows, c.pool.explain(err)
}

func (c conn) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	if c.share.take(ctx) == nil { // a row cannot carry the refusal
		defer c.share.release()
	}
	if stmt := c.statement(ctx, query); stmt != nil { //nolint:sqlclosecheck // kept
		return stmt.QueryRowContext(ctx, args...)
	}
	return c.direct().QueryRowContext(ctx, query, args...)
}
