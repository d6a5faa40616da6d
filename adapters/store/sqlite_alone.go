package store

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"

	modernc "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// AuditTable gains a row with every change to a firm's records.
const AuditTable = auditTable

// ErrOpenElsewhere means that a server or a command has a SQLite database open.
var ErrOpenElsewhere = errors.New("a server or a command has it open")

// Contents tells which installation a database is, and how far it has got. It is empty for one that was never set up.
type Contents struct {
	Installation string
	AuditEntries int64
}

// WithSQLiteAlone runs work while nothing else has, or can get, a database open. It changes nothing in it.
func WithSQLiteAlone(ctx context.Context, path string, work func(Contents) error) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	// In WAL mode even an idle connection holds a shared lock, which this mode's first read must wait for.
	db, err := sql.Open("sqlite", sqliteURL(path, "mode=rw&_pragma=busy_timeout(2000)&_pragma=locking_mode(EXCLUSIVE)"))
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	var contents Contents
	var hasTables bool
	err = db.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = ?)", AuditTable).Scan(&hasTables)
	if hasTables {
		err = db.QueryRowContext(ctx, "SELECT coalesce(max(id), ''), (SELECT count(*) FROM "+AuditTable+") FROM installation").
			Scan(&contents.Installation, &contents.AuditEntries)
	}
	if failure, ok := errors.AsType[*modernc.Error](err); ok && failure.Code() == sqlite3.SQLITE_BUSY {
		return ErrOpenElsewhere
	} else if err != nil {
		return err
	}
	return work(contents)
}
