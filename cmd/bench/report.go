package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
)

type result struct {
	row
	small, large figures
}

// slowdown is how many times slower the row is on the large firm.
func (r result) slowdown() float64 { return r.small.rate / r.large.rate }

func benchmark(ctx context.Context, o options) (err error) {
	hooks, err := newReceiver()
	if err != nil {
		return err
	}
	defer hooks.close()
	o.caFile = hooks.caFile
	large, err := newWorld(ctx, o, o.large, o.keep)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, large.close()) }()
	small, err := newWorld(ctx, o, o.small, "")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, small.close()) }()

	rows, err := operationRows(o, large.app.Dispatcher.Catalogue())
	if err != nil {
		return err
	}
	var headlines []string
	for _, c := range comparisons {
		if !o.only.MatchString(c.name) {
			continue
		}
		line, err := c.measure(ctx, o, large, small)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		progress("%s", line)
		headlines = append(headlines, line)
	}

	var results []result
	var failures []error
	for _, r := range inOrder(slices.Concat(pageRows(o), rows, briefRows(o), flowRows(hooks))) {
		if !o.only.MatchString(r.name) {
			continue
		}
		if int(small.opened.Load()) > o.small { // measuring has doubled it
			fresh, err := newWorld(ctx, o, o.small, "")
			if err != nil {
				return err
			}
			stale := small
			if small = fresh; stale.close() != nil {
				progress("the last small firm's server did not stop cleanly")
			}
		}
		measured, failure := measure(ctx, o, r, small, large)
		if failure != nil { // the other rows are still worth having
			progress("%v", failure)
			if failures = append(failures, failure); ctx.Err() != nil {
				break
			}
			continue
		}
		results = append(results, measured)
		progress("%-40s %-5s %7.0f %7.0f a second", r.name, r.via, measured.small.rate, measured.large.rate)
	}

	database := "SQLite"
	if o.postgres != "" {
		database = "PostgreSQL"
	}
	fmt.Printf("\n%s, seed %d, %d cores, %d connections, median of %d rounds\n", database, o.seed, runtime.NumCPU(), connections, o.rounds)
	fmt.Printf("%s\n\n", strings.Join(headlines, "\n"))
	return errors.Join(append(failures, printTable(o, results))...)
}

func measure(ctx context.Context, o options, r row, small, large *world) (result, error) {
	var rounds [2][]figures
	for range o.rounds {
		for i, w := range []*world{small, large} {
			round, err := r.round(ctx, w)
			if err != nil {
				return result{}, fmt.Errorf("%s by %s: %w", r.name, r.via, err)
			}
			rounds[i] = append(rounds[i], round)
		}
	}
	return result{r, median(rounds[0]), median(rounds[1])}, nil
}

func printTable(o options, results []result) error {
	slices.SortStableFunc(results, func(a, b result) int { return cmp.Compare(b.slowdown(), a.slowdown()) })
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Worst gap first\tVia\t/s at %d\t/s at %d\tSlower by\tp50 ms\tp99 ms\tBytes at %[1]d\tBytes at %[2]d\n", o.small, o.large)
	for _, r := range results {
		fmt.Fprintf(table, "%s\t%s\t%.0f\t%.0f\t%.2f\t%.1f\t%.1f\t%d\t%d\n", r.name, r.via, r.small.rate, r.large.rate, r.slowdown(),
			r.large.p50.Seconds()*1000, r.large.p99.Seconds()*1000, r.small.bytes, r.large.bytes)
	}
	return table.Flush()
}
