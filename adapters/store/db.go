// Package store keeps every module's records, through GORM, in SQLite or PostgreSQL.
//
// The stores hold no connection. They take a handle from the context, which
// only DB.Read and DB.Write put there, and confine each query to the firm and
// teams of the context's core.Call. Work that comes before any firm is known
// goes through System.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime/debug"

	"gorm.io/gorm"

	"github.com/claimdesk/claimdesk/adapters/internal/sqltx"
	"github.com/claimdesk/claimdesk/core"
)

// dialect is all that differs between the two databases.
type dialect interface {
	// write runs work in a transaction and commits it.
	write(ctx context.Context, db *DB, work func(context.Context) error) error
	// rowLock ends a SELECT so that it locks its rows against other writers.
	rowLock() string
	// search narrows a query on a table with a search_text column.
	search(h *handle, query *gorm.DB, table string, terms []string) (*gorm.DB, error)
	// placeholders writes the VALUES of so many rows.
	placeholders(rows, columns int) string
	// lockSchema keeps other processes from migrating at the same time.
	lockSchema(ctx context.Context, pool *sql.DB) (unlock func() error, err error)
	// replan fits query plans to tables that are growing fast.
	replan(h *handle) error
	name() string
	close()
}

// DB is an open database.
type DB struct {
	dialect        dialect
	orm            *gorm.DB
	reader, writer *pool
	// commits is nil on PostgreSQL.
	commits *commitWatch
}

// Pool returns the connections that can write, for the job queue.
func (db *DB) Pool() *sql.DB { return db.writer.DB }

// Reads counts the statements run so far on the connections that reads use.
func (db *DB) Reads() int64 { return db.reader.queries.Load() }

// Pools returns the sets of connections by name, for metrics.
func (db *DB) Pools() map[string]*sql.DB {
	if db.reader == db.writer {
		return map[string]*sql.DB{db.dialect.name(): db.writer.DB}
	}
	return map[string]*sql.DB{"sqlite_readers": db.reader.DB, "sqlite_writer": db.writer.DB}
}

// Ping checks that the database answers.
func (db *DB) Ping(ctx context.Context) error { return db.reader.PingContext(ctx) }

// Close waits for writes under way and releases the database.
func (db *DB) Close() error {
	db.dialect.close()
	return errors.Join(db.commits.close(), db.reader.Close(), db.writer.Close())
}

// Read implements op.Database.
func (db *DB) Read(ctx context.Context, snapshot bool, work func(context.Context) error) error {
	if !snapshot {
		return db.reader.explain(work(withHandle(ctx, db.handle(ctx, nil, nil))))
	}
	return db.reader.hold(ctx, func(ctx context.Context) error {
		tx, err := db.reader.BeginTx(db.reader.context(ctx), &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
		if err != nil {
			return fmt.Errorf("begin snapshot: %w", err)
		}
		defer tx.Rollback() //nolint:errcheck // it wrote nothing
		return work(withHandle(ctx, db.handle(ctx, tx, nil)))
	})
}

// Write implements op.Database.
func (db *DB) Write(ctx context.Context, work func(context.Context) error) error {
	if sqltx.From(ctx) != nil {
		return errors.New("a write cannot begin inside another") // on SQLite it would wait for itself
	}
	return db.writer.hold(ctx, func(ctx context.Context) error { return db.dialect.write(ctx, db, work) })
}

// Savepoint implements op.Database.
func (db *DB) Savepoint(ctx context.Context, work func(context.Context) error) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	return h.savepoint(func() error { return work(ctx) })
}

// savepoint undoes the work's rows and audit entries if it fails.
func (h *handle) savepoint(work func() error) error {
	mark := h.journal.mark()
	failure, broken := savepoint(h.context(), h.conn, work)
	if failure != nil {
		h.journal.rewind(mark)
	}
	if broken != nil {
		return broken
	}
	return failure
}

// runIn runs one caller's work, and writes its audit entries, in an open transaction.
func (db *DB) runIn(ctx context.Context, tx *sql.Tx, work func(context.Context) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // on SQLite this goroutine serves every writer
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	ctx = db.writer.context(ctx)
	h := db.handle(ctx, tx, &journal{})
	if err := work(sqltx.With(withHandle(ctx, h), tx)); err != nil {
		return err
	}
	return h.journal.flush(h)
}

// savepoint returns work's own failure, which it has undone, apart from an
// error that leaves the whole transaction in doubt.
func savepoint(ctx context.Context, tx gorm.ConnPool, work func() error) (failure, broken error) {
	if _, err := tx.ExecContext(ctx, "SAVEPOINT step"); err != nil {
		return nil, err
	}
	if failure = work(); failure != nil {
		if _, err := tx.ExecContext(ctx, "ROLLBACK TO SAVEPOINT step"); err != nil {
			if core.IsFault(failure) { // such as a full disk, at which SQLite undoes the whole transaction itself
				return failure, fmt.Errorf("undo after %w: %w", failure, err)
			}
			return failure, fmt.Errorf("undo after a refusal: %w", err) // whose words are not for a neighbour in the group
		}
	}
	_, broken = tx.ExecContext(ctx, "RELEASE SAVEPOINT step")
	return failure, broken
}
