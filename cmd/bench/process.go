package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/claimdesk/claimdesk/cmd/app/pgtemp"
)

// process is a server that the benchmark started. Its first line of output ends in its address.
type process struct {
	cmd *exec.Cmd
	url string
	// database is the PostgreSQL that it works through, if any.
	database *pgtemp.Server
}

func start(ctx context.Context, program string, args ...string) (*process, error) {
	cmd := exec.CommandContext(ctx, program, args...) //nolint:gosec // the binary under test
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "CLAIMDESK_") })
	cmd.Env, cmd.Stderr = append(cmd.Env, "CLAIMDESK_LOG_LEVEL=warn"), os.Stderr
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	p := &process{cmd: cmd}
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s did not start: %w", program, err), p.stop())
	}
	p.url = strings.TrimSpace(line[strings.LastIndex(line, " ")+1:])
	return p, nil
}

func (p *process) stop() error {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // it may have ended already, which Wait reports
	return p.cmd.Wait()
}

const (
	floorFlag = "serve-floor"
	floorTool = "nothing"
)

// serveFloor is the least that an MCP call can cost: the same SDK and settings,
// with no authentication, no database and a fixed result.
func serveFloor(ctx context.Context, result string) error {
	debug.SetGCPercent(300)
	structured := json.RawMessage(result)
	server := mcp.NewServer(&mcp.Implementation{Name: "floor"}, nil)
	server.AddTool(&mcp.Tool{Name: floorTool, InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: result}}, StructuredContent: structured}, nil
		})
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Printf("http://%s\n", listener.Addr())
	web := &http.Server{ReadHeaderTimeout: time.Minute, Handler: mcp.NewStreamableHTTPHandler(
		func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})}
	context.AfterFunc(ctx, func() { _ = web.Close() })
	if err := web.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}
