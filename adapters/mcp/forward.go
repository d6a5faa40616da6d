package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// These tools are no operations: each hands its call to the one that it names,
// which is checked, charged and logged as if called directly. They are two so
// that an app can let reads through unasked.
var (
	readEndpoint = op.Spec{
		Name: "read_endpoint", Title: "Run any read", Kind: op.Read,
		Description: "Runs a read found with list_endpoints.",
	}
	executeEndpoint = op.Spec{
		Name: "execute_endpoint", Title: "Run any change", Kind: op.Write, Overwrites: true,
		Description: "Runs a write or request found with list_endpoints.",
	}
)

const (
	nameField      = "name"
	argumentsField = "arguments"
)

func (e Endpoint) addForwarder(server *sdk.Server, spec *op.Spec) (*sdk.Tool, error) {
	input := &jsonschema.Schema{Type: "object", Required: []string{nameField}, PropertyOrder: []string{nameField, argumentsField}, Properties: map[string]*jsonschema.Schema{
		nameField:      {Type: "string", Description: "The operation."},
		argumentsField: {Type: "object", Description: "Its input, as describe_endpoint shows."},
	}}
	if spec.Kind != op.Read {
		input.Properties[op.KeyField] = op.KeyInput().Schema()
	}
	tool, err := describe(spec, input)
	if err != nil {
		return nil, err
	}
	tool.Annotations.IdempotentHint = spec.Kind == op.Read
	server.AddTool(tool, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		name, args, err := unpack(request.Params.Arguments)
		if err != nil {
			return refusal(err), nil
		}
		actor := callerOf(ctx).actor
		operation, err := e.Dispatcher.Find(ctx, actor, name)
		switch {
		case err != nil:
			return refusal(err), nil
		case spec.Kind == op.Read && operation.Kind != op.Read:
			return refusal(cmp.Or(e.Dispatcher.Refusal(ctx, actor, name),
				core.Invalidf(nameField, "is a %s: call it with %s", operation.Kind, executeEndpoint.Name))), nil
		}
		return e.call(ctx, operation, args)
	})
	return tool, nil
}

// unpack takes the key and fields from beside the arguments as well as among them.
func unpack(raw json.RawMessage) (name string, args op.Args, err error) {
	outer, err := op.ParseArgs(raw)
	if err != nil {
		return "", nil, err
	}
	var problems core.Problems
	if json.Unmarshal(outer[nameField], &name) != nil || name == "" {
		problems.Addf(nameField, "is required: an operation from list_endpoints")
	}
	inner := outer[argumentsField]
	if serialised := ""; json.Unmarshal(inner, &serialised) == nil {
		inner = json.RawMessage(serialised)
	}
	if args, err = op.ParseArgs(inner); err != nil {
		problems.Addf(argumentsField, "must be an object")
		return "", nil, problems.Err()
	}
	for field, value := range outer {
		switch {
		case field == nameField, field == argumentsField, string(value) == "null", string(value) == `""`:
		case field == op.KeyField, field == op.FieldsField:
			args[field] = value
		case len(problems) < 10:
			problems.Addf(fmt.Sprintf("%.60s", field), "belongs inside %s", argumentsField)
		}
	}
	return name, args, problems.Err()
}
