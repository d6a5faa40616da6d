package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"

	"github.com/claimdesk/claimdesk/core/op"
)

// commandOperations are also timed as commands and over stdio. Both pass any operation on in the same way, so a few stand for all.
var commandOperations = []string{"get_claim", "search_claims", "add_claim_note", "get_claim_brief", "list_endpoints", "create_claim", "update_claim"}

// client runs the binary as the measured bot's.
func (w *world) client(ctx context.Context, arguments ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, w.server.cmd.Path, arguments...) //nolint:gosec // the binary under test
	cmd.Env, cmd.Stderr = append(slices.Clone(w.server.cmd.Env), "CLAIMDESK_URL="+w.server.url, "CLAIMDESK_KEY="+w.Key), os.Stderr
	return cmd
}

// command starts a process for each call, as a script would.
func (w *world) command(ctx context.Context, operation string, input op.Args) call {
	return func() (int, error) {
		out, err := w.client(ctx, "call", operation, string(input.JSON())).Output()
		if err != nil || !bytes.Contains(out, []byte("}")) {
			return 0, errors.Join(err, fmt.Errorf("claimdesk call %s printed %.500q", operation, out))
		}
		return len(out), nil
	}
}

// bridge is a running claimdesk mcp. Each of the load's connections has one.
type bridge struct {
	in  io.Writer
	out *bufio.Reader
}

func (w *world) startBridges(ctx context.Context) error {
	w.bridges = make(chan bridge, connections)
	for range connections {
		cmd := w.client(ctx, "mcp")
		in, inErr := cmd.StdinPipe()
		out, outErr := cmd.StdoutPipe()
		if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
			return err
		}
		w.release = append(w.release, func() error { return errors.Join(in.Close(), cmd.Wait()) })
		w.bridges <- bridge{in, bufio.NewReaderSize(out, 1<<20)}
	}
	_, err := drive(slices.Repeat([]call{w.overBridge("whoami", op.Args{})}, connections), 0) // waits until they have started
	return err
}

func (w *world) overStdio(ctx context.Context, tool string, input op.Args) (_ call, err error) {
	if w.bridges == nil {
		err = w.startBridges(ctx)
	}
	return w.overBridge(tool, input), err
}

func (w *world) overBridge(tool string, input op.Args) call {
	message := append(toolMessage(tool, input), '\n')
	return func() (int, error) {
		b := <-w.bridges
		defer func() { w.bridges <- b }()
		if _, err := b.in.Write(message); err != nil {
			return 0, err
		}
		reply, err := b.out.ReadSlice('\n')
		if err == nil && !bytes.Contains(reply, []byte(toolSuccess)) {
			err = fmt.Errorf("%s over stdio: %.500s", tool, reply)
		}
		return len(reply), err
	}
}
