package store

import (
	"context"
	"time"
)

const (
	// checkpointPages is how long the write-ahead log grows before it is copied into the database.
	checkpointPages = 12000
	// backstopPages is where SQLite does that itself, in the commit, if the copying cannot keep up.
	backstopPages = 3 * checkpointPages
	// logWatch spaces out the looks at the log's length.
	logWatch = 25 * time.Millisecond
)

// keepLogShort checkpoints beside the writer. Left to SQLite, every write would wait while the whole log is copied.
// A checkpoint that fails loses nothing, and the next commit brings another.
func (s *sqlite) keepLogShort(db *DB) {
	for {
		select {
		case <-s.committed:
		case <-s.stop:
			return
		}
		if checkpoint(db.reader, "NOOP") >= checkpointPages {
			// Each pass copies what was committed during the last. The log starts over only after
			// one that nothing overtakes, so the last, which is short, takes the writer's turn.
			for _, p := range []*pool{db.reader, db.reader, db.writer} {
				checkpoint(p, "PASSIVE")
			}
		}
		select {
		case <-time.After(logWatch):
		case <-s.stop:
			return
		}
	}
}

// checkpoint returns the length of the log in pages, or 0 if it fails.
func checkpoint(p *pool, mode string) (pages int) {
	_ = p.QueryRowContext(context.Background(), "PRAGMA wal_checkpoint("+mode+")").Scan(new(int), &pages, new(int))
	return pages
}
