package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	gormsqlite "github.com/libtnb/sqlite"
	modernc "modernc.org/sqlite"
)

// maxGroup bounds how many writes share a commit, and so how long the first of them waits.
// It is also one firm's share of the writer's queue.
const maxGroup = 32

// spareReaders are the connections that no one firm can take.
const spareReaders = 2

func readerCount() int { return max(4, 2*runtime.GOMAXPROCS(0)) + spareReaders }

// sqlite has one writer. Writes that arrive together share a transaction, each
// later one under a savepoint, so that they also share the wait for the disk.
type sqlite struct {
	path      string
	queue     chan *queuedWrite
	committed chan struct{}
	stop      chan struct{}
	running   sync.WaitGroup
}

type queuedWrite struct {
	ctx  context.Context //nolint:containedctx // it crosses to the writer's goroutine
	work func(context.Context) error
	err  error
	done chan struct{}
}

// A commit need not wait for the file's timestamps to reach the disk as well. Where there is no such choice, it does.
func init() { _, _ = modernc.Fdatasync(true) }

// OpenSQLite opens the database in a file, which it creates readable by its owner only.
func OpenSQLite(path string) (*DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600) //nolint:gosec // the operator chose the folder
	if err != nil {
		return nil, err
	}
	if err := file.Close(); err != nil {
		return nil, err
	}

	// Other time formats do not sort as text. The file is not mapped, since a reader would map it anew after every commit.
	const common = "_time_format=sqlite&_timezone=UTC&_pragma=busy_timeout(10000)&_pragma=foreign_keys(1)&_pragma=synchronous(FULL)"
	writer, err := sql.Open("sqlite", sqliteURL(path, common+"&_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=temp_store(MEMORY)"+
		fmt.Sprintf("&_pragma=cache_size(%d)&_pragma=cache_spill(%d)&_pragma=wal_autocheckpoint(%d)&_pragma=journal_size_limit(%d)",
			writerPages, spillPages, backstopPages, keptLogBytes)))
	if err != nil {
		return nil, err
	}
	writer.SetMaxOpenConns(1)
	readerURL := sqliteURL(path, common+fmt.Sprintf("&_pragma=query_only(1)&_pragma=cache_size(%d)", readerPages))
	reader, err := sql.Open("sqlite", readerURL)
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	reader.SetMaxOpenConns(readerCount())
	reader.SetMaxIdleConns(readerCount())

	s := &sqlite{path: path, queue: make(chan *queuedWrite), committed: make(chan struct{}, 1), stop: make(chan struct{})}
	db := &DB{dialect: s, reader: &pool{DB: reader, embedded: true, perFirm: readerCount() - spareReaders}, writer: &pool{DB: writer, embedded: true, perFirm: maxGroup}}
	s.running.Go(func() { s.serve(db) })
	s.running.Go(func() { s.keepLogShort(db) })
	// Turning a new file to WAL does not wait for other processes, so it is done under the lock.
	unlock, err := s.lockSchema(context.Background(), nil)
	if err == nil {
		db.orm, err = openORM(gormsqlite.New(gormsqlite.Config{Conn: writer}))
		err = errors.Join(err, unlock())
	}
	if err == nil {
		db.commits, err = watchCommits(reader.Driver(), readerURL)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), db.Close())
	}
	return db, nil
}

func sqliteURL(path, query string) string {
	return "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?" + query
}

func (*sqlite) name() string    { return "sqlite" }
func (*sqlite) rowLock() string { return "" }

func (s *sqlite) close() {
	close(s.stop)
	s.running.Wait()
}

// lockSchema uses an empty database beside the real one as a lock that works on every system.
func (s *sqlite) lockSchema(ctx context.Context, _ *sql.DB) (func() error, error) {
	lock, err := sql.Open("sqlite", sqliteURL(s.path+".lock", "_txlock=immediate&_pragma=busy_timeout(120000)&_pragma=journal_mode(OFF)"))
	if err != nil {
		return nil, err
	}
	tx, err := lock.BeginTx(ctx, nil)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return func() error { return errors.Join(tx.Rollback(), lock.Close()) }, nil
}

func (s *sqlite) write(ctx context.Context, _ *DB, work func(context.Context) error) error {
	w := &queuedWrite{ctx: ctx, work: work, done: make(chan struct{})}
	select {
	case s.queue <- w:
	case <-ctx.Done():
		return ctx.Err()
	case <-s.stop:
		return sql.ErrConnDone
	}
	<-w.done
	return w.err
}

func (s *sqlite) serve(db *DB) {
	for {
		select {
		case first := <-s.queue:
			group, err := s.commitGroup(db, first)
			for _, w := range group {
				if err != nil { // even a refusal may rest on a neighbour's write that is now undone
					w.err = fmt.Errorf("commit: %w", err)
				}
				close(w.done)
			}
			select {
			case s.committed <- struct{}{}:
			default:
			}
		case <-s.stop:
			return
		}
	}
}

// commitGroup takes in waiting writes until there are none, and never waits for more.
func (s *sqlite) commitGroup(db *DB, w *queuedWrite) ([]*queuedWrite, error) {
	ctx := context.Background()
	group := []*queuedWrite{w}
	tx, err := db.writer.BeginTx(ctx, nil)
	if err != nil {
		return group, err
	}
	defer tx.Rollback() //nolint:errcheck // a no-op after Commit
	// The first has no neighbour to spare, so it needs no savepoint, under which SQLite keeps a copy of every page it changes.
	if w.err = db.runIn(w.ctx, tx, w.work); w.err != nil {
		return group, nil
	}
	for len(group) < maxGroup {
		select {
		case w = <-s.queue:
			group = append(group, w)
		default:
			return group, tx.Commit()
		}
		if w.err, err = savepoint(ctx, conn{pool: db.writer, tx: tx}, func() error { return db.runIn(w.ctx, tx, w.work) }); err != nil {
			return group, err
		}
	}
	return group, tx.Commit()
}
