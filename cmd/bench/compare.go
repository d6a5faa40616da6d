package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core/op"
)

// comparison is a target that is a ratio of two things. It returns a sentence for the report.
type comparison struct {
	name    string
	measure func(ctx context.Context, o options, large *world) (string, error)
}

var comparisons = []comparison{
	{"get_claim against the floor", againstFloor}, {"request log", againstNoLog}, {"OAuth token", againstKey},
	{"plugin call", againstWhoami}, {"policy", underPolicy}, {"admin import", underImport},
}

// interleave times two sets of calls in turn, and returns the rates of the round whose ratio is the median.
// The machine's speed drifts, so only figures from one round can be compared.
func interleave(o options, first, second []call) (a, b float64, _ error) {
	rounds := make([][2]float64, max(9, o.rounds))
	for round := range rounds {
		for i := range 2 {
			side := (round + i) % 2 // neither always follows the other
			timed, err := drive([2][]call{first, second}[side], max(o.duration, time.Second/2))
			if err != nil {
				return 0, 0, err
			}
			rounds[round][side] = timed.rate
		}
	}
	slices.SortFunc(rounds, func(x, y [2]float64) int { return cmp.Compare(x[0]/x[1], y[0]/y[1]) })
	return rounds[len(rounds)/2][0], rounds[len(rounds)/2][1], nil
}

// gets are calls of get_claim over MCP on claims picked at random, by each of the credentials in turn.
func (w *world) gets(ctx context.Context, server *process, credentials ...string) (calls []call, err error) {
	calls = make([]call, 10_000)
	for i := 0; i < len(calls) && err == nil; i++ {
		calls[i], err = toolCall(ctx, server.url, credentials[i%len(credentials)], "get_claim", op.Args{"claim": op.Quote(pick(w.random, w.Claims))})
	}
	return calls, err
}

// againstFloor holds get_claim over MCP against a tool that does nothing.
func againstFloor(ctx context.Context, o options, w *world) (_ string, err error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	floor, err := start(ctx, self, "--"+floorFlag)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, floor.stop()) }()
	nothing, err := toolCall(ctx, floor.url, w.Key, floorTool, op.Args{})
	if err != nil {
		return "", err
	}
	gets, err := w.gets(ctx, w.server, w.Key)
	if err != nil {
		return "", err
	}
	idle := w.server.memory()
	get, empty, err := interleave(o, gets, []call{nothing})
	return fmt.Sprintf("get_claim over MCP at %d claims: %.0f a second, %.2f of a tool that does nothing (%.0f); the target is 0.33. Memory: %d MB before, %d MB after",
		w.size, get, get/empty, empty, idle, w.server.memory()), err
}

// againstNoLog compares two servers on the same data, of which one keeps no request log.
func againstNoLog(ctx context.Context, o options, w *world) (_ string, err error) {
	quiet, err := start(ctx, o.binary, append(slices.Clone(w.server.cmd.Args[1:]), "--request-log-days=0")...)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, quiet.stop()) }()
	var calls [2][]call
	for i, server := range []*process{w.server, quiet} {
		if calls[i], err = w.gets(ctx, server, w.Key); err != nil {
			return "", err
		}
	}
	logged, unlogged, err := interleave(o, calls[0], calls[1])
	return fmt.Sprintf("get_claim with the request log: %.0f a second, %.1f%% fewer than without (%.0f); the target is under 10%%",
		logged, 100*(1-logged/unlogged), unlogged), err
}
