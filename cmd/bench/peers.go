package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app/pgtemp"
)

// peerTools is where make bench-peers installs the peers.
const peerTools = ".tools/peers"

// The sides, as the table names them.
const (
	ourMCP       = "Claimdesk, MCP"
	ourREST      = "Claimdesk, REST"
	teamBot      = "team-limited bot, MCP"
	toolbox      = "MCP Toolbox"
	pocketBase   = "PocketBase"
	fixedFloor   = "floor: a fixed MCP result"
	durableFloor = "floor: a durable insert"
)

// side is one way of answering questions.
type side struct {
	name string
	// server is nil for a side that runs in this process.
	server *process
	// ask returns no call for a question that the side has no part in.
	ask func(q question) (call, error)
}

// measured is the median round of one side at one job.
type measured struct {
	figures
	memory string
}

// comparePeers times the same five jobs here and on each peer, and prints them side by side.
func comparePeers(ctx context.Context, o options) (err error) {
	w, err := newWorld(ctx, o, o.large, o.keep)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.close()) }()
	idle := w.server.memory()
	sides, err := w.startSides(ctx, o)
	if err != nil {
		return err
	}
	debug.FreeOSMemory() // the copy of the claims, which the load tool should not be collecting

	results := map[job]map[string]measured{}
	for _, j := range jobs {
		if !o.only.MatchString(string(j)) {
			continue
		}
		if results[j], err = w.race(ctx, o, j, sides); err != nil {
			return fmt.Errorf("%s: %w", j, err)
		}
	}
	return printPeers(o, idle, results)
}

// startSides loads and starts the peers. They end when the world closes.
func (w *world) startSides(ctx context.Context, o options) ([]side, error) {
	began := time.Now()
	dir, err := os.MkdirTemp("", "claimdesk-peers-")
	if err != nil {
		return nil, err
	}
	w.release = append(w.release, func() error { return os.RemoveAll(dir) })
	data := peerSetup{dir: dir, postgres: o.postgres}
	if data.tables, err = w.copyOut(ctx); err != nil {
		return nil, fmt.Errorf("read our claims: %w", err)
	}
	progress("read %d claims in %v", len(data.tables[claimsTable].records), time.Since(began).Round(time.Millisecond))
	starters := []func(context.Context, peerSetup) (side, error){w.overMCP, w.startToolbox, w.asTeamBot, w.startFixedFloor}
	if o.postgres == "" {
		server, err := pgtemp.Start(ctx, postgresSettings...)
		if err != nil {
			return nil, err
		}
		w.release = append(w.release, func() error { return server.Stop(ctx) })
		data.postgres = server.URL
		starters = append(starters, w.overREST, w.startPocketBase, w.startDurableFloor)
	}
	sides := make([]side, len(starters))
	for i, start := range starters {
		if sides[i], err = start(ctx, data); err != nil {
			return nil, err
		}
	}
	progress("loaded the peers in %v", time.Since(began).Round(time.Second))
	return sides, nil
}

// peerSetup is what a side may need in order to start.
type peerSetup struct {
	// dir is a temporary folder, and postgres the URL of the server to make a database on.
	dir, postgres string
	tables        []peerTable
}

// race gives every side the same questions, in turns. The first round only warms them up.
func (w *world) race(ctx context.Context, o options, j job, sides []side) (map[string]measured, error) {
	questions, err := w.questions(ctx, j)
	if err != nil {
		return nil, err
	}
	calls := make([][]call, len(sides))
	for i, s := range sides {
		for _, q := range questions {
			c, err := s.ask(q)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", s.name, err)
			}
			if c != nil {
				calls[i] = append(calls[i], c)
			}
		}
	}
	rounds, results := make([][]figures, len(sides)), map[string]measured{}
	for n := range o.rounds + 1 {
		for i, s := range sides {
			if calls[i] == nil {
				continue
			}
			// Each round starts elsewhere in the questions, and at the same place on every side.
			from := n * len(calls[i]) / (o.rounds + 1)
			round, err := drive(slices.Concat(calls[i][from:], calls[i][:from]), o.duration)
			if err = errors.Join(err, w.settle(ctx)); err != nil {
				return nil, fmt.Errorf("%s: %w", s.name, err)
			}
			if n == 0 {
				continue
			}
			rounds[i] = append(rounds[i], round)
			result := measured{figures: median(rounds[i])}
			if s.server != nil {
				result.memory = s.server.memory()
			}
			results[s.name] = result
		}
	}
	progress("measured %s", j)
	return results, nil
}
