package mcp

import (
	"context"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

func (e Endpoint) addPrompts(server *sdk.Server) {
	for _, prompt := range e.Prompts {
		declared := &sdk.Prompt{Name: prompt.Name, Title: prompt.Title, Description: prompt.Description}
		for _, argument := range prompt.Arguments {
			declared.Arguments = append(declared.Arguments, &sdk.PromptArgument{Name: argument.Name, Description: argument.Description})
		}
		server.AddPrompt(declared, func(ctx context.Context, request *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
			actor := callerOf(ctx).actor
			parts := []string{firmInstructions(actor), e.shortfall(ctx, actor, prompt.Needs), prompt.Steps}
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

// shortfall says what a bot cannot do of a workflow, so that it finds out before it has done half.
func (e Endpoint) shortfall(ctx context.Context, actor *core.Actor, needs []ports.PromptNeed) string {
	var lines []string
	for _, need := range needs {
		for _, name := range need.Operations {
			if err := e.Dispatcher.Refusal(ctx, actor, name); err != nil {
				lines = append(lines, fmt.Sprintf("- You cannot %s. %s", need.To, core.AsError(err).Message))
				break
			}
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return "Your access does not cover all of this workflow. Tell me so before you start, then do what you can and leave out the rest:\n" + strings.Join(lines, "\n")
}
