package store

import (
	"context"
	"time"
)

const (
	// The write-ahead log is copied into the database once it has restingPages and writes pause, or busyPages if they do not.
	restingPages = 1000
	busyPages    = 36_000
	// backstopPages is where SQLite does that itself, in the commit, if the copying cannot keep up.
	backstopPages = 2 * busyPages
	// keptLogBytes is what the file is cut back to. It has room for busyPages, since a file that must grow is slower to sync.
	keptLogBytes = 200 << 20
	// logWatch spaces out the looks at the log's length, and writePause is what counts as a pause.
	logWatch   = 25 * time.Millisecond
	writePause = time.Second
	// quietWatch is for what the job queue and other processes write, of which no word comes.
	quietWatch = time.Minute
)

// keepLogShort checkpoints beside the writer. Left to SQLite, every write would wait while the whole log is copied.
// A checkpoint that fails loses nothing, and the next commit brings another.
func (s *sqlite) keepLogShort(db *DB) {
	paused := time.NewTimer(quietWatch)
	defer paused.Stop()
	for {
		select {
		case <-s.stop:
			return
		case <-paused.C:
			checkpoint(db.reader, "PASSIVE")
			paused.Reset(quietWatch)
			continue
		case <-s.committed:
		}
		switch pages, copied := checkpoint(db.reader, "NOOP"); {
		case copied == pages: // the next write starts it over
		case pages >= busyPages:
			// Each pass copies what was committed during the last. The log starts over only after
			// one that nothing overtakes, so the last, which is short, takes the writer's turn.
			for _, p := range []*pool{db.reader, db.reader, db.reader, db.writer} {
				checkpoint(p, "PASSIVE")
			}
		case pages >= restingPages:
			paused.Reset(writePause)
		}
		select {
		case <-time.After(logWatch):
		case <-s.stop:
			return
		}
	}
}

// checkpoint returns the length of the log and how much of it is in the database, in pages. Both are 0 if it fails.
func checkpoint(p *pool, mode string) (pages, copied int) {
	_ = p.QueryRowContext(context.Background(), "PRAGMA wal_checkpoint("+mode+")").Scan(new(int), &pages, &copied)
	return pages, copied
}
