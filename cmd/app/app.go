// Package app is the only wiring: it opens the database, joins modules to
// adapters and serves the result. The binary, the demo and the tests all start here.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // deadlines must not depend on the host's zone files

	"github.com/claimdesk/claimdesk/adapters/blob"
	"github.com/claimdesk/claimdesk/adapters/server"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/accounts"
	"github.com/claimdesk/claimdesk/modules/email"
	"github.com/claimdesk/claimdesk/modules/exports"
	"github.com/claimdesk/claimdesk/modules/firmplugins"
	"github.com/claimdesk/claimdesk/modules/firms"
	"github.com/claimdesk/claimdesk/modules/imports"
	"github.com/claimdesk/claimdesk/ports"
)

// DatabaseFile is the SQLite database in the data folder.
const DatabaseFile = "claimdesk.db"

// App is an open Claimdesk. It does nothing by itself until Serve is called.
type App struct {
	Dispatcher *op.Dispatcher
	Actors     ports.Actors
	// Firms does what the operator does to firms.
	Firms *firms.Module
	// Plugins installs and removes plugins.
	Plugins *firmplugins.Module
	// Accounts signs members in.
	Accounts *accounts.Module
	// Imports and Exports move whole files, which no operation's input or reply can hold.
	Imports *imports.Module
	Exports *exports.Module

	config  Config
	db      *store.DB
	handler http.Handler
	front   front
	jobs    jobRunner
	closers []func() error
	mail    email.Setup
	policy  livePolicy

	installation store.Installation
	secret       secret
	blobs        *blob.Store
	nightly      sync.Mutex // held while the nightly backup is taken
}

// Open prepares the data, migrating it if need be, and wires everything together.
func Open(ctx context.Context, config Config) (*App, error) {
	a, err := connect(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := a.assemble(ctx); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

// connect opens the database, and nothing more.
func connect(ctx context.Context, config Config) (_ *App, err error) {
	if err := config.complete(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(config.DataDir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder: %w", err)
	}
	a := &App{config: config}
	if a.db, err = config.openDatabase(ctx); err != nil {
		return nil, err
	}
	a.closers = append(a.closers, a.db.Close)
	return a, nil
}

func (c *Config) openDatabase(ctx context.Context) (*store.DB, error) {
	if c.DatabaseURL == "" {
		return store.OpenSQLite(filepath.Join(c.DataDir, DatabaseFile))
	}
	return store.OpenPostgres(ctx, c.DatabaseURL)
}

func (c *Config) complete() (err error) {
	if c.Clock == nil {
		c.Clock = time.Now
	}
	if c.Log == nil {
		if c.Log, err = server.NewLog(os.Stderr, cmp.Or(c.Server.LogLevel, "info"), cmp.Or(c.Server.LogFormat, "text")); err != nil {
			return err
		}
	}
	if err := c.useDomain(); err != nil {
		return err
	}
	c.PublicURL = strings.TrimRight(c.PublicURL, "/")
	u, err := url.Parse(c.PublicURL)
	if c.PublicURL != "" && (err != nil || (u.Scheme != "http" && u.Scheme != "https") || c.PublicURL != u.Scheme+"://"+u.Host) {
		return fmt.Errorf("--public-url must be a scheme and host with no path, such as https://claims.example.com, not %q", c.PublicURL)
	}
	if c.RateLimit < 0 {
		return errors.New("--rate-limit cannot be negative; 0 means no limit")
	}
	return nil
}

func (a *App) assemble(ctx context.Context) (err error) {
	w := &wiring{App: a}
	if err := w.migrate(ctx); err != nil {
		return err
	}
	system := store.NewSystem(a.db)
	if w.installation, err = system.Install(ctx, a.config.Data == DemoData); err != nil {
		return err
	}
	switch {
	case a.config.Data == RealData && w.installation.Demo:
		return fmt.Errorf("%s holds the demo's sample data: run claimdesk demo, or choose another --data folder", a.config.DataDir)
	case a.config.Data == DemoData && !w.installation.Demo:
		return fmt.Errorf("%s holds real data, which the demo never touches: choose another --data folder", a.config.DataDir)
	}
	if a.config.Data == AnyData {
		if w.lastServed, err = system.LastServed(ctx); err != nil {
			return err
		}
	}
	a.config.PublicURL = cmp.Or(a.config.PublicURL, w.lastServed.PublicURL, "http://"+DefaultAddr)
	if w.secret, err = a.config.agreedSecret(ctx, system); err != nil {
		return err
	}
	if err := w.joinReplicas(ctx); err != nil {
		return err
	}
	a.Actors = firms.Actors{Directory: system}
	w.runner = op.NewRunner(a.db, &a.policy, a.config.Clock)
	if err := w.wire(ctx); err != nil {
		return err
	}
	return cmp.Or(w.loadPolicy(ctx), w.policyRefusal)
}

// PublicURL is the address that clients use.
func (a *App) PublicURL() string { return a.config.PublicURL }

// Reads counts the database's reads so far, for checking that a page makes a fixed number.
func (a *App) Reads() int64 { return a.db.Reads() }

// Close releases the database and whatever else is open.
func (a *App) Close() error {
	var errs []error
	for _, release := range slices.Backward(a.closers) {
		errs = append(errs, release())
	}
	return errors.Join(errs...)
}
