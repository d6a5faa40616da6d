package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
)

// contest sets one side against another.
type contest struct {
	// name is what --against calls it.
	name, ours, theirs string
	// goals are the least ratios of the rates.
	goals map[job]float64
	// tails are the jobs on which our p99 must also be no worse.
	tails []job
	// floors are sides that do the least that a job could.
	floors []string
}

func ratios(get, list, search, note float64) map[job]float64 {
	return map[job]float64{getJob: get, listJob: list, rareJob: search, commonJob: search, noteJob: note}
}

// nearly is within 1.5 times, and within 3 on search.
var nearly = ratios(1/1.5, 1/1.5, 1/3.0, 1/1.5)

var contests = []contest{
	{"toolbox", ourMCP, toolbox, ratios(2, 1.5, 2, 1.2), []job{getJob, rareJob, commonJob}, []string{fixedFloor, durableFloor}},
	{"pocketbase", ourREST, pocketBase, ratios(3, 3, 3, 2), nil, nil},
	{"postgres", ourPostgres, toolbox, ratios(1, 1, 1, 0.6), nil, nil},
	{"million", tenTimes, leanTwin, nearly, nil, nil},
	{"firms", manyFirms, leanTwin, nearly, nil, nil},
	{"team", teamBot, ourMCP, nearly, nil, nil},
}

// The most megabytes that the server may hold.
const (
	idleMemory   = 60
	loadedMemory = 150
)

func contestNames() (names []string) {
	for _, c := range contests {
		names = append(names, c.name)
	}
	return names
}

func chooseContests(names []string) ([]contest, error) {
	for _, name := range names {
		if name != "all" && !slices.Contains(contestNames(), name) {
			return nil, fmt.Errorf("--against takes all, %s, not %q", strings.Join(contestNames(), ", "), name)
		}
	}
	return slices.DeleteFunc(slices.Clone(contests), func(c contest) bool { return !slices.Contains(names, c.name) && !slices.Contains(names, "all") }), nil
}

func printRace(o options, chosen []contest, results map[job]rounds, idle map[string]int) error {
	fmt.Printf("\n%d claims, seed %d, %d cores, %d connections, median of %d rounds of %v. CPU is a call's, PostgreSQL's included.\n",
		o.large, o.seed, runtime.NumCPU(), connections, o.rounds, o.duration)
	which := "Lean data"
	if o.lean {
		which = "All the data is lean: it"
	}
	fmt.Println(which, "has claims, policyholders, notes and the notes' audit entries, and nothing else that hangs on a claim.")
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, c := range chosen {
		c.print(table, results)
	}
	fmt.Fprintf(table, "\nMB, without mapped files or PostgreSQL\tIdle (goal %d)\tPeak (goal %d)\n", idleMemory, loadedMemory)
	for _, name := range runningOrder {
		var peak int
		for _, job := range results {
			for _, round := range job[name] {
				peak = max(peak, round.memory)
			}
		}
		if before, ours := idle[name]; peak > 0 && ours {
			fmt.Fprintf(table, "%s\t%d %s\t%d %s\n", name, before, verdict(before < idleMemory), peak, verdict(peak < loadedMemory))
		} else if peak > 0 && (name == toolbox || name == pocketBase || name == ourREST) {
			fmt.Fprintf(table, "%s\t\t%d\n", name, peak)
		}
	}
	return table.Flush()
}

func (c contest) print(table io.Writer, results map[job]rounds) {
	ratio := func(j job, of func(figures) float64) float64 {
		return medianRatio(results[j][c.ours], results[j][c.theirs], of)
	}
	measured := slices.SortedFunc(maps.Keys(results), func(a, b job) int { return cmp.Compare(ratio(a, rate)/c.goals[a], ratio(b, rate)/c.goals[b]) })
	fmt.Fprintf(table, "\n%s | %s\nWorst gap first\tRatio\tGoal\t\tBy CPU\tA second\tCPU µs\tLoad tool µs\tp50 ms\tp99 ms\tBytes\n", c.ours, c.theirs)
	for _, j := range measured {
		a, b, judged := median(results[j][c.ours]), median(results[j][c.theirs]), verdict(ratio(j, rate) >= c.goals[j])
		if slices.Contains(c.tails, j) && ratio(j, p99) > 1 {
			judged = verdict(false) + ", p99 worse"
		}
		fmt.Fprintf(table, "%s\t%.2f\t%.2f\t%s\t%.2f\t%.0f | %.0f\t%d | %d\t%d | %d\t%.1f | %.1f\t%.1f | %.1f\t%d | %d\n", j, ratio(j, rate), c.goals[j], judged, 1/ratio(j, cpu),
			a.rate, b.rate, a.cpu.Microseconds(), b.cpu.Microseconds(), a.toolCPU.Microseconds(), b.toolCPU.Microseconds(),
			milliseconds(a.p50), milliseconds(b.p50), milliseconds(a.p99), milliseconds(b.p99), a.bytes, b.bytes)
	}
	for _, j := range measured {
		for _, name := range c.floors {
			if floor := results[j][name]; floor != nil {
				fmt.Fprintf(table, "The floor of %s, %s: %.0f a second, of which the two reach %.2f | %.2f\n",
					j, name, median(floor).rate, medianRatio(results[j][c.ours], floor, rate), medianRatio(results[j][c.theirs], floor, rate))
			}
		}
	}
}
