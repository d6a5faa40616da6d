package firmplugins_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func toolsOf(bot *apptest.Caller, plugin string) (names []string) {
	for _, name := range bot.RPC("tools/list", "{}").Get("result.tools.#.name").Array() {
		if tool, ok := strings.CutPrefix(name.Str, plugin+"-"); ok {
			names = append(names, tool)
		}
	}
	return slices.Sorted(slices.Values(names))
}

func wantTools(t *testing.T, bot *apptest.Caller, want ...string) {
	t.Helper()
	if got := toolsOf(bot, "rogue"); !slices.Equal(got, want) {
		t.Errorf("the plugin's tools are %v, want %v", got, want)
	}
}

// shown is the rogue plugin as the firm's owner sees it.
func shown(f *apptest.Firm, pathsAndValues ...string) apptest.Reply {
	reply := f.Owner.Do("list_plugins", nil)
	reply.Body = reply.Get(`data.#(name=="rogue")`).Raw
	return reply.Want(pathsAndValues...)
}

// relayed is the input with which the rogue plugin makes one callback.
func relayed(operation string, input args) args {
	text, _ := json.Marshal(input) //nolint:errchkjson // strings
	if input == nil {
		text = []byte("{}")
	}
	return args{"operation": operation, "input": string(text)}
}

var everything = args{"claims": "write", "contacts": "write", "notes": "write", "tasks": "write", "email": "write", "documents": "write"}

func TestToolsBelongToTheFirmThatEnabledThem(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		other := f.NewFirm(t)
		f.Enable(apptest.Rogue, everything)
		wantTools(t, f.Bot, "act", "act_quickly", "read", "write")
		wantTools(t, f.NewBot(nil), "act", "act_quickly", "read")
		wantTools(t, other.Bot)
		shown(other, "status", "off", "access.claims", "off")
		other.Bot.HTTP(http.MethodPost, "/api/v1/plugins/rogue/act", "{}").Want("error.code", "not_found")
		other.Bot.MCP().Try("rogue-act", nil).Want("error.code", "-32602")

		ours := f.Bot.HTTP(http.MethodPost, "/api/v1/plugins/rogue/act", "{}").Want("greeting", "Hello").Str("pid")
		f.Bot.MCP().Do("rogue-act", nil).Want("pid", ours)
		f.Owner.Do("rogue-act", nil).Want("pid", ours)
		f.Bot.Do("rogue-act", args{"fields": "pid", "idempotency_key": "on every POST"}).Want("pid", ours, "dir", "<absent>")
		f.Bot.MCP().Refused("rogue-act", args{"gat": "x"}, core.BadRequest, "Did you mean gate?")
		if !strings.Contains(f.Bot.HTTP(http.MethodGet, "/api/v1/openapi.json", "").Body, "/plugins/rogue/act") {
			t.Error("the firm's OpenAPI document lacks the tool")
		}
		f.Bot.MCP().Do("execute_endpoint", args{"name": "rogue-act"}).Want("pid", ours)
		f.Bot.MCP().Do("describe_endpoint", args{"name": "rogue-act"})
		other.Bot.MCP().Refused("describe_endpoint", args{"name": "rogue-act"}, core.NotFound)
		other.Enable(apptest.Rogue, nil)
		if other.Bot.Do("rogue-act", nil).Str("pid") == ours {
			t.Error("two firms share a process")
		}

		f.NewMember(args{"role": "admin"}).Refused("disable_plugin", args{"name": "rogue"}, core.ForbiddenArea)
		f.Owner.Refused("enable_plugin", args{"name": "rouge"}, core.NotFound, "rogue")
		f.Owner.Do("disable_plugin", args{"name": "rogue"}).Want("status", "off", "access.notes", "write")
		apptest.WaitForExit(t, ours) // with no further call from the firm
		wantTools(t, f.Bot)
		other.Bot.Do("rogue-act", nil)
		f.Owner.Do("enable_plugin", args{"name": "rogue"}).Want("status", "on", "access.notes", "write")
	})
}

