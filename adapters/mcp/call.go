package mcp

import (
	"context"
	"encoding/json"
	"reflect"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

const imagesField = "images"

func (e Endpoint) toolHandler(operation *op.Operation) sdk.ToolHandler {
	pictures := hasImages(operation.Output)
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		args, err := op.ParseArgs(request.Params.Arguments)
		var result op.Result
		if err == nil {
			result, err = e.Dispatcher.Call(ctx, callerOf(ctx).actor, operation.Name, args, op.Loose)
		}
		switch {
		case err != nil: // no structuredContent: some clients check it as if it were a result
			return &sdk.CallToolResult{IsError: true, Content: asText(core.AsError(err).JSON())}, nil
		case pictures:
			return withImages(result.Body)
		}
		return asResult(result.Body), nil
	}
}

func asText(body json.RawMessage) []sdk.Content {
	return []sdk.Content{&sdk.TextContent{Text: string(body)}}
}

func asResult(body json.RawMessage) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: asText(body), StructuredContent: body}
}

func hasImages(output reflect.Type) bool {
	if output.Kind() != reflect.Struct {
		return false
	}
	field, ok := output.FieldByName("Images")
	return ok && field.Type == reflect.TypeFor[[]core.Image]()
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
	result.Content = append(result.Content, content...)
	return result, err
}
