package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
)

// result is a row's median round on the large firm, and how it compares.
type result struct {
	row
	figures
	// cost is how many times slower it is than its yardstick, and cpuCost the same by the server's CPU.
	cost, cpuCost float64
	// slowdown is how many times slower it is than on the small firm.
	slowdown float64
}

func benchmark(ctx context.Context, o options) (err error) {
	hooks, err := newReceiver()
	if err != nil {
		return err
	}
	defer hooks.close()
	o.caFile = hooks.caFile
	large, err := newWorld(ctx, o, o.firmOf(o.large))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, large.close()) }()
	var small *world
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
		line, err := c.measure(ctx, o, large)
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
		if o.small > 0 && (small == nil || int(small.opened.Load()) > o.small) { // measuring has doubled it
			if small.close() != nil {
				progress("the last small firm's server did not stop cleanly")
			}
			if small, err = newWorld(ctx, o.afresh(), o.firmOf(o.small)); err != nil {
				return err
			}
		}
		measured, failure := measure(ctx, o, r, rows, small, large)
		if failure != nil { // the other rows are still worth having
			progress("%v", failure)
			if failures = append(failures, failure); ctx.Err() != nil {
				break
			}
			continue
		}
		if results = append(results, measured); len(results)%25 == 0 {
			progress("measured %d rows", len(results))
		}
	}

	database := "SQLite"
	if o.postgres != nil {
		database = "PostgreSQL"
	}
	fmt.Printf("\n%s, %d claims, seed %d, %d cores, %d connections, median of %d rounds\n", database, o.large, o.seed, runtime.NumCPU(), connections, o.rounds)
	fmt.Printf("%s\n\n", strings.Join(headlines, "\n"))
	return errors.Join(append(failures, printTable(o, results))...)
}

// measure times a row's yardstick, the row, and the row on the small firm, in turns.
func measure(ctx context.Context, o options, r row, operations []row, small, large *world) (result, error) {
	type turn struct {
		row
		on     *world
		rounds []figures
	}
	base, own, few := turn{on: large}, turn{row: r, on: large}, turn{row: r, on: small}
	for _, other := range operations {
		if other.name == r.against.name && other.via == r.against.via {
			base.row = other
		}
	}
	for range o.rounds {
		for _, t := range []*turn{&base, &own, &few} {
			if t.round == nil || t.on == nil {
				continue
			}
			round, err := t.round(ctx, t.on)
			if err != nil {
				return result{}, fmt.Errorf("%s by %s: %w", t.name, t.via, err)
			}
			t.rounds = append(t.rounds, round)
		}
	}
	measured := result{row: r, figures: median(own.rounds)}
	if base.rounds != nil {
		measured.cost, measured.cpuCost = medianRatio(base.rounds, own.rounds, rate), medianRatio(own.rounds, base.rounds, cpu)
	}
	if few.rounds != nil {
		measured.slowdown = medianRatio(few.rounds, own.rounds, rate)
	}
	return measured, nil
}

func printTable(o options, results []result) error {
	if len(results) == 0 {
		return nil
	}
	slices.SortStableFunc(results, worstFirst)
	figure := func(format string, value float64) string {
		if value > 0 { // what was not measured is 0, or not a number
			return fmt.Sprintf(format, value)
		}
		return ""
	}
	verdicts := map[string]int{}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Worst gap first\tVia\tCost\tGoal\t\tOf\tBy CPU\t/s\tCPU µs\tp50 ms\tp99 ms\tBytes\t%s\n", figure("Slower than at %.0f", float64(o.small)))
	for _, r := range results {
		var judged, of string
		if r.cost > 0 {
			if of = r.against.name; r.against.limit > 0 {
				judged = verdict(r.gap() <= 1)
			} else {
				of = r.against.via
			}
		}
		verdicts[judged]++
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%.0f\t%s\t%.1f\t%.1f\t%d\t%s\n", r.name, r.via, figure("%.1f", r.cost), figure("%.0f", r.against.limit), judged, of,
			figure("%.1f", r.cpuCost), r.rate, figure("%.0f", float64(r.cpu.Microseconds())), milliseconds(r.p50), milliseconds(r.p99), r.bytes, figure("%.1f", r.slowdown))
	}
	fmt.Fprintf(table, "%d rows met their goal, %d missed it, and %d are yardsticks or exempt.\n", verdicts[verdict(true)], verdicts[verdict(false)], verdicts[""])
	return table.Flush()
}
