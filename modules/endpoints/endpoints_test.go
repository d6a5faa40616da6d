package endpoints_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func TestAnAgentFindsWhatItNeeds(t *testing.T) {
	t.Parallel()
	model := apptest.Shared(t).Bot.MCP()
	for query, want := range map[string]string{
		"record the carrier's offer": "record_offer", "cancel an inspection": "cancel_inspection", "what blocks the next stage checklist": "get_stage_checklist",
		"convert lead": "convert_lead", "create many tasks in bulk": "bulk_create_tasks",
		"fees earned by carrier this year": "aggregate", "count claims by status": "aggregate", "record a carrier's check": "request_payment_record",
		"close a claim": "change_claim_status", "look up a phone number": "search",
		"cheque": "request_payment_record", "log a payout from the insurer": "request_payment_record", "insurance": "search_carriers",
		"homeowner": "search_contacts", "customer's phone": "search_contacts", "reschedule a site visit": "update_inspection",
		"remove an attachment": "request_document_deletion", "add the lender": "add_claim_party", "new prospect": "create_lead",
	} {
		if best := model.Do("list_endpoints", args{"query": query}).Get("data.[0,1,2].#.name").Raw; !strings.Contains(best, want) {
			t.Errorf("%q finds %s, not %s", query, best, want)
		}
	}
	model.Do("list_endpoints", args{"area": "email", "kind": "request"}).Want("data.#.name", `["request_claim_email"]`)
	first, all := model.Do("list_endpoints", args{"page": 1, "limit": 2}), model.Do("list_endpoints", nil).Want("next_cursor", "null")
	model.Do("list_endpoints", args{"cursor": first.Want("total", all.Str("data.#")).Str("next_cursor")}).Want("data.0.name", all.Str("data.2.name"))
	if hint := model.Try("record_offer", nil).Str("error.message"); !strings.Contains(hint, "execute_endpoint") {
		t.Errorf("calling an operation as a tool gets %q", hint)
	}
	if howTo := model.Do("get_model_schema", args{"model": "fees"}).Str("how_to"); !strings.Contains(howTo, "gteq") {
		t.Errorf("a model is not told the predicates: %q", howTo)
	}
	model.Refused("describe_endpoint", args{"name": "create_tsk"}, core.NotFound, "create_task")
	model.Refused("read_endpoint", args{"name": "get_claim", "claim": "CC-1"}, core.BadRequest, "claim belongs inside arguments")
	model.Refused("read_endpoint", args{"arguments": 3}, core.BadRequest, "name is required", "arguments must be an object")

	call := args{"name": "create_claim", "arguments": `{"loss_city":"Naples"}`, "idempotency_key": "a", "fields": "claim_number"}
	if first, again := model.Do("execute_endpoint", call), model.Do("execute_endpoint", call); first.Body != again.Body || first.ID() != "" {
		t.Errorf("got %s and then %s", first.Body, again.Body)
	}
}

