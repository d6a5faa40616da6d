package mcp

import (
	"context"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/claimdesk/claimdesk/core"
)

func (e Endpoint) addPrompts(server *sdk.Server) {
	for _, prompt := range e.Prompts {
		declared := &sdk.Prompt{Name: prompt.Name, Title: prompt.Title, Description: prompt.Description}
		for _, argument := range prompt.Arguments {
			declared.Arguments = append(declared.Arguments, &sdk.PromptArgument{Name: argument.Name, Description: argument.Description})
		}
		server.AddPrompt(declared, func(ctx context.Context, request *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
			parts := []string{firmInstructions(callerOf(ctx).actor), prompt.Steps}
			for _, argument := range prompt.Arguments {
				if value := strings.TrimSpace(request.Params.Arguments[argument.Name]); value != "" {
					parts = append(parts, fmt.Sprintf("<%s>\n%s\n</%[1]s>", argument.Name, value))
				}
			}
			text := &sdk.TextContent{Text: core.JoinWords("\n\n", parts...)}
			return &sdk.GetPromptResult{Description: prompt.Description, Messages: []*sdk.PromptMessage{{Role: "user", Content: text}}}, nil
		})
	}
}
