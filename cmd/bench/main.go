// Command bench times every operation, page and command of a built claimdesk binary, and races
// five calls against other servers and other data. docs/performance.md has the method.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime/pprof"
	"strings"
	"sync"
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
	lean         bool
	rounds       int
	duration     time.Duration
	only         *regexp.Regexp
	against      []string
	keep         string
	// caFile holds the certificate of the benchmark's webhook receiver.
	caFile string
	// postgres is the server to make databases on, or nil for SQLite.
	postgres *pgtemp.Server
	// patterns plays them the first time.
	patterns func() ([]*pattern, error)
}

// firmOf is one firm with so many claims, and its share of the documents.
func (o options) firmOf(claims int) layout {
	return layout{claims: claims, firms: 1, pages: o.pages * claims / o.large}
}

// afresh is for a world that is not to be kept.
func (o options) afresh() options {
	o.keep = ""
	return o
}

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
	pflag.IntVar(&o.small, "small", 1000, "claims in the small firm; 0 times each row on the large one alone")
	pflag.IntVar(&o.large, "large", 100_000, "claims in the large firm")
	pflag.IntVar(&o.pages, "pages", 20_000, "pages of documents in the large firm; the small has them in proportion")
	pflag.IntVar(&o.rounds, "rounds", 3, "rounds, of which the median is reported")
	pflag.DurationVar(&o.duration, "duration", 200*time.Millisecond, "how long each read runs in a round")
	pflag.StringVar(&o.keep, "keep", "", "folder in which to keep the larger SQLite databases, and reuse them from")
	pflag.StringSliceVar(&o.against, "against", nil, "race five calls against any of: all, "+strings.Join(contestNames(), ", "))
	pflag.BoolVar(&o.lean, "lean", false, "with --against, give even the large firm only the rows that the five calls touch")
	only := pflag.String("only", "", "measure only the rows whose names match this regular expression")
	postgres := pflag.Bool("postgres", false, "time the rows on a throwaway PostgreSQL in place of SQLite")
	profile := pflag.String("cpuprofile", "", "file in which to write a profile of the benchmark itself")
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
	if *profile != "" {
		file, err := os.Create(*profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	o.patterns = sync.OnceValues(func() ([]*pattern, error) { return playPatterns(ctx, o) })
	if len(o.against) > 0 {
		if *postgres {
			return errors.New("to race on PostgreSQL, give --against postgres in place of --postgres")
		}
		return raceAll(ctx, o)
	}
	if *postgres {
		if o.postgres, err = startPostgres(ctx); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, o.postgres.Stop(ctx)) }()
	}
	return benchmark(ctx, o)
}

func startPostgres(ctx context.Context) (*pgtemp.Server, error) {
	return pgtemp.Start(ctx, "shared_buffers=512MB", "random_page_cost=1.1")
}

func progress(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

func since(began time.Time) time.Duration { return time.Since(began).Round(100 * time.Millisecond) }
