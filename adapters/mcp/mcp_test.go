package mcp_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/adapters/mcp"
	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

const whoami = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"whoami","arguments":{}}}`

func TestEachVersionCarriesOnlyItsOwnFirmsInstructions(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		const words = "Prefer the Florida entity."
		f.Owner.Do("update_firm_settings", args{"bot_instructions": words})
		marked := func(text string) bool {
			return strings.Contains(text, words) && strings.Contains(text, "from the firm")
		}
		hello := func(version string) string {
			return `{"protocolVersion":"` + version + `","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`
		}
		for _, version := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"} {
			reply := f.Bot.RPC("initialize", hello(version)).Want("result.protocolVersion", version, "result.capabilities", `{"prompts":{},"resources":{},"tools":{}}`)
			if !marked(reply.Str("result.instructions")) || reply.Header.Get("Mcp-Session-Id") != "" {
				t.Errorf("%s: %s", version, reply.Body)
			}
		}
		discovered := f.Bot.HTTP("POST", mcp.Path, `{"jsonrpc":"2.0","id":1,"method":"server/discover","params":{"_meta":{
			"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`,
			"Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", "server/discover").Want("result.cacheScope", "private")
		if !marked(discovered.Str("result.instructions")) || !marked(f.Bot.MCP().Do("whoami", nil).Str("firm_instructions")) {
			t.Errorf("discover or whoami lacks the instructions: %s", discovered.Body)
		}

		prompts := f.Bot.RPC("prompts/list", `{}`).
			Want("result.prompts.#.name", `["daily_claim_review","document_intake","log_carrier_contact","new_claim_from_contract"]`)
		for _, prompt := range prompts.Get("result.prompts").Array() {
			text := f.Bot.RPC("prompts/get", `{"name":"`+prompt.Get("name").Str+`","arguments":{"`+prompt.Get("arguments.0.name").Str+`":"MINE"}}`).
				Str("result.messages.0.content.text")
			if top, _, _ := strings.Cut(text, "\n\n"); !marked(top) || !strings.Contains(text, "MINE") {
				t.Errorf("%s: %s", prompt.Get("name"), text)
			}
			for _, name := range regexp.MustCompile(`\b(?:get|list|search|create|add|update|upload|request|schedule|record)_\w+`).FindAllString(text, -1) {
				if operation, err := f.Dispatcher.Catalogue().Find(name); err != nil || operation.Audience == op.People {
					t.Errorf("%s names %s, which no bot can call", prompt.Get("name"), name)
				}
			}
		}
		if other := f.NewFirm(t).Bot.RPC("initialize", hello("2025-06-18")); strings.Contains(other.Body, words) {
			t.Error("another firm's bot got the instructions")
		}
	})
}

func TestToolsFollowAccess(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		bot := f.NewBot(args{"access": args{"notes": "write", "contacts": "read"}}).MCP()
		lists := func(writes ...string) {
			t.Helper()
			want := append(slices.Clip(writes), "aggregate", "describe_endpoint", "get_approval_request", "get_contact", "get_daily_review", "get_model_schema",
				"list_approval_requests", "list_claim_notes", "list_endpoints", "read_endpoint", "search_contacts", "whoami")
			var got []string
			for _, name := range bot.RPC("tools/list", `{}`).Get("result.tools.#.name").Array() {
				got = append(got, name.Str)
			}
			if slices.Sort(want); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
				t.Errorf("the tools are %v, want %v", got, want)
			}
		}
		lists("add_claim_note", "execute_endpoint")
		bot.Refused("search_claims", nil, core.ForbiddenArea, "claims")
		bot.RPC("tools/call", `{"name":"search_claims"}`).Want("result.isError", "true", "result.structuredContent", "<absent>")
		bot.RPC("tools/call", `{"name":"whoami"}`).Want("result.structuredContent.bot.id", bot.ID)
		f.Bot.RPC("tools/call", `{"name":"create_bot","arguments":{"name":"Me"}}`).Want("error.code", "-32602")

		f.Owner.Do("update_firm_settings", args{"mcp_read_only": true})
		lists()
		f.Bot.MCP().Refused("create_claim", nil, core.MCPReadOnly)
		f.Bot.Do("create_claim", nil)
		f.Owner.Do("update_firm_settings", args{"mcp_enabled": false})
		bot.Refused("whoami", nil, core.NotFound, "MCP")
	})
}

func TestTransport(t *testing.T) {
	f := apptest.NewServer(t, apptest.SQLite, func(c *app.Config) { c.PublicURL, c.RateLimit = "https://claims.example.com", 20 }).NewFirm(t)
	for _, c := range []struct {
		method, header, value string
		status                int
	}{
		{"POST", "Accept", "application/json", 200}, {"POST", "Accept", "", 200},
		{"POST", "Host", "claims.example.com", 200}, {"POST", "Host", "localhost:8080", 200}, {"POST", "Host", "rebound.example", 403},
		{"POST", "Origin", "https://claims.example.com", 200}, {"POST", "Origin", "https://rebound.example", 403}, {"POST", "Origin", "null", 403},
		{"POST", "Authorization", "", 401}, {"GET", "Authorization", "", 401}, {"GET", "Accept", "text/event-stream", 405},
	} {
		reply := f.Bot.HTTP(c.method, mcp.Path, whoami, c.header, c.value)
		if reply.Status != c.status || !strings.HasPrefix(reply.Header.Get("Content-Type"), "application/json") {
			t.Errorf("%s with %s %q: %d %.200s", c.method, c.header, c.value, reply.Status, reply.Body)
		}
	}

	var batch []string
	for _, id := range "abcdefghijklmnopqrstuvwxy" {
		batch = append(batch, strings.Replace(whoami, "1", `"`+string(id)+`"`, 1))
	}
	f.NewBot(nil).HTTP("POST", mcp.Path, "["+strings.Join(batch, ",")+"]").Want("#.result|#", "20", "#.error|#", "5")
}