func TestMetaToolsKeepToTheBotsAccess(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	reader := f.NewBot(args{"access": args{"claims": "read"}}).MCP()
	reader.Do("list_endpoints", args{"area": "notes"}).Want("data", "[]")
	for _, tool := range []string{"describe_endpoint", "read_endpoint", "execute_endpoint"} {
		reader.Refused(tool, args{"name": "list_claim_notes"}, core.ForbiddenArea)
	}
	if hint := reader.Refused("describe_endpoint", args{"name": "approve_reques"}, core.NotFound).Body; strings.Contains(hint, "approve_request?") {
		t.Errorf("a bot is pointed at what is for people: %s", hint)
	}

	for area, want := range map[string]string{"carriers": "", "tasks": "aggregate", "notes": "search semantic_search aggregate"} {
		var got []string
		for _, name := range f.NewBot(args{"access": args{area: "read"}}).Do("list_endpoints", nil).Get("data.#.name").Array() {
			if slices.Contains([]string{"aggregate", "search", "semantic_search"}, name.Str) {
				got = append(got, name.Str)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("a bot with only %s is offered %v", area, got)
		}
	}

	f.Owner.Do("update_firm_settings", args{"mcp_read_only": true})
	f.Bot.MCP().Refused("execute_endpoint", args{"name": "create_claim"}, core.MCPReadOnly)
	for _, bot := range []*apptest.Caller{reader, f.Bot} {
		bot.RPC("tools/list", "{}").Want("result.tools.#(annotations.readOnlyHint!=true)#.name", "[]", `result.tools.#(name=="read_endpoint").title`, "Run any read")
	}
}

func TestFieldsPicksPartsOfAnyReply(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	is := func(reply apptest.Reply, want string) {
		t.Helper()
		if reply.Body != want {
			t.Errorf("got %s, want %s", reply.Body, want)
		}
	}
	f.Bot.Refused("create_claim", args{"fields": "status,los.date,id.x", "loss_state": "Atlantis"}, core.BadRequest, "Did you mean loss?", "id has no parts", "loss_state")
	made := f.Bot.HTTP("POST", "/api/v1/claims?fields=status,loss.type", `{"loss_type":"Wind"}`, "Idempotency-Key", "a")
	is(made, `{"status":"intake","loss":{"type":"Wind"}}`)
	claim := f.Bot.Do("create_claim", args{"loss_type": "Wind", "idempotency_key": "a"}).ID() // the whole reply was kept

	is(f.Bot.Do("search_claims", args{"fields": []string{"loss_type", "status"}}), `{"data":[{"status":"intake","loss_type":"Wind"}],"next_cursor":null}`)
	is(f.Bot.MCP().Do("get_claim", args{"claim": claim, "fields": `["assignee.name", "status"]`}), `{"status":"intake","assignee":null}`)
	is(f.Bot.Do("update_claim", args{"claim": claim, "changes": args{"loss_city": "Naples"}, "fields": "property.city"}), `{"property":{"city":"Naples"}}`)
	f.Bot.Do("get_claim", args{"claim": claim, "fields": "loss.type,loss,loss.date"}).Want("loss.description", "", "id", "<absent>")
	f.Bot.Refused("search_claims", args{"fields": "carrier"}, core.BadRequest, "carrier_name")
	is(f.Bot.Do("search_claims", args{"fields": "data.status"}), `{"data":[{"status":"intake"}],"next_cursor":null}`)
	is(f.Bot.Do("search_claims", args{"fields": "total", "page": 1}), `{"next_cursor":null,"page":1,"total":1}`)

	for _, title := range []string{"First", "Second"} {
		f.Bot.Do("add_deadline", args{"claim": claim, "title": title, "due_at": "2027-01-18"})
	}
	f.Bot.Do("list_claim_deadlines", args{"claim": claim, "fields": "title"}).Want("deadlines", `[{"title":"First"},{"title":"Second"}]`)
	f.Bot.Do("list_team_members", args{"fields": "role"}).Want("members", `[{"role":"owner"}]`)
	for _, operation := range []string{"list_upcoming_dates", "get_daily_review"} {
		if cut := f.Bot.Do(operation, args{"limit": 1, "fields": "deadlines.title"}).Want("deadlines", `[{"title":"First"}]`, "tasks", "<absent>"); cut.Str("truncated") == "" {
			t.Errorf("a list that was cut passes for whole: %s", cut.Body)
		}
	}
}

func TestBulkRowsStandAlone(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		team := f.NewTeam("Keys")
		const rows = `[{"loss_city":"Naples"}, null, 7, {"loss_state":"Atlantis"}, {"idempotency_key":"x"}]`
		post := func(body string) apptest.Reply {
			return f.Bot.HTTP("POST", "/api/v1/claims/bulk?fields=property.city", body, "Idempotency-Key", "a")
		}
		first := post(strings.Replace(rows, "null", `{"loss_city":"Tampa"}`, 1)).Want("succeeded", "2", "failed", "3", "results.#.status", "[201,201,400,400,400]",
			"results.1.result", `{"property":{"city":"Tampa"}}`, "results.3.index", "3", "results.3.error.fields.0.field", "loss_state")
		again := post(`{"rows":` + strings.Replace(rows, "null", `{ "loss_city" : "Tampa" }`, 1) + `}`)
		if first.Status != http.StatusMultiStatus || again.Status != first.Status || !again.Replayed || again.Body != first.Body {
			t.Errorf("got %d %s\nand then %d %s", first.Status, first.Body, again.Status, again.Body)
		}
		post(rows).Want("error.code", "idempotency_key_reused")
		f.Bot.Do("bulk_create_claims", args{"rows": []args{nil}}).Want("results.#.status", "[400]")
		f.Bot.Do("search_claims", nil).Want("data.#", "2")

		f.Owner.Do("update_bot", args{"bot_id": f.Bot.ID, "team_ids": []string{team}})
		post(strings.Replace(rows, "null", `{"loss_city":"Tampa"}`, 1)).Want("error.code", "not_found")
	})
}

func TestOthersWriteDuringALargeBulkCall(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim, rows := f.NewClaim(nil), make([]args, 501)
		for i := range rows {
			rows[i] = args{"claim": claim, "body": fmt.Sprint(i)}
		}
		f.Bot.Refused("bulk_create_notes", args{"rows": rows}, core.BadRequest, "at most 500")
		done := make(chan apptest.Reply, 1)
		go func() { done <- f.Bot.Try("bulk_create_notes", args{"rows": rows[:500], "fields": "created_at"}) }()
		var written []string
		for len(done) == 0 {
			written = append(written, f.Owner.Do("add_claim_note", args{"claim": claim, "body": "Meanwhile"}).Str("created_at"))
		}
		bulk := (<-done).Want("succeeded", "500")
		between := 0
		for _, at := range written {
			if at > bulk.Str("results.0.result.created_at") && at < bulk.Str("results.499.result.created_at") {
				between++
			}
		}
		if bulk.Status != http.StatusCreated || between < 10 {
			t.Errorf("it answered %d, and %d other writes came between its rows", bulk.Status, between)
		}
	})
}

func TestAMisplacedFieldIsPointedToItsOperation(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	f.Bot.Refused("update_lead", args{"lead_id": "x", "changes": args{"status": "lost"}}, core.BadRequest, "status is not set here: use set_lead_status")
	f.Bot.MCP().Refused("update_claim", args{"claim": "x", "status": "estimate"}, core.BadRequest, "use change_claim_status")
	for _, o := range f.Dispatcher.Catalogue().All() {
		for field, name := range o.Elsewhere {
			if other, err := f.Dispatcher.Catalogue().Find(name); err != nil || other.Audience == op.People {
				t.Errorf("%s sends %s to %s, which no bot can call", o.Name, field, name)
			}
		}
	}
}

// An empty list would read as "there are none".
func TestNoListIsNarrowedToSomeoneUnknown(t *testing.T) {
	t.Parallel()
	f, tried := apptest.Shared(t), 0
	for _, o := range f.Dispatcher.Catalogue().All() {
		for _, field := range o.Input.Fields {
			if o.Kind == op.Read && o.Audience != op.People && (strings.HasSuffix(field.Name, "user_id") || strings.HasSuffix(field.Name, "team_id")) {
				f.Bot.Refused(o.Name, args{field.Name: "nobody"}, core.BadRequest, field.Name+" must be")
				tried++
			}
		}
	}
	if tried < 10 {
		t.Errorf("only %d inputs were tried", tried)
	}
}