func TestAPluginCanDoNoMoreThanItsCallerOrItsGrant(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := f.NewClaim(args{"assigned_to_team_id": f.NewTeam("Gulf Coast")})
		read, note := relayed("get_claim", args{"claim": claim}), relayed("add_claim_note", args{"claim": claim, "body": "Called."})
		task := relayed("create_task", args{"claim": claim, "title": "Call"})

		f.Enable(apptest.Rogue, nil)
		f.Bot.Refused("rogue-read", read, core.ForbiddenArea, "rogue plugin").Want("error.area", "claims")
		f.Bot.Refused("rogue-write", relayed("whoami", nil), core.ForbiddenArea, "rogue plugin", "notes")
		shown(f, "tools.#.granted", "[true,true,true,false]", "needs.notes", "write")
		f.Enable(apptest.Rogue, args{"claims": "read", "notes": "write", "tasks": "read"})
		f.Owner.Refused("rogue-write", task, core.ForbiddenArea, "rogue plugin", "tasks")

		f.Enable(apptest.Rogue, everything)
		f.Bot.Do("rogue-read", read).Want("reply.id", claim)
		f.Bot.Refused("rogue-read", note, core.Forbidden, "only reads")
		f.NewBot(nil).Refused("rogue-write", note, core.ForbiddenArea, "This bot")
		f.NewBot(args{"access": args{"notes": "write"}}).Refused("rogue-write", task, core.ForbiddenArea, "This bot", "tasks")
		outsider := f.NewBot(args{"preset": "full_access", "team_ids": []string{f.NewTeam("Keys")}})
		outsider.Refused("rogue-read", read, core.NotFound)
		outsider.Refused("rogue-write", note, core.NotFound)
		f.Bot.Refused("rogue-read", relayed("rogue-act", nil), core.NotFound)

		request := f.Bot.Do("request_claim_email", args{"claim": claim, "to": "desk@example.com", "subject": "Hello", "body": "Hello"}).ID()
		for _, caller := range []*apptest.Caller{f.Bot, f.Owner} {
			caller.Refused("rogue-write", relayed("approve_request", args{"request_id": request}), core.Forbidden, "Only a person")
			caller.Refused("rogue-write", relayed("enable_plugin", args{"name": "rogue"}), core.Forbidden, "Only a person")
		}
		f.Owner.Do("update_firm_settings", args{"mcp_read_only": true})
		f.Bot.MCP().Refused("rogue-write", note, core.MCPReadOnly)
		f.Bot.MCP().Refused("rogue-read", note, core.Forbidden)
		f.Bot.Do("list_claim_notes", args{"claim": claim}).Want("data.#", "0")

		f.Bot.Do("rogue-write", note)
		f.Owner.Do("list_audit_entries", nil).Want("data.0.operation", "add_claim_note", "data.0.actor.id", f.Bot.ID, "data.0.via", "plugin", "data.0.plugin", "rogue")
		shown(f, "status", "on", "failures_in_a_row", "0")
	})
}

func TestAPluginsCallsAreBudgeted(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	f.Enable(apptest.Rogue, everything)
	f.Owner.Do("update_firm_settings", args{"mcp_session_unit_budget": 2})
	for range 2 {
		f.Bot.MCP().Do("rogue-read", relayed("search_claims", nil))
	}
	f.Bot.MCP().Try("rogue-act", nil).Want("code", string(core.SessionBudgetExhausted))
}

func TestAToolThatFailsHalfwaySaysSoAndIsCharged(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	f.Enable(apptest.Rogue, everything)
	claim := f.NewClaim(nil)
	f.Owner.Do("update_bot", args{"bot_id": f.Bot.ID, "daily_quota": 4})
	failing := func(operation string, input args, key string) args {
		in := relayed(operation, input)
		in["fail"], in["idempotency_key"] = true, key
		return in
	}
	if reply := f.Bot.Refused("rogue-write", failing("whoami", nil, "free"), core.PluginFailed); strings.Contains(reply.Body, "made changes") {
		t.Errorf("nothing was changed, but it says %s", reply.Body)
	}
	note := args{"claim": claim, "body": "Called."}
	for _, key := range []string{"first", "first", "second"} {
		f.Bot.Refused("rogue-write", failing("add_claim_note", note, key), core.PluginFailed, "is down. The tool had made changes")
	}
	f.Bot.Refused("rogue-write", failing("add_claim_note", note, "third"), core.DailyQuotaExhausted)
	f.Owner.Do("list_claim_notes", args{"claim": claim}).Want("data.#", "2")
}

func TestARetryAfterACrashRepeatsNothing(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		var runs atomic.Int32
		gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if runs.Add(1) == 1 {
				w.WriteHeader(http.StatusTeapot)
			}
		}))
		defer gate.Close()
		f.Enable(apptest.Rogue, everything)
		f.Owner.Do("update_firm_settings", args{"require_idempotency_key": true})
		claim := f.NewClaim(nil)
		note := relayed("add_claim_note", args{"claim": claim, "body": "Called."})
		f.Bot.Refused("rogue-write", note, core.BadRequest, "required by this firm")

		note["gate"], note["idempotency_key"] = gate.URL, "once"
		f.Bot.Refused("rogue-write", note, core.PluginCrashed, "same idempotency key")
		made := f.Bot.Do("list_claim_notes", args{"claim": claim}).Str("data.0.id")
		f.Bot.Do("rogue-write", note).Want("reply.id", made)
		f.Bot.MCP().Do("rogue-write", note).Want("reply.id", made)
		f.Bot.Do("list_claim_notes", args{"claim": claim}).Want("data.#", "1")
		if runs.Load() != 2 {
			t.Errorf("the tool ran %d times, want twice and then a replay", runs.Load())
		}
	})
}

