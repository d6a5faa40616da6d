package apptest

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"
)

// The import paths of plugins that tests run.
const (
	Depreciation = "github.com/claimdesk/claimdesk/plugins/examples/depreciation"
	Followup     = "github.com/claimdesk/claimdesk/plugins/examples/followup"
	// Rogue has a tool for each way to misbehave.
	Rogue = "github.com/claimdesk/claimdesk/cmd/app/apptest/testdata/rogue"
)

var builds, installs sync.Map

func once[T any](known *sync.Map, key any, work func() (T, error)) (T, error) {
	first, _ := known.LoadOrStore(key, sync.OnceValues(work))
	return first.(func() (T, error))() //nolint:forcetypeassert // each map holds one type
}

// PluginBinary builds a plugin, once for the package's tests.
func PluginBinary(t testing.TB, importPath string) []byte {
	t.Helper()
	binary, err := once(&builds, importPath, func() ([]byte, error) {
		dir, err := os.MkdirTemp("", "claimdesk-plugin-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		path := filepath.Join(dir, "plugin")
		build := exec.CommandContext(context.Background(), "go", "build", "-ldflags=-s -w", "-o", path, importPath) //nolint:gosec // one of ours
		build.Env = append(os.Environ(), "CGO_ENABLED=0")                                                           // as make builds, so that the compilation is shared
		if output, err := build.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("%w\n%s", err, output)
		}
		return os.ReadFile(path) //nolint:gosec // just built
	})
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

// RogueThat returns Rogue with a mode, which it reads from the end of its own file.
func RogueThat(t testing.TB, mode string) []byte {
	t.Helper()
	return slices.Concat(PluginBinary(t, Rogue), fmt.Appendf(nil, "%32s", "mode="+mode))
}

// Enable installs a plugin, once for the server, and enables it in the firm.
func (f *Firm) Enable(importPath string, access Args) {
	f.t.Helper()
	binary := PluginBinary(f.t, importPath)
	name, err := once(&installs, [2]any{f.Server, importPath}, func() (string, error) {
		installed, err := f.Plugins.Install(context.Background(), binary)
		return installed.Name, err
	})
	if err != nil {
		f.t.Fatal(err)
	}
	f.Owner.Do("enable_plugin", Args{"name": name, "access": access})
}

// WaitForExit fails unless a process, which need not be a child of this one, ends soon.
func WaitForExit(t testing.TB, pid string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	for tick := time.Tick(10 * time.Millisecond); Running(t, pid); <-tick {
		if ctx.Err() != nil {
			t.Fatalf("process %s is still running", pid)
		}
	}
}

// Running reports whether a process exists and has not ended.
func Running(t testing.TB, pid string) bool {
	t.Helper()
	id, err := strconv.Atoi(pid)
	if err != nil || id <= 0 {
		t.Fatalf("%q is not a process's id", pid)
	}
	process, err := os.FindProcess(id)
	stat, _ := os.ReadFile("/proc/" + pid + "/stat") //nolint:gosec // a number
	// In a container, nobody may collect an orphan that has ended.
	return err == nil && process.Signal(syscall.Signal(0)) == nil && !bytes.Contains(stat, []byte(") Z "))
}
