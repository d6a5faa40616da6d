package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

const imagesField = "images"

// call runs an operation for the request's bot, and answers as a tool.
func (e Endpoint) call(ctx context.Context, operation *op.Operation, args op.Args) (*sdk.CallToolResult, error) {
	result, err := e.Dispatcher.Call(ctx, callerOf(ctx).actor, operation.Name, args, op.Loose)
	switch {
	case core.Is(err, core.SessionBudgetExhausted):
		return exhausted(operation, core.AsError(err))
	case err != nil:
		return refusal(err), nil
	}
	body, err := withUsage(result)
	if err == nil && operation.HasImages {
		return withImages(body)
	}
	answer := asResult(body)
	answer.IsError = result.Unfinished
	return answer, err
}

// refusal has no structuredContent: some clients check it as if it were a result.
func refusal(err error) *sdk.CallToolResult {
	return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{asText(core.AsError(err).JSON())}}
}

// withUsage adds the call's cost to its reply, which is an object, without decoding it.
func withUsage(result op.Result) (json.RawMessage, error) {
	usage, err := json.Marshal(result.Usage)
	open, comma := bytes.TrimSpace(bytes.TrimSuffix(bytes.TrimSpace(result.Body), []byte("}"))), []byte(",")
	if len(open) == len("{") {
		comma = nil
	}
	return slices.Concat(open, comma, op.Quote(op.UsageField), []byte(":"), usage, []byte("}")), err
}

// exhausted is a plain result for a read, since the agent should stop and report rather
// than retry. For a change it is also an error, so that nobody takes it for done.
func exhausted(operation *op.Operation, cause *core.Error) (*sdk.CallToolResult, error) {
	stop := struct {
		BudgetExhausted bool         `json:"budget_exhausted"`
		Code            core.Code    `json:"code"`
		Tool            string       `json:"tool"`
		SessionBudget   *core.Budget `json:"session_budget"`
		UnitsCharged    int          `json:"units_charged"`
		Message         string       `json:"message"`
		Error           *core.Error  `json:"error,omitempty"`
	}{BudgetExhausted: true, Code: cause.Code, Tool: operation.Name, SessionBudget: cause.Budget, Message: cause.Message}
	if operation.Kind != op.Read {
		stop.Error = core.Errorf(cause.Code, "Nothing was changed.")
	}
	body, err := json.Marshal(stop)
	result := asResult(body)
	result.IsError = stop.Error != nil
	return result, err
}

func asText(body json.RawMessage) sdk.Content { return &sdk.TextContent{Text: string(body)} }

// asResult leaves out the reply's copy as text, which readyResults.hold adds.
func asResult(body json.RawMessage) *sdk.CallToolResult {
	return &sdk.CallToolResult{StructuredContent: body}
}

// withImages moves pictures out of the JSON, where a model would read them as text, into content that it can see.
func withImages(body json.RawMessage) (*sdk.CallToolResult, error) {
	fields, err := op.ParseArgs(body)
	if err != nil || fields[imagesField] == nil {
		return asResult(body), err
	}
	var images []core.Image
	if err := json.Unmarshal(fields[imagesField], &images); err != nil || len(images) == 0 {
		return asResult(body), err
	}
	var content []sdk.Content
	for i, image := range images {
		content = append(content, &sdk.ImageContent{MIMEType: image.MimeType, Data: image.Data})
		images[i].Data = nil
	}
	fields[imagesField], err = json.Marshal(images)
	result := asResult(fields.JSON())
	result.Content = content
	return result, err
}