func TestOptionsAndSecrets(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		const token = "tok/en 12345"
		set := func(option, value string) args { return args{"name": "rogue", "option": option, "value": value} }
		f.Enable(apptest.Rogue, nil)
		f.Owner.Refused("set_plugin_option", set("greting", "Hi"), core.BadRequest, "token, greeting, tone")
		f.Owner.Refused("set_plugin_option", set("tone", "hot"), core.BadRequest, "warm, cold")
		f.Owner.Refused("set_plugin_option", set("token", token), core.BadRequest, "set_plugin_secret")
		f.Owner.Refused("set_plugin_secret", set("greeting", "Hi"), core.BadRequest, "set_plugin_option")
		before := f.Bot.Do("rogue-act", nil).Want("greeting", "Hello", "token", "").Str("pid")

		f.Owner.Do("set_plugin_option", set("greeting", "Howdy"))
		seen := f.Owner.Do("set_plugin_secret", set("token", token)).Want("options.0.set", "true", "options.1.value", "Howdy").Body
		f.Bot.Do("rogue-act", nil).Want("greeting", "Howdy", "token", strings.ToUpper(token))
		apptest.WaitForExit(t, before)

		seen += f.Bot.Refused("rogue-act", args{"act": "fail"}, core.PluginFailed, "key=[secret]").Body
		seen += f.Bot.Refused("rogue-act", args{"act": "panic"}, core.PluginCrashed, "boom [secret]").Body
		seen += shown(f).Body + f.Owner.Do("list_audit_entries", nil).Body + storedSetup(t, f)
		if strings.Contains(seen, "12345") {
			t.Errorf("the secret is in %s", seen)
		}

		f.Owner.Do("set_plugin_option", set("greeting", ""))
		f.Owner.Do("set_plugin_secret", set("token", "")).Want("options.0.set", "false")
		f.Bot.Do("rogue-act", nil).Want("greeting", "Hello", "token", "")
	})
}

func TestAPolicyLineAboutAToolHoldsAndOutlivesIt(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "policy.csv")
	must(t, os.WriteFile(path, nil, 0o600))
	f := apptest.NewServer(t, apptest.SQLite, func(c *app.Config) { c.PolicyFile = path }).NewFirm(t)
	f.Enable(apptest.Rogue, everything)
	team := f.NewTeam("Litigation")
	closed, open := f.NewClaim(args{"assigned_to_team_id": team}), f.NewClaim(nil)
	must(t, os.WriteFile(path, []byte("p, *, *, *, *, rogue-read, "+team+", deny\np, *, *, *, *, bulk_create_notes, "+team+", deny\n"), 0o600))
	must(t, f.ReloadPolicy(t.Context()))
	f.Bot.Do("get_claim", args{"claim": closed})
	f.Bot.Refused("rogue-read", relayed("get_claim", args{"claim": closed}), core.NotFound)
	f.Bot.Do("rogue-read", relayed("search_claims", nil)).Want("reply.data.#.id", `["`+open+`"]`)
	f.Bot.Try("bulk_create_notes", args{"rows": []args{{"claim": closed, "body": "No."}, {"claim": open, "body": "Yes."}}}).Want("results.#.status", "[404,201]")

	must(t, os.WriteFile(path, []byte("p, *, role:bot, *, *, rogue-write, *, deny\np, *, role:bot, *, *, search_claims, *, deny\n"), 0o600))
	must(t, f.ReloadPolicy(t.Context()))
	wantTools(t, f.Bot, "act", "act_quickly", "read")
	f.Bot.Refused("rogue-write", relayed("whoami", nil), core.Forbidden)
	f.Bot.Refused("rogue-read", relayed("search_claims", nil), core.Forbidden)

	pid := f.Bot.Do("rogue-act", nil).Str("pid")
	_, err := f.Plugins.Remove(t.Context(), "rogue")
	must(t, err)
	apptest.WaitForExit(t, pid)

	// The line outlives the plugin, but a new one must name a tool that is there.
	f.Restart(t)
	const edited = "p,*,role:bot,*,*,rogue-write,*,deny # kept\n"
	must(t, os.WriteFile(path, []byte(edited+"p, *, role:bot, *, *, rogue-read, *, deny\n"), 0o600))
	if err := fmt.Sprint(f.ReloadPolicy(t.Context())); !strings.Contains(err, "line 2") || strings.Contains(err, "line 1") {
		t.Errorf("a new line about a missing tool: %s", err)
	}
	must(t, os.WriteFile(path, []byte(edited), 0o600))
	must(t, f.ReloadPolicy(t.Context()))
	if check, err := f.CheckPolicy(t.Context(), path, true); err != nil || len(check.Dormant) != 1 {
		t.Errorf("the check gives %+v and %v, want one dormant line", check, err)
	}

	_, err = f.Plugins.Install(t.Context(), apptest.PluginBinary(t, apptest.Rogue))
	must(t, err)
	f.Enable(apptest.Rogue, everything)
	wantTools(t, f.Bot, "act", "act_quickly", "read")
}

