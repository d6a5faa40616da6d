//go:build interop

package interop

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// folderVariable names the folder in which the packages are installed, beside copies of the scripts.
const folderVariable = "CLAIMDESK_INTEROP"

// program is a Node program that is running.
type program struct {
	t      *testing.T
	cmd    *exec.Cmd
	input  io.WriteCloser
	output *bufio.Reader
	errors strings.Builder
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, script string, arguments ...string) *program {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	p := &program{t: t, cmd: exec.CommandContext(ctx, "node", append([]string{script}, arguments...)...)}
	if p.cmd.Dir = os.Getenv(folderVariable); p.cmd.Dir == "" {
		t.Fatal("run these tests with make interop")
	}
	home := t.TempDir()
	p.cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "MCP_REMOTE_CONFIG_DIR=" + home, "MCP_INSPECTOR_SECRET_STORE=memory", "NO_COLOR=1",
		"NODE_COMPILE_CACHE=" + p.cmd.Dir + "/cache",
	}
	p.cmd.Stderr, p.cmd.WaitDelay = &p.errors, time.Second
	output, err := p.cmd.StdoutPipe()
	must(t, err)
	p.output = bufio.NewReader(output)
	p.input, err = p.cmd.StdinPipe()
	must(t, err)
	must(t, p.cmd.Start())
	return p
}

func (p *program) line() string {
	p.t.Helper()
	line, err := p.output.ReadString('\n')
	if err != nil {
		p.t.Fatalf("%v ended early: %s", p.cmd.Args[1], p.finish())
	}
	return line
}

// said reads a line of JSON.
func (p *program) said() gjson.Result {
	p.t.Helper()
	return gjson.Parse(p.line())
}

// finish wants a clean exit, and returns the rest of the output.
func (p *program) finish() string {
	p.t.Helper()
	must(p.t, p.input.Close())
	rest, err := io.ReadAll(p.output)
	must(p.t, err)
	if err := p.cmd.Wait(); err != nil {
		p.t.Fatalf("%v: %v\n%s\n%s", p.cmd.Args[1], err, rest, p.errors.String())
	}
	return string(rest)
}
