// Command chaos keeps clients writing to the built server while it is killed, its
// database is killed and its disk fills, and then checks that nothing was lost or doubled.
// With --soak it runs a steady load in place of that, and looks for leaks. It needs Linux.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/pflag"
)

type options struct {
	binary         string
	short          bool
	kills, crashes int
	soak           time.Duration
	seed           uint64
}

func main() {
	var o options
	pflag.StringVar(&o.binary, "binary", "bin/claimdesk", "the server to test")
	pflag.IntVar(&o.kills, "kills", 100, "how often to kill the server on SQLite")
	pflag.IntVar(&o.crashes, "rounds", 10, "how often to kill each replica and PostgreSQL in turn")
	pflag.BoolVar(&o.short, "short", false, "a few kills, and webhooks' retries brought forward in place of waiting for them")
	pflag.DurationVar(&o.soak, "soak", 0, "run a mixed load on both databases for so long, and kill nothing")
	pflag.Uint64Var(&o.seed, "seed", 1, "chooses the moments of the kills")
	pflag.Parse()
	if o.short {
		o.kills, o.crashes = 5, 1
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, o)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "chaos:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	if err := isolate(); err != nil {
		return err
	}
	if o.soak > 0 {
		other := make(chan error)
		go func() { other <- trial(ctx, o, "Soak on PostgreSQL", onPostgres, soak) }()
		return errors.Join(trial(ctx, o, "Soak on SQLite", onSQLite, soak), <-other)
	}
	return errors.Join(
		trial(ctx, o, "SQLite, server killed", onSQLite, killServer),
		trial(ctx, o, "SQLite, disk full", onSQLite, fillDisk),
		trial(ctx, o, "PostgreSQL and S3, replicas and database killed", onPostgres, killInTurn),
	)
}

// trial sets a site up, lets clients work while trouble runs, and checks what is left.
func trial(ctx context.Context, o options, name string, build func(context.Context, *site) error, trouble func(context.Context, *site) (string, error)) (err error) {
	began := time.Now()
	s, err := newSite(ctx, o, build)
	defer func() {
		if err = errors.Join(err, s.close()); err != nil {
			err = fmt.Errorf("%s: %w\nThe end of the servers' log:\n%s", name, err, s.log.tail())
		}
	}()
	if err != nil {
		return err
	}
	finish := s.work(ctx)
	did, err := trouble(ctx, s)
	if err != nil {
		s.client.giveUp()
	}
	cases, failed := finish()
	if err = errors.Join(err, failed); err != nil {
		return err
	}
	if err := s.verify(ctx, cases); err != nil {
		return err
	}
	fmt.Printf("%s: %s\n  %d writes acknowledged, each there once, after %d retries, of which %d replayed a write whose answer was lost; %d webhooks arrived (%s)\n",
		name, did, len(cases)*writesPerCase, s.client.retries.Load(), s.client.replays.Load(), len(cases)*len(events), time.Since(began).Round(time.Second))
	return nil
}
