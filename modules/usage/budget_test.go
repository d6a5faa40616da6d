package usage_test

import (
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

const unitsHeader = "ClaimCompass-Units-Charged"

func costs(t *testing.T, reply apptest.Reply, want string) {
	t.Helper()
	if got := reply.Usage + reply.Header.Get(unitsHeader); got != want {
		t.Errorf("the usage is %s, want %s, in %.300s", got, want, reply.Body)
	}
}

func TestOnlyWhatIsDoneIsCharged(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim, model := apptest.Args{"claim": f.NewClaim(nil)}, f.Bot.MCP()
		costs(t, model.Do("get_claim", claim), `{"price_weight":1,"units_charged":1}`)
		f.Owner.Do("update_bot", apptest.Args{"bot_id": f.Bot.ID, "daily_quota": 20})
		f.Owner.Do("set_price_weight", apptest.Args{"operation": "add_claim_note", "weight": 5})
		f.Owner.Refused("set_price_weight", apptest.Args{"operation": "whoami", "weight": 5}, core.BadRequest, "list_price_weights")

		note := apptest.Args{"claim": claim["claim"], "body": "Once", "idempotency_key": "a"}
		costs(t, f.Bot.Do("add_claim_note", note), "5")
		costs(t, f.Bot.Do("add_claim_note", note), "0")
		costs(t, model.Do("add_claim_note", note), `{"price_weight":5,"units_charged":0,"units_remaining":15,"daily_remaining":15}`)
		costs(t, f.Bot.Refused("get_claim", apptest.Args{"claim": "CC-1"}, core.NotFound), "0")
		costs(t, f.Bot.Do("change_claim_status", apptest.Args{"claim": claim["claim"], "status": "closed", "dry_run": true}), "0")
		costs(t, model.Do("read_endpoint", apptest.Args{"name": "get_claim", "arguments": claim}),
			`{"price_weight":1,"units_charged":1,"units_remaining":14,"daily_remaining":14}`)

		row := apptest.Args{"claim": claim["claim"], "body": "Row"}
		bulk := f.Bot.Do("bulk_create_notes", apptest.Args{"rows": []apptest.Args{row, {}, row, row}}).Want("results.#.status", "[201,400,201,429]")
		costs(t, bulk, "10")
		f.Bot.Refused("bulk_create_notes", apptest.Args{"rows": []apptest.Args{row}}, core.DailyQuotaExhausted)
		f.Bot.Do("whoami", nil).Want("daily_quota.consumed", "16", "daily_quota.remaining", "4")

		f.Owner.Do("set_price_weight", apptest.Args{"operation": "add_claim_note"}).Want("weight", "2")
		costs(t, f.Bot.Do("add_claim_note", row), "2")
	})
}

func TestASpentSessionStopsTheAgent(t *testing.T) {
	apptest.EachAlone(t, nil, func(t *testing.T, f *apptest.Firm) {
		claim, model := apptest.Args{"claim": f.NewClaim(nil)}, f.Bot.MCP()
		f.Owner.Do("update_firm_settings", apptest.Args{"mcp_session_unit_budget": 3})
		f.Owner.Do("update_bot", apptest.Args{"bot_id": f.Bot.ID, "daily_quota": 4})
		note := apptest.Args{"claim": claim["claim"], "body": "Once", "idempotency_key": "a"}
		costs(t, model.Do("add_claim_note", note), `{"price_weight":2,"units_charged":2,"units_remaining":1,"daily_remaining":2,"session_budget_remaining":1}`)
		model.Do("get_claim", claim)
		f.Restart(t)

		for tool, isError := range map[string]string{"list_tasks": "<absent>", "create_claim": "true"} {
			f.Bot.RPC("tools/call", `{"name":"`+tool+`"}`).Want("result.isError", isError, "result.structuredContent.budget_exhausted", "true",
				"result.structuredContent.code", "mcp_session_budget_exhausted", "result.structuredContent.tool", tool, "result.structuredContent.units_charged", "0",
				"result.structuredContent.session_budget.consumed", "3", "result.structuredContent.session_budget.window_minutes", "720")
		}
		model.Do("add_claim_note", note).Want("body", "Once")
		model.Do("whoami", nil).Want("mcp.session_budget.remaining", "0", "mcp.session_budget.limit", "3")
		f.Bot.Do("search_claims", nil).Want("data.#", "1") // REST is no session, and the refused claim was not made

		refusal := f.Bot.Refused("get_claim", claim, core.DailyQuotaExhausted, "midnight")
		if wait := gjson.Parse(refusal.Header.Get("Retry-After")).Int(); refusal.Status != http.StatusTooManyRequests || wait > 12*3600 || wait < 11*3600 {
			t.Errorf("at noon: %d, retry after %d", refusal.Status, wait)
		}
		f.Clock.Advance(12*time.Hour + time.Minute)
		costs(t, model.Do("get_claim", claim), `{"price_weight":1,"units_charged":1,"units_remaining":2,"daily_remaining":3,"session_budget_remaining":2}`)
	})
}

func TestCallsMadeTogetherCannotPassAQuota(t *testing.T) {
	apptest.EachAlone(t, nil, func(t *testing.T, f *apptest.Firm) {
		claim := f.NewClaim(nil)
		bot := f.NewBot(apptest.Args{"preset": "full_access", "daily_quota": 10})
		var done atomic.Int64
		var group sync.WaitGroup
		for _, caller := range []*apptest.Caller{bot, bot.At(f.Replica(t))} {
			for range 10 {
				group.Go(func() {
					if code := caller.Try("add_claim_note", apptest.Args{"claim": claim, "body": "Hi"}).Code(); code == "" {
						done.Add(1)
					} else if code != core.DailyQuotaExhausted {
						t.Errorf("got %s", code)
					}
				})
			}
		}
		group.Wait()
		if f.Bot.Do("list_claim_notes", apptest.Args{"claim": claim}).Want("data.#", "5"); done.Load() != 5 {
			t.Errorf("%d calls succeeded", done.Load())
		}
	})
}

func TestABulkCallThatRunsOutOfUnitsIsNotTakenForDone(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := f.NewClaim(nil)
		row := `{"claim":"` + claim + `","body":"Row"}`
		bulk := func(key string) apptest.Reply {
			return f.Bot.RPC("tools/call", `{"name":"execute_endpoint","arguments":{"name":"bulk_create_notes","idempotency_key":"`+key+
				`","arguments":{"rows":[`+row+`,`+row+`,`+row+`]}}}`)
		}
		const reply = "result.structuredContent."
		f.Owner.Do("update_firm_settings", apptest.Args{"mcp_session_unit_budget": 5})
		for _, charged := range []string{"4", "0"} { // the second is a replay
			bulk("a").Want("result.isError", "true", reply+"budget_exhausted", "true", reply+"results.#.status", "[201,201,429]",
				reply+"results.2.error.code", "mcp_session_budget_exhausted", reply+"usage.units_charged", charged)
		}
		bulk("b").Want("result.isError", "true", reply+"code", "mcp_session_budget_exhausted", reply+"session_budget.remaining", "1", reply+"results", "<absent>")

		f.Owner.Do("update_firm_settings", apptest.Args{"mcp_session_unit_budget": 10})
		bulk("b").Want("result.isError", "<absent>", reply+"succeeded", "3", reply+"budget_exhausted", "<absent>")
		f.Bot.Do("list_claim_notes", apptest.Args{"claim": claim}).Want("data.#", "5")
	})
}
