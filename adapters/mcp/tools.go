package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/claimdesk/claimdesk/core/op"
)

const compactList = "compact"

// tools are described once. Each bot is shown those that it can use.
type tools struct {
	Endpoint
	described     map[*op.Operation]*sdk.Tool
	read, execute *sdk.Tool
}

func (e Endpoint) addTools(server *sdk.Server) (_ *tools, err error) {
	t := &tools{Endpoint: e, described: map[*op.Operation]*sdk.Tool{}}
	for _, operation := range e.Dispatcher.Catalogue().All() {
		if operation.Audience != op.Tool {
			continue
		}
		if t.described[operation], err = describe(&operation.Spec, listedInput(operation)); err != nil {
			return nil, err
		}
		server.AddTool(t.described[operation], func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			args, err := op.ParseArgs(request.Params.Arguments)
			if err != nil {
				return refusal(err), nil
			}
			return e.call(ctx, operation, args)
		})
	}
	if t.read, err = e.addForwarder(server, &readEndpoint); err != nil {
		return nil, err
	}
	t.execute, err = e.addForwarder(server, &executeEndpoint)
	return t, err
}

func describe(spec *op.Spec, input *jsonschema.Schema) (*sdk.Tool, error) {
	schema, err := json.Marshal(trimmed(input))
	hints := &sdk.ToolAnnotations{ReadOnlyHint: spec.Kind == op.Read, IdempotentHint: spec.Kind == op.Read || spec.Overwrites, OpenWorldHint: new(false)}
	if spec.Kind != op.Read {
		hints.DestructiveHint = &spec.Overwrites
	}
	return &sdk.Tool{Name: spec.Name, Title: spec.Title, Description: spec.Description, InputSchema: json.RawMessage(schema), Annotations: hints}, err
}

// listedInput leaves out what a short reply has no need of: fields, and the paging of a list that comes whole.
func listedInput(operation *op.Operation) *jsonschema.Schema {
	const longReply = 30
	s := operation.Input.Schema()
	if operation.Kind == op.Read && (operation.Model != nil || values(operation.OutputSchema()) > longReply) {
		s = operation.InputSchema()
	}
	_, _, plugin := op.SplitPluginName(operation.Name)
	if limit := operation.Input.Field("limit"); !plugin && limit != nil && limit.Default == "" {
		for _, name := range []string{"limit", "page", "cursor"} {
			delete(s.Properties, name)
		}
		s.PropertyOrder = slices.DeleteFunc(s.PropertyOrder, func(name string) bool { return s.Properties[name] == nil })
	}
	return s
}

func values(s *jsonschema.Schema) (count int) {
	for _, property := range s.Properties {
		count += max(values(property), 1)
	}
	return count
}

// roomy matches the inputs whose limits a model never comes near.
var roomy = regexp.MustCompile(`^(claim|cursor|page|sort|query|name|adjuster|model|group_by|measure|idempotency_key|\w+_id)$`)

// trimmed drops what a model would pay for on every turn and not use. The dispatcher still
// enforces it all, and describe_endpoint shows it.
func trimmed(s *jsonschema.Schema) *jsonschema.Schema {
	s.AdditionalProperties = nil
	for name, property := range s.Properties {
		if trimmed(property); roomy.MatchString(name) {
			property.MaxLength, property.Minimum, property.Maximum = nil, nil, nil
		}
		if name == "limit" {
			property.Minimum = nil
		}
		if name == op.ClearField && property.Items != nil { // they are the names beside it
			property.Items.Enum = nil
		}
	}
	if s.Items != nil {
		trimmed(s.Items)
	}
	return s
}

func (t *tools) perCaller(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if call, ok := request.(*sdk.CallToolRequest); ok && call.Params != nil {
			t.routePlugin(ctx, call.Params)
			if err := t.notATool(call.Params.Name); err != nil {
				return nil, err
			}
		}
		result, err := next(ctx, method, request)
		if list, ok := result.(*sdk.ListToolsResult); ok && err == nil {
			list.Tools, err = t.list(ctx)
		}
		if called, ok := result.(*sdk.CallToolResult); ok && err == nil {
			result = callerOf(ctx).ready.hold(request, called)
		}
		return result, err
	}
}

// routePlugin sends a call of a firm's own tool, which the shared server does not have, through execute_endpoint.
func (t *tools) routePlugin(ctx context.Context, call *sdk.CallToolParamsRaw) {
	if _, _, ok := op.SplitPluginName(call.Name); !ok {
		return
	}
	if _, err := t.Dispatcher.Find(ctx, callerOf(ctx).actor, call.Name); err == nil {
		args := op.Args{nameField: op.Quote(call.Name)}
		if len(call.Arguments) > 0 {
			args[argumentsField] = call.Arguments
		}
		call.Name, call.Arguments = executeEndpoint.Name, args.JSON()
	}
}

// notATool points the way for a model that calls an operation by the name that a reply or a prompt gave it.
func (t *tools) notATool(name string) error {
	if name == readEndpoint.Name || name == executeEndpoint.Name {
		return nil
	}
	operation, _ := t.Dispatcher.Catalogue().Find(name) // the SDK refuses a name that is nothing at all
	if operation == nil || operation.Audience != op.Bots {
		return nil
	}
	through := executeEndpoint.Name
	if operation.Kind == op.Read {
		through = readEndpoint.Name
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf(`%s is not a tool. Call %s with {"name": %[1]q, "arguments": {…}}.`, name, through)}
}

func (t *tools) list(ctx context.Context) ([]*sdk.Tool, error) {
	caller := callerOf(ctx)
	if caller.tools != "" && caller.tools != compactList {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "The server's address can end in ?tools=compact, or have no tools parameter."}
	}
	offered, err := t.Dispatcher.Offered(ctx, caller.actor)
	if err != nil {
		t.Log.ErrorContext(ctx, "listing tools failed", "error", err)
		return nil, errInternal
	}
	var listed []*sdk.Tool
	for _, operation := range offered {
		if operation.Audience != op.Tool || (caller.tools == compactList && !slices.Contains(t.Compact, operation.Name)) {
			continue
		}
		tool := t.described[operation]
		if tool == nil { // a plugin's, which may well reach outside
			if tool, err = describe(&operation.Spec, listedInput(operation)); err != nil {
				return nil, err
			}
			tool.Annotations.OpenWorldHint = nil
		}
		listed = append(listed, tool)
	}
	listed = append(listed, t.read)
	if slices.ContainsFunc(offered, func(o *op.Operation) bool { return o.Kind != op.Read }) {
		listed = append(listed, t.execute)
	}
	return listed, nil
}
