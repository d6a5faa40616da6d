package store

import (
	"database/sql"
	"database/sql/driver"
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
// Its count means nothing on any other, which is why it is not drawn from a pool.
type commitWatch struct {
	mu   sync.Mutex
	conn driver.Conn
	ask  driver.Stmt
	row  [1]driver.Value
}

func watchCommits(sqlite driver.Driver, url string) (*commitWatch, error) {
	conn, err := sqlite.Open(url)
	if err != nil {
		return nil, err
	}
	ask, err := conn.Prepare("PRAGMA data_version")
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return &commitWatch{conn: conn, ask: ask}, nil
}

func (w *commitWatch) version() (int64, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.conn == nil {
		return 0, sql.ErrConnDone
	}
	rows, err := w.ask.Query(nil) //nolint:staticcheck // there is no context to give
	if err != nil {
		return 0, err
	}
	err = errors.Join(rows.Next(w.row[:]), rows.Close())
	version, _ := w.row[0].(int64)
	return version, err
}

func (w *commitWatch) close() error {
	if w == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	conn := w.conn
	w.conn = nil
	return errors.Join(w.ask.Close(), conn.Close())
}
