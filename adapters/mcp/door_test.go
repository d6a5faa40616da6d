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
		for method, status := range map[string]int{"OPTIONS": 204, "POST": 401} {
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
		reply := f.Bot.HTTP("POST", mcp.Path, c.body, "Content-Type", c.contentType).Want("jsonrpc", "2.0", "id", "null", "error.code", c.code)
		if reply.Status != c.status || reply.Header.Get("Content-Type") != "application/json" {
			t.Errorf("%q: %d %s", c.body, reply.Status, reply.Header.Get("Content-Type"))
		}
	}

	// A reader of unknown length goes in chunks.
	request, err := http.NewRequestWithContext(t.Context(), "POST", f.URL+mcp.Path, io.MultiReader(strings.NewReader(strings.Repeat(" ", 6<<20+1))))
	if err != nil {
		t.Fatal(err)
	}
	request.Header = http.Header{"Authorization": {"Bearer " + f.Bot.Key}, "Content-Type": {"application/json"}}
	if reply := f.Send(t, request).Want("error.code", "too_large"); reply.Status != 413 {
		t.Errorf("an oversized body got %d", reply.Status)
	}
}
