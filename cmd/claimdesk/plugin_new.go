package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/claimdesk/claimdesk/modules/firmplugins"
)

const (
	sdkModule = "github.com/claimdesk/claimdesk"
	// starter is the example that a new plugin is a copy of, so the copy always suits the checkout's SDK.
	starter = "plugins/examples/starter"
)

func newPluginCommand() *cobra.Command {
	var checkout string
	cmd := &cobra.Command{
		Use: "new NAME", Short: "Write a plugin to start from, in a new folder of that name", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name := args[0]
			if err := firmplugins.CheckName(name); err != nil {
				return err
			}
			files, err := starterFiles(cmd.Context(), name, checkout)
			if err != nil {
				return err
			}
			if err := os.Mkdir(name, 0o750); err != nil {
				return err
			}
			for file, content := range files {
				if err := os.WriteFile(filepath.Join(name, file), content, 0o644); err != nil { //nolint:gosec // source code, in a folder with a checked name
					return err
				}
			}
			fmt.Fprintf(os.Stderr, "Wrote %s. Next:\n  cd %[1]s && go test && go build -o %[1]s . && claimdesk plugin install ./%[1]s\n", name)
			return nil
		},
	}
	cmd.Flags().StringVar(&checkout, "sdk", ".", "a checkout of Claimdesk, which has the SDK")
	return cmd
}

func starterFiles(ctx context.Context, name, checkout string) (map[string][]byte, error) {
	checkout, err := filepath.Abs(checkout)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, path := range []string{starter + "/main.go", starter + "/main_test.go", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(checkout, path)) //nolint:gosec // the developer chose it
		if err != nil {
			return nil, fmt.Errorf("--sdk must name a checkout of Claimdesk, and %s is not one: %w", checkout, err)
		}
		files[filepath.Base(path)] = content
	}
	files["main.go"] = bytes.ReplaceAll(files["main.go"], []byte("starter"), []byte(name))

	// The checkout's own versions are the ones that its go.sum vouches for.
	list := exec.CommandContext(ctx, "go", "list", "-deps", "-test", "-f",
		"{{with .Module}}{{if .Main}}go {{.GoVersion}}{{else}}\t{{.Path}} {{.Version}} // indirect{{end}}{{end}}", "./"+starter)
	list.Dir, list.Stderr = checkout, os.Stderr
	listed, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("ask Go what the SDK needs: %w", err)
	}
	lines := slices.Compact(slices.Sorted(strings.Lines(string(listed))))
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "\n" })
	needs, version := lines[:len(lines)-1], lines[len(lines)-1] // a tab sorts first
	files["go.mod"] = fmt.Appendf(nil, "module example.com/%s\n\n%s\nrequire %s v0.0.0\n\nrequire (\n%s)\n\nreplace %[3]s => %[5]q\n",
		name, version, sdkModule, strings.Join(needs, ""), checkout)
	return files, nil
}
