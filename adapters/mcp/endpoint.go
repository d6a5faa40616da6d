package mcp

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"sync/atomic"

	"github.com/gin-gonic/gin"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Path is where MCP is served.
const Path = httpapi.MCPPath

// Endpoint serves every operation that is listed as a tool, and the prompts.
type Endpoint struct {
	Dispatcher   *op.Dispatcher
	Actors       ports.Actors
	Limiter      *op.Limiter
	Instructions string
	Prompts      []ports.Prompt
	Resources    []ports.Resource
	PublicURL    *url.URL
	Version      string
	Log          *slog.Logger
	// Origins are other sites whose pages may call the endpoint.
	Origins []*url.URL
	// Compact names the tools that ?tools=compact lists, beside the two that reach every operation.
	Compact []string
}

// caller travels in the request's context, which the SDK hands on to handlers.
type caller struct {
	actor *core.Actor
	// tools is the list that the address asks for.
	tools    string
	messages atomic.Int32
	ready    readyResults
}

type callerKey struct{}

func callerOf(ctx context.Context) *caller {
	c, _ := ctx.Value(callerKey{}).(*caller)
	return c
}

// Mount adds the route.
func (e Endpoint) Mount(router gin.IRouter) error {
	server, err := e.newServer()
	if err != nil {
		return err
	}
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: httpapi.MaxBodyBytes,
		// The SDK's guard refuses every proxy on the same host. checkOrigin takes its place.
		DisableLocalhostProtection: true,
	})
	serve := func(c *gin.Context) {
		r := c.Request
		answered, err := e.checkOrigin(c.Writer, r)
		if answered {
			return
		}
		var actor *core.Actor
		if err == nil {
			actor, err = e.admit(c.Writer, r)
		}
		if err != nil {
			httpapi.WriteError(c.Writer, r, e.Log, err)
			return
		}
		// Replies are always JSON, so what the client says it accepts need not be exact.
		r.Header.Set("Accept", "application/json, text/event-stream")
		who := &caller{actor: actor, tools: r.URL.Query().Get("tools")}
		w := &jsonErrors{ResponseWriter: fillingWriter{c.Writer, &who.ready}}
		handler.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, who)))
		w.finish(r, e.Log)
	}
	for _, path := range paths {
		router.Any(path, serve)
	}
	return nil
}

func (e Endpoint) admit(w http.ResponseWriter, r *http.Request) (*core.Actor, error) {
	actor, err := httpapi.Admit(r, e.Actors, e.Limiter, core.ViaMCP)
	switch stdio := r.Header.Get(httpapi.ClientHeader) == httpapi.ClientStdio; {
	case core.Is(err, core.Unauthorized):
		w.Header().Set("WWW-Authenticate", e.challenge(r))
		return nil, err
	case err != nil:
		return nil, err
	case !actor.Firm.MCPEnabled:
		return nil, core.Errorf(core.NotFound, "The firm has switched MCP off. An owner can switch it on.")
	case stdio && !actor.Firm.MCPStdio:
		return nil, core.Errorf(core.NotFound, "The firm has switched MCP over stdio off. An owner can switch it on.")
	case !stdio && !actor.Firm.MCPHTTP:
		return nil, core.Errorf(core.NotFound, "The firm has switched MCP over HTTP off. An owner can switch it on.")
	case r.Method != http.MethodPost: // some clients take a 404 here for a dead server
		w.Header().Set("Allow", http.MethodPost)
		return nil, core.Errorf(core.MethodNotAllowed, "This MCP server is stateless: POST each message.")
	case r.ContentLength > httpapi.MaxBodyBytes:
		return nil, httpapi.ErrBodyTooLarge
	}
	return actor, nil
}
