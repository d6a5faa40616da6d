package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
	"github.com/claimdesk/claimdesk/core"
)

func (c Client) mcpCommand() *cobra.Command {
	var tools string
	cmd := &cobra.Command{
		Use: "mcp", Short: "Serve MCP on standard input and output, for an app that cannot connect by URL", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			server, err := c.server()
			if err != nil {
				return err
			}
			b := &bridge{Client: c, address: server + c.MCPPath, out: cmd.OutOrStdout(), log: cmd.ErrOrStderr()}
			if given, _ := url.Parse(c.URL); tools != "" || given.Query().Has("tools") { // it has been checked
				b.address += "?" + url.Values{"tools": {cmp.Or(tools, given.Query().Get("tools"))}}.Encode()
			}
			done := make(chan error, 1)
			go func() { done <- b.serve(cmd.Context(), cmd.InOrStdin()) }()
			select {
			case err = <-done:
			case <-cmd.Context().Done(): // reading cannot be interrupted
			}
			return err
		},
	}
	cmd.Flags().StringVar(&tools, "tools", "", "compact, for a short tool list that still reaches everything")
	return cmd
}

// bridge passes each message to the server as it is. The SDK's client would end the
// session at the first 429, where an app should hear of it and carry on.
type bridge struct {
	Client
	address string

	mu       sync.Mutex // guards the rest
	out, log io.Writer
	// version is what initialize agreed on, for the revisions that have it.
	version string
}

func (b *bridge) serve(ctx context.Context, in io.Reader) error {
	var group errgroup.Group
	group.SetLimit(16)
	lines := bufio.NewReader(in)
	for {
		line, err := lines.ReadBytes('\n')
		if message := bytes.TrimSpace(line); gjson.GetBytes(message, "method").Str == "initialize" {
			err = cmp.Or(b.relay(ctx, message), err) // what follows needs its version
		} else if len(message) > 0 {
			group.Go(func() error { return b.relay(ctx, message) })
		}
		if errors.Is(err, io.EOF) {
			return group.Wait()
		} else if err != nil {
			return errors.Join(err, group.Wait())
		}
	}
}

func (b *bridge) relay(ctx context.Context, message []byte) error {
	r, err := b.post(ctx, message)
	answer := gjson.ParseBytes(r.body)
	if err == nil && r.status != http.StatusAccepted && !answer.Get("jsonrpc").Exists() && !answer.Get("0.jsonrpc").Exists() {
		err = r.refusal()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if err != nil {
		fmt.Fprintln(b.log, "claimdesk:", err)
		if r.body, err = failure(message, err); err != nil {
			return err
		}
	}
	if len(r.body) == 0 {
		return nil
	}
	b.version = cmp.Or(answer.Get("result.protocolVersion").Str, b.version)
	_, err = fmt.Fprintf(b.out, "%s\n", bytes.TrimSpace(r.body))
	return err
}

func (b *bridge) post(ctx context.Context, message []byte) (reply, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, b.address, bytes.NewReader(message))
	if err != nil {
		return reply{}, err
	}
	params := gjson.GetBytes(message, "params")
	b.mu.Lock()
	version := cmp.Or(params.Get(`_meta.io\.modelcontextprotocol/protocolVersion`).Str, b.version)
	b.mu.Unlock()
	for name, value := range map[string]string{
		"Authorization": "Bearer " + b.Key, "Content-Type": "application/json", "MCP-Protocol-Version": version,
		"Mcp-Method": gjson.GetBytes(message, "method").Str, "Mcp-Name": cmp.Or(params.Get("name").Str, params.Get("uri").Str),
	} {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	return b.send(request, httpapi.ClientStdio)
}

// failure answers a request that the server did not. A notification gets nothing.
func failure(message []byte, cause error) ([]byte, error) {
	decoded, _ := jsonrpc.DecodeMessage(message) // the server says what is wrong with a bad one
	request, ok := decoded.(*jsonrpc.Request)
	if !ok || !request.IsCall() {
		return nil, nil
	}
	var data json.RawMessage
	if refusal, ok := errors.AsType[*core.Error](cause); ok {
		data = refusal.JSON()
	}
	return jsonrpc.EncodeMessage(&jsonrpc.Response{ID: request.ID, Error: &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: cause.Error(), Data: data}})
}
