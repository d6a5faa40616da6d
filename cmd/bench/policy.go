package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
)

const (
	policyBots  = 1000
	policyLines = 200
	policyTeams = 10
)

// underPolicy compares get_claim on two small firms: one has a single bot and no
// policy file; on the other, many bots take turns under a long one.
func underPolicy(ctx context.Context, o options, _ *world) (_ string, err error) {
	var calls [2][]call
	for i := range calls {
		w, startErr := newWorld(ctx, o.afresh(), o.firmOf(200))
		if startErr != nil {
			return "", startErr
		}
		defer func() { err = errors.Join(err, w.close()) }()
		keys := []string{w.Key}
		if i == 1 {
			if keys, err = w.crowd(ctx); err != nil {
				return "", err
			}
		}
		if calls[i], err = w.gets(ctx, w.server, keys...); err != nil {
			return "", err
		}
		if _, err := drive(calls[i], 0); err != nil { // each bot's first call, which a server that has been up a while is past
			return "", err
		}
	}
	plain, ruled, err := interleave(o, calls[0], calls[1])
	return fmt.Sprintf("get_claim from %d bots under %d policy lines: %.0f a second, %.1f%% slower than from one bot under none (%.0f); the target is under 10%%",
		policyBots, policyLines, ruled, 100*(plain/ruled-1), plain), err
}

// crowd adds the bots, gives the server a policy that singles out many of them, and returns their keys.
func (w *world) crowd(ctx context.Context) (keys []string, err error) {
	var lines []string
	if err := attempt(func() {
		do := w.as(ctx, w.owner)
		var teams []string
		for n := range policyTeams {
			teams = append(teams, do("create_team", args{"name": fmt.Sprint("Ruled ", n)}).Get("id").Str)
		}
		for n := range policyBots {
			bot := do("create_bot", args{"name": fmt.Sprint("Bot ", n), "preset": pick(w.random, []string{"read_only", "full_access"})})
			keys = append(keys, bot.Get("key").Str)
			area := pick(w.random, []string{"claims", "notes", "documents", "email"})
			rule := pick(w.random, []string{area + ", read, *, " + pick(w.random, teams), area + ", write, *, *", "*, *, upload_document, *"})
			lines = append(lines, fmt.Sprintf("p, %s, bot:%s, %s, deny", w.owner.Firm.ID, bot.Get("id").Str, rule))
		}
	}); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp("", "claimdesk-bench-policy-")
	if err != nil {
		return nil, err
	}
	w.release = append([]func() error{func() error { return os.Remove(file.Name()) }}, w.release...)
	_, err = file.WriteString(strings.Join(lines[:policyLines], "\n"))
	if err = errors.Join(err, file.Close(), w.server.stop()); err != nil {
		return nil, err
	}
	again, err := start(ctx, w.server.cmd.Args[0], append(w.server.cmd.Args[1:], "--policy="+file.Name())...)
	if err != nil {
		return nil, err
	}
	*w.server = *again // the world stops this one in the end
	return keys, w.settle(ctx)
}
