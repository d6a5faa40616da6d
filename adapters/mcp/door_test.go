package mcp_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/adapters/mcp"
	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

func TestBrowserClients(t *testing.T) {
	t.Parallel()
	f := apptest.NewServer(t, apptest.SQLite, func(c *app.Config) { c.Apps.Origins = []string{"https://Agent.example.com/"} }).NewFirm(t)
	const asked = "authorization, mcp-method, mcp-param-claim"
	for origin, allowed := range map[string]bool{
		"https://agent.example.com": true, "http://localhost:6274": true, "http://agent.example.com": false, "https://agent.example.com:8443": false,
	} {
		for method, status := range map[string]int{"OPTIONS": 204, http.MethodPost: 401} {
			reply := f.Bot.HTTP(method, mcp.Path, "", "Authorization", "", "Origin", origin, "Access-Control-Request-Headers", asked)
			header := reply.Header.Get
			switch {
			case !allowed:
				if reply.Status != 403 || header("Access-Control-Allow-Origin") != "" || !strings.Contains(reply.Body, "--mcp-origins") {
					t.Errorf("%s from %s: %d %s", method, origin, reply.Status, reply.Body)
				}
			case reply.Status != status || header("Access-Control-Allow-Origin") != origin || header("Access-Control-Allow-Credentials") != "",
				!strings.Contains(header("Access-Control-Expose-Headers"), "WWW-Authenticate"),
				method == "OPTIONS" && header("Access-Control-Allow-Headers") != asked:
				t.Errorf("%s from %s: %d %v", method, origin, reply.Status, reply.Header)
			}
		}
	}
}

func TestEveryRefusalIsJSON(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	for _, c := range []struct {
		body, contentType, code string
		status                  int
	}{
		{`{"jsonrpc":`, "application/json", "-32700", 400},
		{``, "application/json", "-32600", 400},
		{`{"jsonrpc":"2.0","id":1,"method":"no/such"}`, "application/json", "-32601", 400},
		{`{"jsonrpc":"2.0","method":"tools/list"}`, "application/json", "-32600", 400},
		{whoami, "text/plain", "-32600", 415},
	} {
		reply := f.Bot.HTTP(http.MethodPost, mcp.Path, c.body, "Content-Type", c.contentType).Want("jsonrpc", "2.0", "id", "null", "error.code", c.code)
		if reply.Status != c.status || reply.Header.Get("Content-Type") != "application/json" {
			t.Errorf("%q: %d %s", c.body, reply.Status, reply.Header.Get("Content-Type"))
		}
	}

	// A reader of unknown length goes in chunks.
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, f.URL+mcp.Path, io.MultiReader(strings.NewReader(strings.Repeat(" ", 6<<20+1))))
	if err != nil {
		t.Fatal(err)
	}
	request.Header = http.Header{"Authorization": {"Bearer " + f.Bot.Key}, "Content-Type": {"application/json"}}
	if reply := f.Send(t, request).Want("error.code", "too_large"); reply.Status != 413 {
		t.Errorf("an oversized body got %d", reply.Status)
	}
}

// Each is a habit of a real client or model that has failed against some other server.
func TestClientsHabits(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	model, claim := f.Bot.MCP(), f.NewClaim(nil)
	model.Do("search_claims", args{"limit": "5", "status": `["intake"]`, "cursor": "", "query": nil}).Want("data.#.id", `["`+claim+`"]`)
	model.Do("update_claim", args{"claim": claim, "changes": `{"policy_number":"P-1"}`}).Want("policy.number", "P-1")
	model.Do("upload_document", args{"claim": claim, "file_name": "scan.bin", "mime_type": "application/octet-stream", "content_base64": make([]byte, 3<<20)})

	hello := f.Bot.RPC("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)
	if n := len(hello.Str("result.instructions")); n == 0 || n > 2048 {
		t.Errorf("the instructions have %d characters, and Claude Code keeps 2,048", n)
	}
	// This returns only if no stream is held open.
	listened := f.Bot.HTTP(http.MethodPost, mcp.Path, `{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},
		"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`,
		"Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", "subscriptions/listen")
	if listened.Status != 200 {
		t.Errorf("listening got %d %s", listened.Status, listened.Body)
	}
	for _, path := range []string{mcp.Path + "/", "/mcp"} {
		f.Bot.HTTP(http.MethodPost, path, whoami).Want("result.structuredContent.bot.id", f.Bot.ID)
		if reply := f.Bot.HTTP("HEAD", path, ""); reply.Status != 405 || reply.Header.Get("Allow") != http.MethodPost {
			t.Errorf("HEAD %s: %d %v", path, reply.Status, reply.Header)
		}
	}
}
