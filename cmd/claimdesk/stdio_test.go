package main

import (
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

func TestTheBinaryIsAClientToo(t *testing.T) {
	t.Parallel()
	f := apptest.NewServer(t, apptest.SQLite, nil).NewFirm(t)
	m := machine{t, []string{"CLAIMDESK_URL=" + f.URL + "/api/mcp", "CLAIMDESK_KEY=" + f.Bot.Key}}
	claim := m.run("", "create_claim", "--loss-city", "Naples").Get("claim_number").Str
	m.fails("not_found: No such claim", "get_claim", "CC-1")
	machine{t, []string{}}.fails("CLAIMDESK_KEY", "get_claim")

	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: m.command("mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "get_claim", Arguments: apptest.Args{"claim": claim}})
	if err != nil {
		t.Fatal(err)
	}
	if text, ok := result.Content[0].(*mcp.TextContent); !ok || gjson.Get(text.Text, "property.city").Str != "Naples" {
		t.Errorf("got %+v", result.Content[0])
	}
	if prompt, err := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "daily_claim_review"}); err != nil || len(prompt.Messages) != 1 {
		t.Errorf("the prompt is %v, %v", prompt, err)
	}
	if err := session.Close(); err != nil || !strings.Contains(session.InitializeResult().Instructions, "whoami") {
		t.Errorf("closing: %v, after %+v", err, session.InitializeResult())
	}
}