func TestAPluginThatAPersonCallsIsNoPerson(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	f.Enable(apptest.Rogue, everything)
	claim := f.NewClaim(args{"loss_state": "FL", "date_of_loss": "2026-06-01"})
	bar := f.Bot.Do("list_claim_deadlines", args{"claim": claim}).Str("deadlines.0.id")
	f.Owner.Refused("rogue-write", relayed("mark_date_done", args{"claim": claim, "deadline_id": bar}), core.Forbidden, "Only a person")
	f.Owner.Do("rogue-write", relayed("update_claim", args{"claim": claim, "changes": args{"loss_state": "OH"}}))
	f.Owner.Do("list_due_tasks", nil).Want("data.0.title", "Check the legal deadlines that the rogue plugin eased")
	f.Owner.Do("change_claim_status", args{"claim": claim, "status": "closed", "close_reason": "withdrawn"})
	f.Owner.Refused("rogue-write", relayed("change_claim_status", args{"claim": claim, "status": "intake"}), core.Forbidden, "only a person")
}

func TestFinishingAFailedToolIsNotChargedAgain(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	f.Enable(apptest.Rogue, everything)
	f.Owner.Do("update_bot", args{"bot_id": f.Bot.ID, "daily_quota": 2})
	var asked atomic.Int32
	gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if asked.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer gate.Close()
	call := relayed("add_claim_note", args{"claim": f.NewClaim(nil), "body": "Called."})
	call["gate"], call["idempotency_key"] = gate.URL, "once"
	if failed := f.Bot.Try("rogue-write", call); !strings.Contains(failed.Body, "had made changes") {
		t.Fatalf("the tool did not stop halfway: %s", failed.Body)
	}
	other := maps.Clone(call)
	other["fail"] = true
	f.Bot.Refused("rogue-write", other, core.DailyQuotaExhausted)
	if usage := f.Bot.MCP().Do("rogue-write", call).Usage; !strings.Contains(usage, `"units_charged":0,"units_remaining":0`) {
		t.Errorf("the retry's usage is %s", usage)
	}
}

func TestAReplayNeedsAllThatItsReplyDrewOn(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	f.Enable(apptest.Rogue, everything)
	gulf := f.NewTeam("Gulf")
	loss := args{"assigned_to_team_id": gulf, "loss_address_line1": "41 Pelican Way"}
	f.NewClaim(args{"loss_address_line1": "41 Pelican Way"})
	claim := f.Owner.Do("create_claim", args{"policyholder_last_name": "Okafor", "assigned_to_team_id": gulf})
	on := args{"claim": claim.ID()}
	without := func(area string) args {
		access := maps.Clone(everything)
		access[area] = "off"
		return args{"access": access}
	}
	for name, c := range map[string]struct {
		operation     string
		input, narrow args
		want          core.Code
	}{
		"a contact's claims":       {"update_contact", args{"contact_id": claim.Str("policyholder.id"), "changes": args{"city": "Naples"}}, without("claims"), core.ForbiddenArea},
		"nested records":           {"create_claim", args{"notes": []args{{"body": "Called."}}}, without("notes"), core.ForbiddenArea},
		"another team's duplicate": {"create_claim", loss, args{"team_ids": []string{gulf}}, core.NotFound},
		"a plugin's step":          {"rogue-write", relayed("list_claim_documents", on), without("documents"), core.ForbiddenArea},
		"a part of that step":      {"rogue-write", relayed("get_claim_brief", on), without("documents"), core.ForbiddenArea},
		"an area that it left be":  {"rogue-write", relayed("get_claim", on), without("documents"), ""},
		"a team that it left be":   {"add_claim_note", args{"claim": claim.ID(), "body": "Called."}, args{"team_ids": []string{gulf}}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			bot, input := f.NewBot(args{"access": everything}).In(t), maps.Clone(c.input)
			input["idempotency_key"], c.narrow["bot_id"] = "once", bot.ID
			first := bot.Do(c.operation, input)
			if again := bot.Do(c.operation, input); !again.Replayed || again.Body != first.Body {
				t.Errorf("with the same access, the replay is %s", again.Body)
			}
			f.Owner.In(t).Do("update_bot", c.narrow)
			if c.want != "" {
				bot.Refused(c.operation, input, c.want, "do not repeat it")
			} else if !bot.Do(c.operation, input).Replayed {
				t.Error("it was done again")
			}
		})
	}
}
