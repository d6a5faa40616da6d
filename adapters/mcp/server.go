// Package mcp serves the catalogue as MCP tools, over stateless Streamable
// HTTP. It knows no operation by name.
package mcp

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/claimdesk/claimdesk/core"
)

var errInternal = &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "Something went wrong on our side."}

// newServer builds the one server that all callers share. What differs by
// caller is applied in the middleware.
func (e Endpoint) newServer() (*sdk.Server, error) {
	server := sdk.NewServer(&sdk.Implementation{Name: "claimdesk", Title: "Claimdesk", Version: e.Version}, &sdk.ServerOptions{
		// With the default listChanged, a listen request would hold a stream open.
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}, Prompts: &sdk.PromptCapabilities{}, Resources: &sdk.ResourceCapabilities{}},
		// Lists and instructions differ by bot, and change when an owner says so.
		SetCacheable: func(_ context.Context, _ sdk.Request, c *sdk.Cacheable) { *c = sdk.Cacheable{CacheScope: "private"} },
	})
	tools, err := e.addTools(server)
	if err != nil {
		return nil, err
	}
	e.addPrompts(server)
	e.addResources(server)
	server.AddReceivingMiddleware(e.perCaller, tools.perCaller)
	return server, nil
}

func (e Endpoint) perCaller(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (result sdk.Result, err error) {
		// The SDK runs handlers on its own goroutines, where a panic would end the process.
		defer func() {
			if cause := recover(); cause != nil {
				e.Log.ErrorContext(ctx, "MCP request failed", "method", method, "error", fmt.Sprintf("panic: %v\n%s", cause, debug.Stack()))
				result, err = nil, errInternal
			}
		}()
		growStack(false)
		caller := callerOf(ctx)
		if caller.messages.Add(1) > 1 { // the HTTP request paid for the first of a batch
			if err := e.Limiter.Admit(caller.actor); err != nil {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: core.AsError(err).Message, Data: core.AsError(err).JSON()}
			}
		}
		if result, err = next(ctx, method, request); err != nil {
			return nil, err
		}
		switch r := result.(type) {
		case *sdk.InitializeResult:
			r.Instructions = e.instructions(caller.actor)
		case *sdk.DiscoverResult:
			r.Instructions = e.instructions(caller.actor)
		}
		return result, nil
	}
}

// instructions are ours and then the firm's. Ours are short, since some clients keep only the start.
func (e Endpoint) instructions(actor *core.Actor) string {
	return core.JoinWords("\n\n", e.Instructions, firmInstructions(actor))
}

func firmInstructions(actor *core.Actor) string {
	firm := actor.Firm.Instructions()
	if firm == nil {
		return ""
	}
	return firm.Note + "\n<firm_instructions>\n" + firm.Text + "\n</firm_instructions>"
}

// growStack makes room at once. The SDK starts a goroutine for each call, whose stack
// would otherwise be doubled, and copied, several times on its way down to SQLite.
// The room is never used, so that it need not be cleared.
//
//go:noinline
func growStack(use bool) {
	if use {
		var room [20 << 10]byte
		runtime.KeepAlive(&room)
	}
}
