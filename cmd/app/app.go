// Package app is the only wiring: it opens the database, joins modules to
// adapters and serves the result. The binary, the demo and the tests all start here.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	_ "time/tzdata" // deadlines must not depend on the host's zone files

	"github.com/claimdesk/claimdesk/adapters/blob"
	"github.com/claimdesk/claimdesk/adapters/jobs"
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

func (a *App) assemble(ctx context.Context) (err error) {
	w := &wiring{App: a}
	if err := a.checkStoreIsFree(ctx); err != nil {
		return err
	}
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

// Jobs returns what runs the app's jobs and chores.
func (a *App) Jobs() *jobs.Runner { return a.jobs.Runner }

// Close releases the database and whatever else is open.
func (a *App) Close() error {
	var errs []error
	for _, release := range slices.Backward(a.closers) {
		errs = append(errs, release())
	}
	return errors.Join(errs...)
}
