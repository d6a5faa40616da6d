package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/pgtemp"
	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/core"
)

// world is one database, the binary serving it, and the same data opened in
// this process for setting calls up.
type world struct {
	// firms are the measured ones, and firm is the first of them.
	*firm
	firms  []*firm
	size   int
	app    *app.App
	db     *sql.DB
	server *process
	// bridges are started by the first call over stdio.
	bridges chan bridge
	// dir is the data folder, and postgres the database's URL, or empty for SQLite.
	dir, postgres string
	random        *rand.Rand

	owner, bot *core.Actor
	// back is how far in the past this process's clock is, while it writes a firm's history.
	back atomic.Int64
	// opened counts the claims added since then.
	opened  atomic.Int64
	release []func() error
}

// caller is a bot, and what it can reach.
type caller struct {
	Key    string
	Claims []string
	// RareNames are surnames that few of those claims have.
	RareNames []string
}

// firm is what is known of a measured firm. Its claims are spread over four teams.
type firm struct {
	caller
	OwnerEmail, Team, Member string
	// TeamBot is limited to Team, and Scenes are that team's claims that a sample can be played on.
	TeamBot caller
	Scenes  []string
	// ids are those of the firm, its owner, Member and its bot. They and the teams are known only while it is filled.
	ids, teams []string
}

const loopback = samples.WebhookAllow

// newWorld fills a database and serves it.
func newWorld(ctx context.Context, o options, l layout) (_ *world, err error) {
	w := &world{size: l.claims, random: seeded(o.seed, 0)}
	defer func() {
		if err != nil {
			err = errors.Join(err, w.close())
		}
	}()
	if err := w.fill(ctx, o, l); err != nil {
		return nil, err
	}
	// The rate limit is set high rather than off, so that its cost is measured.
	if w.server, err = start(ctx, o.binary, append([]string{"serve", "--addr=127.0.0.1:0", "--rate-limit=100000000", "--mail-outbox", "--backup-keep=0",
		"--webhook-allow=" + loopback, "--webhook-ca-file=" + o.caFile}, w.dataFlags()...)...); err != nil {
		return nil, err
	}
	w.server.database = o.postgres
	w.release = append(w.release, w.server.stop)
	return w, w.settle(ctx)
}

// dataFlags lead the binary to this world's data.
func (w *world) dataFlags() []string {
	return []string{"--data=" + w.dir, "--database-url=" + w.postgres}
}

func (w *world) sqliteFile() string { return filepath.Join(w.dir, app.DatabaseFile) }

// open uses a folder, or else a temporary one, and makes a database on a PostgreSQL server if it is given one.
func (w *world) open(ctx context.Context, dir string, server *pgtemp.Server) (err error) {
	if w.dir = dir; dir == "" {
		if w.dir, err = os.MkdirTemp("", "claimdesk-bench-"); err != nil {
			return err
		}
		w.release = append(w.release, func() error { return os.RemoveAll(w.dir) })
	}
	if server != nil {
		var drop func() error
		if w.postgres, drop, err = pgtemp.NewDatabase(ctx, server.URL); err != nil {
			return err
		}
		w.release = append(w.release, drop)
	}
	if err := w.connect(ctx); err != nil {
		return err
	}
	w.release = append(w.release, func() error { return errors.Join(w.app.Close(), w.db.Close()) })
	return nil
}

func (w *world) connect(ctx context.Context) error {
	config := app.Defaults()
	config.Clock = func() time.Time { return time.Now().Add(-time.Duration(w.back.Load())) }
	config.DataDir, config.DatabaseURL = w.dir, w.postgres
	config.Mail.Outbox, config.Webhooks.Allow = true, []string{loopback}
	opened, err := app.Open(ctx, config)
	if err != nil {
		return err
	}
	if w.app = opened; w.postgres == "" {
		w.db, err = sql.Open("sqlite", w.sqliteFile()+"?_pragma=busy_timeout(10000)")
	} else {
		w.db, err = sql.Open("pgx", w.postgres)
	}
	return err
}

// keptFolder is named by all that decides its data, the schema included, so that none is reused once it is stale.
func keptFolder(ctx context.Context, o options, l layout) (string, error) {
	if o.keep == "" || o.postgres != nil {
		return "", nil
	}
	empty := &world{}
	if err := empty.open(ctx, "", nil); err != nil {
		return "", errors.Join(err, empty.close())
	}
	schema, err := texts(ctx, empty.db, "SELECT sql FROM sqlite_schema ORDER BY name")
	return filepath.Join(o.keep, fmt.Sprintf("%d-claims-%08x", l.claims, crc32.ChecksumIEEE(fmt.Append(nil, l, o.seed, schema)))), errors.Join(err, empty.close())
}

// fill makes the data, unless a manifest shows that a kept folder has all of it.
func (w *world) fill(ctx context.Context, o options, l layout) error {
	dir, err := keptFolder(ctx, o, l)
	if err != nil {
		return err
	}
	const manifest = "bench.json"
	var kept []byte
	if dir != "" {
		if kept, err = os.ReadFile(filepath.Join(dir, manifest)); errors.Is(err, os.ErrNotExist) { //nolint:gosec // in the folder given with --keep
			err = os.RemoveAll(dir) // what an interrupted run left
		}
	}
	if err == nil {
		err = w.open(ctx, dir, o.postgres)
	}
	began := time.Now()
	if err == nil && kept != nil {
		err = json.Unmarshal(kept, &w.firms)
	} else if err == nil {
		err = w.multiply(ctx, o, l)
	}
	if err != nil {
		return err
	}
	w.firm = w.firms[0]
	if err := errors.Join(w.signIn(ctx), samples.Prepare(ctx, w.app.Plugins)); err != nil || kept != nil {
		return err
	}
	if err := attempt(func() { w.filePages(ctx, l.pages) }); err != nil {
		return err
	}
	progress("made %+v in %v", l, since(began))
	text, err := json.Marshal(w.firms)
	return errors.Join(err, os.WriteFile(filepath.Join(w.dir, manifest), text, 0o600))
}

func (w *world) signIn(ctx context.Context) (err error) {
	if w.owner, err = w.app.Actors.ByEmail(ctx, w.OwnerEmail); err != nil {
		return err
	}
	w.owner.Via = core.ViaCLI
	if w.Key != "" {
		if w.bot, err = w.app.Actors.ByKey(ctx, w.Key); err == nil {
			w.bot.Via = core.ViaAPI
		}
	}
	return err
}

// settle waits for the server to work off its jobs, so that they take nothing from the next measurement.
func (w *world) settle(ctx context.Context) error { return w.app.Jobs().Settle(ctx) }

func (w *world) close() (err error) {
	if w == nil {
		return nil
	}
	for _, release := range slices.Backward(w.release) {
		err = errors.Join(err, release())
	}
	w.release = nil
	return err
}
