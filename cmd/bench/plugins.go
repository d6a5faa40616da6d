package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/claimdesk/claimdesk/core/op"
)

// againstWhoami interleaves a warm call of the depreciation example, which makes no callback, with whoami.
func againstWhoami(ctx context.Context, o options, _ *world) (_ string, err error) {
	w, err := newWorld(ctx, o.afresh(), o.firmOf(100))
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, w.close()) }()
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
	plugin, base, err := interleave(o, []call{calculate}, []call{whoami})
	return fmt.Sprintf("A warm plugin call over MCP: %.0f a second, %.2f of whoami (%.0f); the target is 0.33", plugin, plugin/base, base), err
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
