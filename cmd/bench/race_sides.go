package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/claimdesk/claimdesk/adapters/mcp"
	"github.com/claimdesk/claimdesk/adapters/rest"
	"github.com/claimdesk/claimdesk/cmd/app/pgtemp"
)

// peerTools is where make bench-peers installs the peers.
const peerTools = ".tools/peers"

// The sides, as the table names them. Ours are on SQLite, over MCP, with the large firm, unless they say otherwise.
const (
	ourMCP       = "Claimdesk over MCP"
	ourREST      = "Claimdesk over REST"
	ourPostgres  = "Claimdesk on PostgreSQL"
	teamBot      = "a bot limited to one team of four"
	leanTwin     = "one firm (lean)"
	tenTimes     = "ten times the claims (lean)"
	manyFirms    = "the claims in 200 firms (lean)"
	toolbox      = "MCP Toolbox"
	pocketBase   = "PocketBase"
	fixedFloor   = "a fixed MCP result"
	durableFloor = "a durable insert"
)

// runningOrder keeps the sides of each contest close in time.
var runningOrder = []string{pocketBase, ourREST, fixedFloor, teamBot, durableFloor, ourMCP, toolbox, ourPostgres, tenTimes, leanTwin, manyFirms}

// side is one way of answering questions.
type side struct {
	name string
	// server is nil for a side that runs in this process.
	server *process
	// ask returns no call for a question that the side has no part in.
	ask func(q question) (call, error)
	// world and callers are where its questions come from. A peer has none, and gets those put to our large firm.
	world   *world
	callers []caller
}

// field is all that a race runs on.
type field struct {
	// worlds are by the name of a side, and home has the large firm, which the peers are given.
	worlds map[string]*world
	home   *world
	// dir is a temporary folder.
	dir      string
	postgres *pgtemp.Server
	tables   []peerTable
}

func (f *field) close(ctx context.Context) (err error) {
	for _, w := range f.worlds {
		err = errors.Join(err, w.close())
	}
	if f.postgres != nil {
		err = errors.Join(err, f.postgres.Stop(ctx))
	}
	return errors.Join(err, os.RemoveAll(f.dir))
}

// prepare makes the data that the named sides need, and starts them.
func (f *field) prepare(ctx context.Context, o options, names []string) (sides []side, err error) {
	needs := func(some ...string) bool {
		return slices.ContainsFunc(some, func(name string) bool { return slices.Contains(names, name) })
	}
	if f.dir, err = os.MkdirTemp("", "claimdesk-peers-"); err != nil {
		return nil, err
	}
	if needs(toolbox) {
		if f.postgres, err = startPostgres(ctx); err != nil {
			return nil, err
		}
	}
	large := o.firmOf(o.large)
	lean := layout{claims: o.large, firms: 1, lean: true}
	if o.lean {
		large = lean
	}
	// The largest is made on a core of its own.
	var group errgroup.Group
	var largest *world
	if needs(tenTimes) {
		group.Go(func() (err error) {
			largest, err = newWorld(ctx, o, layout{claims: 10 * o.large, firms: 1, lean: true})
			return err
		})
	}
	group.Go(func() (err error) {
		add := func(name string, needed bool, o options, l layout) {
			if needed && err == nil {
				f.worlds[name], err = newWorld(ctx, o, l)
			}
		}
		onPostgres := o
		onPostgres.postgres = f.postgres
		add(ourMCP, needs(ourMCP, ourREST, toolbox), o, large)
		add(ourPostgres, needs(ourPostgres), onPostgres, large)
		add(manyFirms, needs(manyFirms), o, layout{claims: o.large, firms: 200, lean: true})
		if f.home = f.worlds[ourMCP]; o.lean && f.home != nil {
			f.worlds[leanTwin] = f.home
		} else {
			add(leanTwin, needs(leanTwin), o, lean)
		}
		if began := time.Now(); needs(toolbox, pocketBase) && err == nil {
			f.tables, err = f.home.copyOut(ctx)
			progress("read the claims for the peers in %v", since(began))
		}
		return err
	})
	err = group.Wait()
	if f.worlds[tenTimes] = largest; err != nil {
		return nil, err
	}
	for _, name := range names {
		began := time.Now()
		s, err := f.start(ctx, name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if s.name = name; time.Since(began) > time.Second {
			progress("loaded %s in %v", name, since(began))
		}
		sides = append(sides, s)
	}
	f.tables = nil
	return sides, nil
}

func (f *field) start(ctx context.Context, name string) (side, error) {
	switch name {
	case toolbox:
		return startToolbox(ctx, f)
	case pocketBase:
		return startPocketBase(ctx, f)
	case fixedFloor:
		return startFixedFloor(ctx, f)
	case durableFloor:
		return startDurableFloor(ctx, f)
	case ourREST:
		return f.home.overREST(ctx), nil
	case teamBot:
		return f.home.overMCP(ctx, f.home.TeamBot), nil
	}
	w := f.worlds[name]
	var callers []caller
	for _, each := range w.firms {
		callers = append(callers, each.caller)
	}
	s := w.overMCP(ctx, callers...)
	if name == ourMCP {
		s.world = nil // it shares its questions with the peers
	}
	return s, nil
}

func (w *world) overMCP(ctx context.Context, callers ...caller) side {
	return side{server: w.server, world: w, callers: callers, ask: func(q question) (call, error) {
		tool, input, _ := q.operation()
		request, err := toolRequest(ctx, w.server.url+mcp.Path, tool, input, "Authorization", "Bearer "+q.key)
		return ourMCPReplies.checked(request, q), err
	}}
}

func (w *world) overREST(ctx context.Context) side {
	return side{server: w.server, ask: func(q question) (call, error) {
		name, input, _ := q.operation()
		operation, err := w.app.Dispatcher.Catalogue().Find(name)
		if err != nil {
			return nil, err
		}
		request, err := rest.NewRequest(ctx, w.server.url, q.key, operation.Route, input)
		return ourRESTReplies.checked(request, q), err
	}}
}
