package main

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"
	"text/tabwriter"
)

// contest sets one side against another.
type contest struct {
	ours, theirs string
	// targets are the least ratios of the rates.
	targets map[job]float64
	// tails are the jobs on which our p99 must also be no worse.
	tails []job
}

func ratios(get, list, search, note float64) map[job]float64 {
	return map[job]float64{getJob: get, listJob: list, rareJob: search, commonJob: search, noteJob: note}
}

var (
	teamContest    = contest{teamBot, ourMCP, ratios(1/1.5, 1/1.5, 1/3.0, 1/1.5), nil}
	sqliteContests = []contest{
		{ourMCP, toolbox, ratios(2, 1.5, 2, 1.2), []job{getJob, rareJob, commonJob}},
		{ourREST, pocketBase, ratios(3, 3, 3, 2), nil},
		teamContest,
	}
	postgresContests = []contest{{ourMCP, toolbox, ratios(1, 1, 1, 0.6), nil}, teamContest}
)

func printPeers(o options, idle string, results map[job]map[string]measured) error {
	database, contests := "SQLite", sqliteContests
	if o.postgres != "" {
		database, contests = "PostgreSQL", postgresContests
	}
	fmt.Printf("\nClaimdesk on %s, %d claims, seed %d, %d cores, %d connections, median of %d rounds of %v\n",
		database, o.large, o.seed, runtime.NumCPU(), connections, o.rounds, o.duration)
	fmt.Printf("Memory is the server's after its last round, without mapped files or PostgreSQL. Claimdesk held %s at the start.\n", idle)
	measuredJobs := slices.DeleteFunc(slices.Clone(jobs), func(j job) bool { return results[j] == nil })
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, c := range contests {
		ratio := func(j job) float64 { return results[j][c.ours].rate / results[j][c.theirs].rate }
		fmt.Fprintf(table, "\n%s | %s\nWorst gap first\tRatio\tTarget\t\tA second\tp50 ms\tp99 ms\tBytes\tMemory\n", c.ours, c.theirs)
		for _, j := range slices.SortedStableFunc(slices.Values(measuredJobs), func(a, b job) int {
			return cmp.Compare(ratio(a)/c.targets[a], ratio(b)/c.targets[b])
		}) {
			a, b, verdict := results[j][c.ours], results[j][c.theirs], "met"
			if ratio(j) < c.targets[j] {
				verdict = "MISSED"
			} else if slices.Contains(c.tails, j) && a.p99 > b.p99 {
				verdict = "MISSED on p99"
			}
			fmt.Fprintf(table, "%s\t%.2f\t%.2f\t%s\t%.0f | %.0f\t%.1f | %.1f\t%.1f | %.1f\t%d | %d\t%s | %s\n", j, ratio(j), c.targets[j], verdict, a.rate, b.rate,
				a.p50.Seconds()*1000, b.p50.Seconds()*1000, a.p99.Seconds()*1000, b.p99.Seconds()*1000, a.bytes, b.bytes, a.memory, b.memory)
		}
	}
	fmt.Fprintln(table)
	for _, j := range measuredJobs {
		for _, name := range []string{fixedFloor, durableFloor} {
			if floor, ok := results[j][name]; ok {
				fmt.Fprintf(table, "%s, %s: %.0f a second. Over MCP, Claimdesk reaches %.2f of it and Toolbox %.2f.\n",
					j, name, floor.rate, results[j][ourMCP].rate/floor.rate, results[j][toolbox].rate/floor.rate)
			}
		}
	}
	return table.Flush()
}
