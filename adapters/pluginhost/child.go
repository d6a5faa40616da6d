package pluginhost

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/claimdesk/claimdesk/plugins/protocol"
)

// lastWordsTime is how long output is read for after the process has ended. A program that left its group may hold the pipes open.
const lastWordsTime = time.Second

// child is go-plugin's runner.Runner. Its own would hand over the server's
// standard input and folder, and leave behind the programs that a plugin runs.
type child struct {
	path, scratch  string
	env            []string
	output         *output
	stdout, stderr *os.File

	mu     sync.Mutex
	pid    int
	killed bool

	// done closes when the process has ended, and exit then says how.
	done chan struct{}
	exit string
}

func (c *child) Start(ctx context.Context) (err error) {
	// Nothing is written to standard input: the SDK exits when it closes, as it does however the server ends.
	var ours, theirs [3]*os.File
	var errs [3]error
	theirs[0], ours[0], errs[0] = os.Pipe()
	ours[1], theirs[1], errs[1] = os.Pipe()
	ours[2], theirs[2], errs[2] = os.Pipe()
	c.stdout, c.stderr = ours[1], ours[2]
	defer closeAll(theirs[:])

	var cmd *exec.Cmd
	if err = errors.Join(errs[:]...); err == nil {
		for cmd, err = c.spawn(theirs); busy(err) && ctx.Err() == nil; cmd, err = c.spawn(theirs) {
			time.Sleep(time.Millisecond)
		}
	}
	if err != nil {
		closeAll(ours[:])
		return err
	}
	go func() {
		_ = cmd.Wait() // ProcessState has it
		c.kill()       // whatever it started
		c.exit = cmd.ProcessState.String()
		close(c.done)
		time.AfterFunc(lastWordsTime, func() { closeAll(ours[:]) })
	}()
	return nil
}

func (c *child) spawn(files [3]*os.File) (*exec.Cmd, error) {
	cmd := &exec.Cmd{
		Path: c.path, Dir: c.scratch, Stdin: files[0], Stdout: files[1], Stderr: files[2], SysProcAttr: ownGroup(),
		Env: append(slices.Clip(c.env), protocol.ScratchVariable+"="+c.scratch, "TMPDIR="+c.scratch),
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.killed {
		return nil, errClosed
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	c.pid = cmd.Process.Pid
	return cmd, nil
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close() // a pipe, or nil
	}
}

func (c *child) ended() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

// kill signals only once, since the id may later be another process's.
func (c *child) kill() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pid != 0 && !c.killed {
		killGroup(c.pid)
	}
	c.killed = true
}

func (c *child) Kill(context.Context) error { c.kill(); return nil }
func (c *child) Wait(context.Context) error { <-c.done; return nil }

// Stdout carries the handshake, which is counted but not logged.
func (c *child) Stdout() io.ReadCloser {
	return io.NopCloser(io.TeeReader(c.stdout, counter{c.output}))
}

func (c *child) Stderr() io.ReadCloser           { return c.stderr }
func (c *child) Name() string                    { return c.path }
func (c *child) Diagnose(context.Context) string { return "" }

// ID is empty for a process that never started.
func (c *child) ID() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pid == 0 {
		return ""
	}
	return strconv.Itoa(c.pid)
}

func (*child) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (*child) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
