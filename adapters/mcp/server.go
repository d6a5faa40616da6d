// Package mcp serves the catalogue as MCP tools, over stateless Streamable
// HTTP. It knows no operation by name.
package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// newServer builds the one server that all callers share. What differs by
// caller is applied in the middleware.
func (e Endpoint) newServer() (*sdk.Server, error) {
	server := sdk.NewServer(&sdk.Implementation{Name: "claimdesk", Title: "Claimdesk", Version: e.Version}, &sdk.ServerOptions{
		// With the default listChanged, a listen request would hold a stream open.
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}, Prompts: &sdk.PromptCapabilities{}, Resources: &sdk.ResourceCapabilities{}},
		// Lists and instructions differ by bot, and change when an owner says so.
		SetCacheable: func(_ context.Context, _ sdk.Request, c *sdk.Cacheable) { *c = sdk.Cacheable{CacheScope: "private"} },
	})
	for _, operation := range e.Dispatcher.Catalogue().All() {
		if operation.Audience != op.Tool {
			continue
		}
		tool, err := describe(operation)
		if err != nil {
			return nil, err
		}
		server.AddTool(tool, e.toolHandler(operation))
	}
	e.addPrompts(server)
	e.addResources(server)
	server.AddReceivingMiddleware(e.perCaller)
	return server, nil
}

func describe(operation *op.Operation) (*sdk.Tool, error) {
	schema, err := json.Marshal(operation.Input.Schema())
	hints := &sdk.ToolAnnotations{
		ReadOnlyHint: operation.Kind == op.Read, IdempotentHint: operation.Kind == op.Read || operation.Overwrites, OpenWorldHint: new(false),
	}
	if operation.Kind != op.Read {
		hints.DestructiveHint = &operation.Overwrites
	}
	return &sdk.Tool{
		Name: operation.Name, Title: operation.Title, Description: operation.Description,
		InputSchema: json.RawMessage(schema), Annotations: hints,
	}, err
}

func (e Endpoint) perCaller(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (result sdk.Result, err error) {
		// The SDK runs handlers on its own goroutines, where a panic would end the process.
		defer func() {
			if cause := recover(); cause != nil {
				e.Log.ErrorContext(ctx, "MCP request failed", "method", method, "error", fmt.Sprintf("panic: %v\n%s", cause, debug.Stack()))
				result, err = nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "Something went wrong on our side."}
			}
		}()
		caller := callerOf(ctx)
		if caller.messages.Add(1) > 1 { // the HTTP request paid for the first of a batch
			if err := e.Limiter.Admit(caller.actor); err != nil {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: err.Error(), Data: core.AsError(err).JSON()}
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
		case *sdk.ListToolsResult:
			r.Tools = slices.DeleteFunc(slices.Clone(r.Tools), func(tool *sdk.Tool) bool {
				operation, err := e.Dispatcher.Catalogue().Find(tool.Name)
				return err != nil || !e.Dispatcher.Offers(caller.actor, operation)
			})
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
