// Package apptest boots the whole app for tests, on real databases, and calls
// it as bots and people do.
package apptest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/pgtemp"
)

// Start is the time on every test server's clock when it boots: noon on a Friday in New York.
var Start = time.Date(2027, time.January, 15, 17, 0, 0, 0, time.UTC)

// Clock runs at the real rate from Start, and can be moved on.
type Clock struct{ offset atomic.Int64 }

// Now returns the time.
func (c *Clock) Now() time.Time { return time.Now().Add(time.Duration(c.offset.Load())).UTC() }

// Advance moves the clock on.
func (c *Clock) Advance(d time.Duration) { c.offset.Add(int64(d)) }

// Set moves the clock to a time.
func (c *Clock) Set(t time.Time) { c.offset.Store(int64(time.Until(t))) }

// Server is a running app.
type Server struct {
	*app.App
	URL    string
	Config app.Config
	Clock  *Clock
	Client *http.Client

	stop    func() error
	discard []func() error
}

// The databases that every test runs on.
const (
	SQLite   = "sqlite"
	Postgres = "postgres"
)

var (
	sharedMu sync.Mutex
	shared   = map[string]*Server{}
	atExit   []func()
)

// ConfigureShared may be set by a TestMain, to change the settings of the servers that the package's tests share.
var ConfigureShared func(*app.Config)

// AtExit has Main release something that the package's tests have shared.
func AtExit(release func()) {
	sharedMu.Lock()
	defer sharedMu.Unlock()
	atExit = append(atExit, release)
}

// Main is the TestMain of a package that uses Each, or a browser.
func Main(m *testing.M) {
	code := m.Run()
	for _, release := range atExit {
		release()
	}
	for _, s := range shared {
		if err := s.close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
	}
	os.Exit(code)
}

// OnEachDatabase runs a test in parallel for each database, by name.
func OnEachDatabase(t *testing.T, test func(t *testing.T, database string)) {
	t.Helper()
	t.Parallel()
	for _, database := range []string{SQLite, Postgres} {
		t.Run(database, func(t *testing.T) {
			if database == Postgres {
				NeedPostgres(t)
			}
			t.Parallel()
			test(t, database)
		})
	}
}

// NeedPostgres skips a test when there is no PostgreSQL, except in CI.
func NeedPostgres(t *testing.T) {
	t.Helper()
	if os.Getenv(pgtemp.URLVariable) == "" {
		if os.Getenv("CI") != "" {
			t.Fatal("CI must not skip PostgreSQL: run the tests with make test")
		}
		t.Skip("no PostgreSQL: make test starts one")
	}
}

// Each runs a test on each database, with a new firm on a server that the
// package's tests share. Such a test must leave the clock alone.
func Each(t *testing.T, test func(t *testing.T, firm *Firm)) {
	t.Helper()
	OnEachDatabase(t, func(t *testing.T, database string) { test(t, sharedServer(t, database).NewFirm(t)) })
}

// Shared returns a new firm on the shared SQLite server, for a test, such as
// one in a browser, that has nothing more to learn from a second database.
func Shared(t *testing.T) *Firm {
	t.Helper()
	return sharedServer(t, SQLite).NewFirm(t)
}

func sharedServer(t *testing.T, database string) *Server {
	t.Helper()
	sharedMu.Lock()
	defer sharedMu.Unlock()
	if shared[database] == nil {
		s, err := boot(database, ConfigureShared)
		if err != nil {
			t.Fatal(err)
		}
		shared[database] = s
	}
	return shared[database]
}

// EachAlone is Each on a server of the test's own, for one that changes
// settings, moves the clock or restarts. Configure may be nil.
func EachAlone(t *testing.T, configure func(*app.Config), test func(t *testing.T, firm *Firm)) {
	t.Helper()
	OnEachDatabase(t, func(t *testing.T, database string) { test(t, NewServer(t, database, configure).NewFirm(t)) })
}

// NewServer boots a server that lasts for the test. Configure may be nil.
func NewServer(t *testing.T, database string, configure func(*app.Config)) *Server {
	t.Helper()
	s, err := boot(database, configure)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

func boot(database string, configure func(*app.Config)) (_ *Server, err error) {
	s := &Server{Config: app.Defaults(), Clock: &Clock{}, Client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.close())
		}
	}()
	s.Clock.Set(Start)
	s.Config.Clock, s.Config.RateLimit = s.Clock.Now, 0
	s.Config.Backups.Keep = 0 // or every test that moves the clock or restarts would take one
	s.Config.Log = slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))
	s.Config.Documents.Reader = sharedReader()
	if s.Config.DataDir, err = os.MkdirTemp("", "claimdesk-test-"); err != nil {
		return nil, err
	}
	dir := s.Config.DataDir
	s.discard = append(s.discard, func() error { return os.RemoveAll(dir) })
	if database == Postgres {
		var drop func() error
		if s.Config.DatabaseURL, drop, err = migratedPostgres(); err != nil {
			return nil, err
		}
		s.discard = append(s.discard, drop)
	}
	if configure != nil {
		configure(&s.Config)
	}
	if s.Config.DataDir == dir && s.Config.DatabaseURL == "" {
		if err := migratedSQLite(dir); err != nil {
			return nil, err
		}
	}
	return s, s.start()
}

func (s *Server) start() error {
	ctx, cancel := context.WithCancel(context.Background())
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		cancel()
		return err
	}
	s.URL = "http://" + listener.Addr().String()
	config := s.Config
	if config.PublicURL == "" {
		config.PublicURL = s.URL
	}
	opened, err := app.Open(ctx, config)
	if err != nil {
		cancel()
		return errors.Join(err, listener.Close())
	}
	served := make(chan error, 1)
	go func() { served <- opened.Serve(ctx, listener) }()
	s.App = opened
	s.stop = func() error {
		s.stop = nil
		s.Client.CloseIdleConnections()
		cancel()
		return errors.Join(<-served, opened.Close())
	}
	return nil
}

// Restart stops the server and starts it again on the same data, with Config as it now is. Its URL changes.
func (s *Server) Restart(t *testing.T) {
	t.Helper()
	if err := errors.Join(s.stop(), s.start()); err != nil {
		t.Fatal(err)
	}
}

func (s *Server) close() (err error) {
	if s.stop != nil {
		err = s.stop()
	}
	for _, discard := range s.discard {
		err = errors.Join(err, discard())
	}
	return err
}
