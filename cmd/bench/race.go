package main

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
)

// rounds are one job's figures, by side.
type rounds map[string][]figures

// raceAll times the same five jobs on each side of the chosen contests, and judges those.
func raceAll(ctx context.Context, o options) (err error) {
	chosen, err := chooseContests(o.against)
	if err != nil {
		return err
	}
	names := slices.DeleteFunc(slices.Clone(runningOrder), func(name string) bool {
		return !slices.ContainsFunc(chosen, func(c contest) bool { return name == c.ours || name == c.theirs || slices.Contains(c.floors, name) })
	})
	f := &field{worlds: map[string]*world{}}
	defer func() { err = errors.Join(err, f.close(ctx)) }()
	sides, err := f.prepare(ctx, o, names)
	if err != nil {
		return err
	}
	idle := map[string]int{}
	for name, w := range f.worlds {
		if w != nil {
			idle[name] = w.server.memory()
		}
	}

	results := map[job]rounds{}
	for _, j := range jobs {
		if !o.only.MatchString(string(j)) {
			continue
		}
		if results[j], err = f.race(ctx, o, j, sides); err != nil {
			return fmt.Errorf("%s: %w", j, err)
		}
		progress("measured %s", j)
	}
	return printRace(o, chosen, results, idle)
}

// calls are each side's for a job.
func (f *field) calls(ctx context.Context, j job, sides []side) (_ [][]call, err error) {
	var shared []question
	if f.home != nil {
		if shared, err = f.home.questions(ctx, j, []caller{f.home.caller}); err != nil {
			return nil, err
		}
	}
	calls := make([][]call, len(sides))
	for i, s := range sides {
		questions := shared
		if s.world != nil {
			questions, err = s.world.questions(ctx, j, s.callers)
		}
		for n := 0; n < len(questions) && err == nil; n++ {
			var c call
			if c, err = s.ask(questions[n]); c != nil {
				calls[i] = append(calls[i], c)
			}
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return calls, nil
}

// race gives the sides their questions in turns. The first round only warms them up.
func (f *field) race(ctx context.Context, o options, j job, sides []side) (rounds, error) {
	calls, err := f.calls(ctx, j, sides)
	if err != nil {
		return nil, err
	}
	debug.FreeOSMemory() // now, so that the load tool collects nothing during a round
	results := rounds{}
	for n := range o.rounds + 1 {
		for turn := range sides {
			i := turn
			if n%2 == 1 { // no side always follows another
				i = len(sides) - 1 - turn
			}
			if calls[i] == nil {
				continue
			}
			s, timer := sides[i], drive
			if s.server != nil {
				timer = s.server.drive
			}
			// Each round starts elsewhere in the questions, and at the same place on every side.
			from := n * len(calls[i]) / (o.rounds + 1)
			round, err := timer(slices.Concat(calls[i][from:], calls[i][:from]), o.duration)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", s.name, err)
			}
			if f.isOurs(s.server) {
				round = s.server.settle(round)
			}
			if n > 0 {
				results[s.name] = append(results[s.name], round)
			}
		}
	}
	return results, nil
}

func (f *field) isOurs(server *process) bool {
	for _, w := range f.worlds {
		if w != nil && w.server == server {
			return true
		}
	}
	return false
}
