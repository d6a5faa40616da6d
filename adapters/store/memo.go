package store

import (
	"context"
	"database/sql"
	"errors"
	"sync"
)

// memo keeps answers for as long as nothing at all has been committed, by any process, so none can be stale.
// Asking SQLite that costs a third of a credential's lookup. On PostgreSQL it would cost as much, so nothing is kept.
type memo[V any] struct {
	mu      sync.Mutex
	version int64
	answers map[string]V
}

// get keeps only what load has found, so that guesses at a key take no room.
func (m *memo[V]) get(db *DB, key string, load func() (answer V, found bool, _ error)) (answer V, _ error) {
	if db.commits == nil {
		answer, _, err := load()
		return answer, err
	}
	version, err := db.commits.version()
	if err != nil {
		return answer, db.reader.explain(err)
	}
	m.mu.Lock()
	if m.answers == nil || m.version != version {
		m.version, m.answers = version, map[string]V{}
	}
	answers := m.answers
	answer, kept := answers[key]
	m.mu.Unlock()
	if kept {
		db.reader.queries.Add(1)
		return answer, nil
	}
	answer, found, err := load() // after the version was read, so it is no older
	if found && err == nil {
		m.mu.Lock()
		answers[key] = answer
		m.mu.Unlock()
	}
	return answer, err
}

// commitWatch is a connection that never writes, and so sees every commit as another's.
// Its count means nothing on any other, which is why it is not drawn from a pool each time.
type commitWatch struct {
	mu   sync.Mutex
	conn *sql.Conn
	ask  *sql.Stmt
}

func watchCommits(readers *sql.DB) (*commitWatch, error) {
	conn, err := readers.Conn(context.Background())
	if err != nil {
		return nil, err
	}
	ask, err := conn.PrepareContext(context.Background(), "PRAGMA data_version") //nolint:sqlclosecheck // close does
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return &commitWatch{conn: conn, ask: ask}, nil
}

func (w *commitWatch) version() (version int64, err error) {
	w.mu.Lock() // an unfinished run would show the next its own view of the database
	defer w.mu.Unlock()
	err = w.ask.QueryRowContext(context.Background()).Scan(&version)
	return version, err
}

func (w *commitWatch) close() error {
	if w == nil {
		return nil
	}
	return errors.Join(w.ask.Close(), w.conn.Close())
}
