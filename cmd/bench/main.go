// Command bench times every operation of a built claimdesk binary, through REST
// and MCP, on a small firm and a large one. docs/performance.md has the method.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/claimdesk/claimdesk/cmd/app/pgtemp"
)

type options struct {
	binary       string
	seed         uint64
	small, large int
	pages        int
	rounds       int
	duration     time.Duration
	only         *regexp.Regexp
	keep         string
	// caFile holds the certificate of the benchmark's webhook receiver.
	caFile string
	// postgres is the URL of the server to make databases on, or empty for SQLite.
	postgres string
}

var postgresSettings = []string{"shared_buffers=512MB", "random_page_cost=1.1"}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	var o options
	pflag.StringVar(&o.binary, "binary", "bin/claimdesk", "the server to measure")
	pflag.Uint64Var(&o.seed, "seed", 1, "seed of the data and of the choice of records")
	pflag.IntVar(&o.small, "small", 1000, "claims in the small firm")
	pflag.IntVar(&o.large, "large", 100_000, "claims in the large firm")
	pflag.IntVar(&o.pages, "pages", 20_000, "pages of documents in the large firm; the small has them in proportion")
	pflag.IntVar(&o.rounds, "rounds", 3, "rounds, of which the median is reported")
	pflag.DurationVar(&o.duration, "duration", 200*time.Millisecond, "how long each read runs in a round")
	pflag.StringVar(&o.keep, "keep", "", "folder in which to keep the large firm's SQLite data, and reuse it from")
	only := pflag.String("only", "", "measure only the rows whose names match this regular expression")
	postgres := pflag.Bool("postgres", false, "run on a throwaway PostgreSQL in place of SQLite")
	peers := pflag.Bool("peers", false, "compare five calls on the large firm with MCP Toolbox and PocketBase (see make bench-peers)")
	floor := pflag.Bool(floorFlag, false, "serve the MCP tool that does nothing (the benchmark starts this itself)")
	pflag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if *floor {
		return serveFloor(ctx, cmp.Or(pflag.Arg(0), "{}"))
	}
	if o.only, err = regexp.Compile(*only); err != nil {
		return err
	}
	if *postgres {
		if o.keep != "" {
			return errors.New("--keep is for SQLite")
		}
		server, startErr := pgtemp.Start(ctx, postgresSettings...)
		if startErr != nil {
			return startErr
		}
		defer func() { err = errors.Join(err, server.Stop(ctx)) }()
		o.postgres = server.URL
	}
	if *peers {
		return comparePeers(ctx, o)
	}
	return benchmark(ctx, o)
}

func progress(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
