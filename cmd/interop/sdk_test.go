//go:build interop

package interop

import (
	"encoding/json"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/adapters/mcp"
	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

// sdks are the generations of the TypeScript SDK, and the protocol that each should settle on.
var sdks = map[string]string{"old": "2025-11-25", "new": "2026-07-28"}

func (p *program) call(tool string, arguments args) gjson.Result {
	p.t.Helper()
	must(p.t, json.NewEncoder(p.input).Encode(args{"name": tool, "arguments": arguments}))
	return p.said()
}

func sceneOf(f *apptest.Firm) samples.Scene {
	as := func(c *apptest.Caller) func(string, args) gjson.Result {
		return func(operation string, in args) gjson.Result { return gjson.Parse(c.Do(operation, in).Body) }
	}
	scene := samples.Scene{Team: f.NewTeam("Gulf Coast"), Member: f.NewMember(nil).ID, Today: core.DateOf(apptest.Start), Owner: as(f.Owner), Bot: as(f.Bot)}
	scene.Claim = scene.NewClaim()
	return scene
}

// forwarded is what each tool that only passes a call on is asked to run.
var forwarded = map[string]string{"read_endpoint": "get_claim", "execute_endpoint": "add_claim_note"}

func sample(t *testing.T, tool string, scene samples.Scene) args {
	t.Helper()
	if operation, forwards := forwarded[tool]; forwards {
		return args{"name": operation, "arguments": sample(t, operation, scene)}
	}
	if samples.For(tool) == nil {
		t.Fatalf("%s has no sample", tool)
	}
	return samples.For(tool)(scene)
}

func TestTheSDKCallsEveryTool(t *testing.T) {
	t.Parallel()
	server := apptest.NewServer(t, apptest.SQLite, func(c *app.Config) { c.Mail.Outbox = true })
	for sdk, version := range sdks {
		t.Run(sdk, func(t *testing.T) {
			t.Parallel()
			f := server.NewFirm(t)
			scene, client := sceneOf(f), start(t, "call.mjs", sdk, f.URL+mcp.Path, f.Bot.Key)
			hello := client.said()
			tools := hello.Get("tools").Array()
			if hello.Get("version").Str != version || len(tools) < 40 {
				t.Errorf("it began with %s", hello)
			}
			for _, tool := range tools {
				in := sample(t, tool.Str, scene)
				f.Settle(t)
				if result := client.call(tool.Str, in); result.Get("isError").Bool() || !result.Get("structuredContent").IsObject() {
					t.Errorf("%s: %.500s", tool, result)
				}
			}
			if result := client.call("get_claim", args{"claim": "CC-202701-9999"}); !result.Get("isError").Bool() {
				t.Errorf("a refusal came as %s", result)
			}
			client.finish()
			t.Logf("called %d tools", len(tools))
		})
	}
}

func TestMCPRemoteBridgesStdio(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	client := start(t, "call.mjs", "old", f.URL+mcp.Path, f.Bot.Key, "node_modules/.bin/mcp-remote")
	client.said()
	if result := client.call("whoami", args{}); result.Get("structuredContent.bot.id").Str != f.Bot.ID {
		t.Errorf("whoami: %s", result)
	}
	client.finish()
}

func TestTheSDKSignsIn(t *testing.T) {
	t.Parallel()
	for sdk := range sdks {
		t.Run(sdk, func(t *testing.T) {
			t.Parallel()
			f := apptest.Shared(t)
			owner := f.NewMember(args{"role": "owner", "password": samples.Password})
			b, client := webtest.New(t, f.URL), start(t, "sign-in.mjs", sdk, f.URL+mcp.Path)
			b.Go(client.said().Get("open").Str)
			b.Fill("Email", owner.Email, "Password", samples.Password)
			b.Click("Sign in")
			b.Sees("Connect TypeScript SDK")
			b.Click("Approve")
			for _, step := range []string{"after consent", "after a refresh"} {
				if me := client.said(); me.Get("bot.name").Str != "TypeScript SDK" || me.Get("firm.id").Str != f.ID || me.Get("access.claims").Str != "read" {
					t.Errorf("%s: %s", step, me)
				}
			}
			if again := client.said(); !again.Get("open").Exists() {
				t.Errorf("after revocation: %s", again)
			}
			client.finish()
		})
	}
}
