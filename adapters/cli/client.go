// Package cli calls a running server as a bot: each of the server's operations as
// a command, and MCP over stdio. It knows no operation but the two that describe the rest.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Client is a bot's way to a server.
type Client struct {
	URL, Key string
	// NewRequest binds a call to its REST route.
	NewRequest func(ctx context.Context, serverURL, key string, route op.Route, args op.Args) (*http.Request, error)
	// MCPPath is where the server has MCP.
	MCPPath string
}

// A redirect would turn a POST into a GET.
var transport = &http.Client{
	Timeout:       10 * time.Minute,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

var errNoKey = errors.New("set CLAIMDESK_KEY to a bot's key, and CLAIMDESK_URL to the server's address")

// server is the address without a path, since people paste the one that they gave their AI app.
func (c Client) server() (string, error) {
	if c.Key == "" {
		return "", errNoKey
	}
	address, err := url.Parse(c.URL)
	if err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return "", fmt.Errorf("CLAIMDESK_URL must be an address such as https://claims.example.com, not %q", c.URL)
	}
	return address.Scheme + "://" + address.Host, nil
}

type reply struct {
	status int
	body   json.RawMessage
}

func (c Client) send(request *http.Request, as string) (reply, error) {
	request.Header.Set(httpapi.ClientHeader, as)
	request.Header.Set("User-Agent", "claimdesk-"+as)
	response, err := transport.Do(request) //nolint:gosec // to the server that the user named
	if err != nil {
		return reply{}, fmt.Errorf("reach the server at CLAIMDESK_URL: %w", err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if location := response.Header.Get("Location"); location != "" {
		return reply{}, fmt.Errorf("the server redirects to %s: correct CLAIMDESK_URL", location)
	}
	return reply{response.StatusCode, body}, err
}

// refusal is the server's own error, or says that something else answered.
func (r reply) refusal() error {
	var refused struct {
		Error *core.Error `json:"error"`
	}
	if json.Unmarshal(r.body, &refused) != nil || refused.Error == nil || refused.Error.Code == "" {
		return fmt.Errorf("CLAIMDESK_URL answered %d %s, which is not a reply from Claimdesk", r.status, http.StatusText(r.status))
	}
	return refused.Error
}

func (c Client) call(ctx context.Context, route op.Route, args op.Args) (reply, error) {
	server, err := c.server()
	if err != nil {
		return reply{}, err
	}
	for _, name := range route.Params() {
		if value := string(args[name]); value == "" || value == `""` || value == "null" {
			return reply{}, core.Invalidf(name, "is required")
		}
	}
	request, err := c.NewRequest(ctx, server, c.Key, route, args)
	if err != nil {
		return reply{}, err
	}
	r, err := c.send(request, httpapi.ClientCLI)
	if err == nil && (r.status >= http.StatusMultipleChoices || !json.Valid(r.body)) {
		err = r.refusal()
	}
	return r, err
}

// operation is as the server describes it.
type operation struct {
	Name        string             `json:"name"`
	Title       string             `json:"title"`
	Description string             `json:"description"`
	Route       op.Route           `json:"route"`
	Input       *jsonschema.Schema `json:"input_schema"`
}

func fetch[Out any](ctx context.Context, c Client, path string, args op.Args) (out Out, err error) {
	r, err := c.call(ctx, op.Get(path), args)
	if err == nil {
		err = json.Unmarshal(r.body, &out)
	}
	return out, err
}

func (c Client) describe(ctx context.Context, command string) (operation, error) {
	named := func(name string) (operation, error) {
		return fetch[operation](ctx, c, "/endpoints/{name}", op.Args{"name": op.Quote(name)})
	}
	o, err := named(operationName(command))
	switch {
	case !core.Is(err, core.NotFound):
	case strings.HasPrefix(command, pluginPrefix):
		err = core.Errorf(core.NotFound, "This firm has no such tool. An owner enables a plugin under Settings, Plugins, and list_endpoints names its tools.")
	case strings.Contains(command, "-"): // it may be a plugin's tool, by its name in MCP
		if tool, failure := named(command); failure == nil {
			return tool, nil
		}
	}
	return o, err
}

func (c Client) list(ctx context.Context) ([]operation, error) {
	page, err := fetch[core.Page[operation]](ctx, c, "/endpoints", op.Args{})
	return page.Data, err
}

const pluginPrefix = "plugin:"

// operationName reads a command: search_claims, search-claims or plugin:PLUGIN:TOOL.
func operationName(command string) string {
	if rest, ok := strings.CutPrefix(command, pluginPrefix); ok {
		plugin, tool, _ := strings.Cut(rest, ":")
		return plugin + "-" + strings.ReplaceAll(tool, "-", "_")
	}
	return strings.ReplaceAll(command, "-", "_")
}

func commandName(name string) string {
	if plugin, tool, ok := op.SplitPluginName(name); ok {
		return pluginPrefix + plugin + ":" + tool
	}
	return name
}
