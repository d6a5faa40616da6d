package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/claimdesk/claimdesk/core/op"
)

const pluginRow = "plugin call"

// againstWhoami interleaves a warm call of the depreciation example, which makes no callback, with whoami.
func againstWhoami(ctx context.Context, o options, w *world) (_ string, err error) {
	if !o.only.MatchString(pluginRow) {
		return "", nil
	}
	if err := installExample(ctx, w, "depreciation"); err != nil {
		return "", err
	}
	owner := func(operation string) error {
		return attempt(func() { w.as(ctx, w.owner)(operation, args{"name": "depreciation"}) })
	}
	if err := owner("enable_plugin"); err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, owner("disable_plugin")) }()

	whoami, err := toolCall(ctx, w.server.url, w.Key, "whoami", op.Args{})
	if err != nil {
		return "", err
	}
	calculate, err := toolCall(ctx, w.server.url, w.Key, "depreciation-calculate",
		op.Args{"items": []byte(`[{"description":"Roof","replacement_cost":"18400","age_years":12,"useful_life_years":25}]`)})
	if err != nil {
		return "", err
	}
	if _, err := drive([]call{calculate}, 0); err != nil { // starts the process
		return "", err
	}
	var rounds [2][]figures
	for range max(5, o.rounds) {
		for i, one := range []call{whoami, calculate} {
			round, err := drive([]call{one}, 500*time.Millisecond)
			if err != nil {
				return "", err
			}
			rounds[i] = append(rounds[i], round)
		}
	}
	base, plugin := median(rounds[0]), median(rounds[1])
	return fmt.Sprintf("\nA warm %s over MCP: %.0f a second, %.2f of whoami (%.0f); the target is 0.33", pluginRow, plugin.rate, plugin.rate/base.rate, base.rate), nil
}

func installExample(ctx context.Context, w *world, name string) error {
	dir, err := os.MkdirTemp("", "claimdesk-bench-plugin-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, name)
	build := exec.CommandContext(ctx, "go", "build", "-o", path, "github.com/claimdesk/claimdesk/plugins/examples/"+name) //nolint:gosec // our own example
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build the %s plugin: %w\n%s", name, err, output)
	}
	binary, err := os.ReadFile(path) //nolint:gosec // just built
	if err == nil {
		_, err = w.app.Plugins.Install(ctx, binary)
	}
	return err
}
