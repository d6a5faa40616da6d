package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/pgtemp"
	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// world is one database, the binary serving it, and the same data opened in
// this process for setting calls up.
type world struct {
	firm
	size   int
	app    *app.App
	server *process
	// data are the flags that lead the binary to this world's data.
	data   []string
	random *rand.Rand

	owner, bot *core.Actor
	// back is how far in the past this process's clock is, while it writes the firm's history.
	back atomic.Int64
	// opened counts the claims added since then.
	opened  atomic.Int64
	release []func() error
}

// firm is what is known of the measured firm.
type firm struct {
	OwnerEmail, Key, Team, Member string
	// Claims are all of them, and Scenes those that a sample can be played on.
	Claims, Scenes []string
	// RareNames each belong to one to five claims.
	RareNames []string
}

const loopback = samples.WebhookAllow

func newWorld(ctx context.Context, o options, size int, keep string) (_ *world, err error) {
	w := &world{size: size, random: rand.New(rand.NewPCG(o.seed, 0))} //nolint:gosec // seeded on purpose
	defer func() {
		if err != nil {
			err = errors.Join(err, w.close())
		}
	}()
	config := app.Defaults()
	config.Clock = func() time.Time { return time.Now().Add(-time.Duration(w.back.Load())) }
	config.Mail.Outbox, config.Webhooks.Allow = true, []string{loopback}
	if config.DataDir = keep; keep == "" {
		if config.DataDir, err = os.MkdirTemp("", "claimdesk-bench-"); err != nil {
			return nil, err
		}
		w.release = append(w.release, func() error { return os.RemoveAll(config.DataDir) })
	}
	if o.postgres != "" {
		if config.DatabaseURL, _, err = pgtemp.NewDatabase(ctx, o.postgres); err != nil {
			return nil, err
		}
	}
	if w.app, err = app.Open(ctx, config); err != nil {
		return nil, err
	}
	w.release = append(w.release, w.app.Close)
	if err := samples.Prepare(ctx, w.app.Plugins); err != nil {
		return nil, err
	}
	if err := w.fill(ctx, o, filepath.Join(config.DataDir, fmt.Sprintf("bench-%d-%d.json", size, o.seed))); err != nil {
		return nil, err
	}

	w.data = []string{"--data=" + config.DataDir, "--database-url=" + config.DatabaseURL}
	// The rate limit is set high rather than off, so that its cost is measured.
	if w.server, err = start(ctx, o.binary, "serve", "--addr=127.0.0.1:0", "--rate-limit=100000000", "--mail-outbox", "--backup-keep=0", "--webhook-allow="+loopback,
		"--webhook-ca-file="+o.caFile, "--data="+config.DataDir, "--database-url="+config.DatabaseURL); err != nil {
		return nil, err
	}
	w.release = append(w.release, w.server.stop)
	return w, w.settle(ctx)
}

// fill generates the data, unless the manifest shows that a kept folder has it.
func (w *world) fill(ctx context.Context, o options, manifest string) error {
	if kept, err := os.ReadFile(manifest); err == nil { //nolint:gosec // the folder given with --keep
		if err := json.Unmarshal(kept, &w.firm); err != nil {
			return err
		}
		return w.signIn(ctx)
	}
	began := time.Now()
	if err := w.generate(ctx, o); err != nil {
		return err
	}
	w.opened.Store(0)
	progress("generated %d claims in %v", w.size, time.Since(began).Round(time.Second))
	text, err := json.Marshal(w.firm)
	return errors.Join(err, os.WriteFile(manifest, text, 0o600))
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
	for i := len(w.release) - 1; i >= 0; i-- {
		err = errors.Join(err, w.release[i]())
	}
	w.release = nil
	return err
}

// as makes set-up calls in this process. A failure panics, as a sample cannot return one; attempt turns it back into an error.
func (w *world) as(ctx context.Context, actor *core.Actor) func(string, samples.Args) gjson.Result {
	return func(operation string, input samples.Args) gjson.Result {
		args, err := op.ArgsOf(input)
		var result op.Result
		var current *core.Actor
		if err == nil {
			current, err = w.afresh(ctx, actor)
		}
		if err == nil {
			result, err = w.app.Dispatcher.Call(ctx, current, operation, args, op.Exact)
		}
		if err != nil {
			panic(setupError{fmt.Errorf("set up with %s: %w", operation, err)})
		}
		w.count(operation)
		return gjson.ParseBytes(result.Body)
	}
}

// afresh reads an actor again, since some samples change their password.
func (w *world) afresh(ctx context.Context, actor *core.Actor) (*core.Actor, error) {
	current, err := w.app.Actors.ByID(ctx, actor.Kind, actor.ID)
	if err == nil {
		current.Via = actor.Via
	}
	return current, err
}

func (w *world) count(operation string) {
	if operation == "create_claim" || operation == "convert_lead" {
		w.opened.Add(1)
	}
}

type setupError struct{ error }

func attempt(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case setupError:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}

func (w *world) scene(ctx context.Context, claim string) samples.Scene {
	return samples.Scene{
		Claim: claim, Team: w.Team, Member: w.Member, Today: core.DateOf(time.Now().In(w.owner.Firm.Zone)),
		Owner: w.as(ctx, w.owner), Bot: w.as(ctx, w.bot),
	}
}
