package queries_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

func paidClaim(f *apptest.Firm, carrier, team, amount string) string {
	claim := f.NewClaim(args{
		"carrier_name": carrier, "assigned_to_team_id": team, "loss_state": "GA", "pa_fee_percent": 12.5, "contract_signed_at": "2026-12-01",
	})
	f.Owner.Do("record_payment", args{
		"claim": claim, "total_amount": amount, "check_date": "2027-01-04", "allocations": []args{{"payee_type": "client", "amount": amount}},
	})
	return claim
}

func TestFeesEarnedByCarrierThisYear(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		keys := f.NewTeam("Keys")
		paidClaim(f, "Heron Mutual", "", "1000.07")
		paidClaim(f, "Heron Mutual", keys, "80.00")
		lowered := paidClaim(f, "Ibis Casualty", "", "4000.00")
		f.Owner.Do("update_claim", args{"claim": lowered, "changes": args{"pa_fee_percent": 10}})
		f.Bot.Do("get_claim_financials", args{"claim": lowered}).Want("fee.earned", "400.00")

		asked := args{"model": "fees", "measure": "amount", "group_by": "carrier_name", "filters": args{"date_gteq": "2027-01-01"}}
		f.Bot.MCP().Do("aggregate", asked).Want("overall.value", "535.00", "truncated", "<absent>",
			"groups.#.key.carrier_name", `["Ibis Casualty","Heron Mutual"]`, "groups.#.value", "[400.00,135.00]")
		f.Bot.HTTP("GET", "/api/v1/aggregate/fees?measure=amount&q[amount_lt]=0", "").Want("overall", `{"value":-100.00,"count":1}`)
		f.Bot.Do("aggregate", with(asked, args{"limit": 1})).Want("groups.#", "1", "overall.value", "535.00", "truncated",
			"Not shown: 1 of 2 groups, those with the lowest values, holding 2 of 4 records. overall includes them. Raise limit or add filters.")
		f.NewBot(args{"team_ids": []string{keys}}).Do("aggregate", asked).Want("overall.value", "10.00", "groups.#", "1")
		f.NewBot(args{"access": args{"tasks": "read"}}).Refused("aggregate", asked, core.ForbiddenArea, "claims")
		f.Bot.Refused("aggregate", args{"model": "fees", "filters": args{"cause_cont": "a"}}, core.ForbiddenArea, "money")

		f.Bot.Refused("aggregate", args{"model": "fees", "measure": "amont", "group_by": "carrier", "filters": args{"date_gte": "2027-01-01"}},
			core.BadRequest, "mean amount?", "mean carrier_name?", "mean date_gteq?")
		f.Bot.Refused("aggregate", args{"model": "fees", "fn": "avg", "group_by": "amount"}, core.BadRequest, "measure is required", "cannot be grouped")
		f.Bot.Refused("aggregate", args{"model": "claims", "group_by": "status", "bucket": "week"}, core.BadRequest, "bucket needs a date")
		f.Bot.Refused("aggregate", args{"model": "bots"}, core.BadRequest, "must be one of")
	})
}

func TestBadQueriesAreRefusedWithTheNearestGoodOne(t *testing.T) {
	f := apptest.Shared(t)
	for filters, words := range map[string]string{
		`{"carier_name_cont":"a"}`: "Did you mean carrier_name_cont?", `{"carrier_name_contains":"a"}`: "Did you mean carrier_name_cont?",
		`{"status":"intake"}`: "Did you mean status_eq?", `{"status_cont":"in"}`: "status takes eq, not_eq, in", `{"status_eq":"open"}`: "must be one of intake",
		`{"status_in":[]}`: "list of 1 to 100", `{"status_eq":["intake"]}`: "use status_in", `{"loss_type_eq":""}`: "loss_type_null",
		`{"created_at_lt":"2027-02-30"}`: "real date", `{"pa_fee_percent_gt":101}`: "percent from 0 to 100", `{"id_eq":"CC-1"}`: "must be an id",
		`{"loss_type_null":"maybe"}`: "true or false", `{"search_text_cont":"a"}`: "names no field of claims",
	} {
		f.Bot.MCP().Refused("search_claims", args{"filters": json.RawMessage(filters)}, core.BadRequest, words)
	}
	for sort, words := range map[string]string{
		"-craeted_at": "Did you mean created_at?", "loss_description": "long text", "status,-status": "twice", "id,status,loss_type,address": "at most 3",
	} {
		f.Bot.Refused("search_claims", args{"sort": sort}, core.BadRequest, words)
	}

	for _, name := range []string{"Ng", "Ortiz, Jr"} {
		f.NewClaim(args{"policyholder_last_name": name, "loss_state": "FL"})
	}
	cursor := f.Bot.Do("search_claims", args{"sort": "status", "limit": 1}).Str("next_cursor")
	f.Bot.Refused("search_claims", args{"sort": "-status", "cursor": cursor}, core.BadRequest, "another sort")
	f.Bot.Refused("list_tasks", args{"sort": "status", "cursor": cursor}, core.BadRequest, "another list")
	f.Bot.Refused("search_claims", args{"sort": "status", "cursor": cursor, "page": 2}, core.BadRequest, "one or the other")

	for query, want := range map[string]string{
		"q[loss_state_eq]=Florida&sort=status&sort=-policyholder_name": `["Ortiz, Jr","Ng"]`, "q=ortiz&q[status_in]=intake,closed": `["Ortiz, Jr"]`,
		"q[policyholder_name_in][]=ortiz,+jr": `["Ortiz, Jr"]`, "q[policyholder_name_in]=ng&q[policyholder_name_in]=x": `["Ng"]`,
		`filters={"policyholder_name_end":"G"}`: `["Ng"]`, "sort=policyholder_name+desc&limit=1&page=2": `["Ng"]`,
	} {
		f.Bot.HTTP("GET", "/api/v1/claims?"+query, "").Want("data.#.policyholder_name", want)
	}
	f.Bot.HTTP("GET", "/api/v1/claims?q[stats_eq]=intake", "").Want("error.fields.0.field", "q[stats_eq]")
	f.Bot.HTTP("GET", "/api/v1/claims?q[status_eq]=intake&q[status_eq]=closed", "").Want("error.message", "q[status_eq] can be given only once.")
}

func TestASweepOutlastsChanges(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := f.NewClaim(args{"contract_signed_at": "2027-01-04"})
		add := func(title string) string { return f.Bot.Do("create_task", args{"claim": claim, "title": title}).ID() }
		// Titles that differ only past what a sort reads, in letters as wide as any.
		long := strings.Repeat("㍿", 60)
		var kept, seen []string
		for _, title := range []string{"b", "B", "c", "d", long + "a", long + "b", long + "c"} {
			kept = append(kept, add(title))
		}
		for input := (args{"filters": args{"status_eq": "open"}, "sort": "title,due_at", "limit": 2, "cursor": "1"}); input["cursor"] != ""; {
			page := f.Bot.Do("list_tasks", input)
			seen, input["cursor"] = append(seen, ids(page.Get("data").Array())...), page.Str("next_cursor")
			f.Bot.Do("update_task", args{"task_id": seen[len(seen)-1], "changes": args{"title": "a"}})
			add("a")
		}
		if !slices.Equal(seen, kept) {
			t.Errorf("the sweep gave %v, want %v", seen, kept)
		}
	})
}

func TestQueriesTellNothingOfWhatIsClosed(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		keys, gulf := f.NewTeam("Keys"), f.NewTeam("Gulf")
		f.Owner.Do("convert_lead", args{"lead_id": f.Owner.Do("create_lead", args{"last_name": "Ng"}).ID(), "assigned_to_team_id": gulf})
		number := f.Owner.Do("list_leads", nil).Str("data.0.claim_number")
		f.Owner.Do("add_claim_note", args{"claim": number, "body": `"area":"claims","action":"created"`})

		outsider := f.NewBot(args{"team_ids": []string{keys}})
		for _, model := range []string{"claims", "contacts", "leads", "tasks", "notes"} {
			f.Bot.Do("aggregate", args{"model": model}).Want("overall.count", "1")
			outsider.Do("aggregate", args{"model": model}).Want("overall.count", "0")
		}
		for _, list := range []string{"search_claims", "search_contacts", "list_leads", "list_tasks"} {
			outsider.Do(list, args{"page": 2, "filters": args{"id_not_in": []string{keys}}}).Want("total", "0")
		}

		leadsOnly := f.NewBot(args{"access": args{"leads": "read"}})
		leadsOnly.Refused("list_leads", args{"filters": args{"claim_number_start": "CC"}}, core.ForbiddenArea, "claims")
		leadsOnly.Refused("list_leads", args{"sort": "claim_id"}, core.ForbiddenArea, "claims")
		leadsOnly.Refused("aggregate", args{"model": "leads", "group_by": "claim_number"}, core.ForbiddenArea, "claims")
		leadsOnly.Do("get_model_schema", args{"model": "leads"}).Want(`fields.#(name=="claim_id")`, "<absent>", "aggregate", "true")
		leadsOnly.Refused("get_model_schema", args{"model": "claims"}, core.NotFound, "leads")

		notes := args{"claim": number, "page": 1, "filters": args{"operation_eq": "add_claim_note"}}
		f.Bot.Do("list_claim_activity", notes).Want("total", "1")
		f.NewBot(args{"access": args{"claims": "read"}}).Do("list_claim_activity", notes).Want("total", "0", "data", "[]")
	})
}

func TestModelSchema(t *testing.T) {
	f := apptest.Shared(t)
	f.Bot.MCP().Do("get_model_schema", args{"model": "list_due_tasks"}).Want("model", "tasks", "lists", `["list_tasks","list_due_tasks"]`,
		`fields.#(name=="status")`, `{"name":"status","type":"choice","choices":["open","in_progress","completed","cancelled"]}`)
	f.Bot.Do("get_model_schema", args{"model": "fees", "full": true}).Want("lists", "[]",
		`fields.#(name=="amount").measure`, `["sum","avg","min","max","count"]`, `fields.#(name=="amount").group`, "false",
		`fields.#(name=="date").measure`, `["min","max","count"]`, `fields.#(name=="date").predicates.4`, "lt")
	f.Bot.Do("list_models", nil).Want(`data.#(model=="costs").aggregate`, "true", `data.#(model=="bots")`, "<absent>")

	tools := f.Bot.RPC("tools/list", "{}").Get("result.tools")
	if size := len(tools.Get(`#(name=="aggregate")`).Raw + tools.Get(`#(name=="get_model_schema")`).Raw); size == 0 || size >= 1700 {
		t.Errorf("the two tools take %d bytes of the tool list", size)
	}
}

func TestUpcomingDatesAsOneList(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := f.NewClaim(nil)
		for title, due := range map[string]string{"Late": "2027-01-10", "Soon": "2027-01-17", "Far": "2027-06-01"} {
			f.Owner.Do("add_deadline", args{"claim": claim, "title": title, "due_at": due})
		}
		f.Owner.Do("add_key_date", args{"claim": claim, "title": "Mediation", "kind": "mediation", "scheduled_at": "2027-01-18T10:00:00"})

		f.Bot.Do("list_upcoming_dates", args{"filters": args{"status_not_eq": "missed"}}).Want("overdue", "[]", "deadlines.#.title", `["Soon"]`, "key_dates.#", "1")
		first := f.Bot.Do("list_upcoming_dates", args{"page": 1, "limit": 2}).Want("total", "3", "overdue.0.status", "missed", "deadlines.#", "1", "key_dates", "[]")
		second := f.Bot.Do("list_upcoming_dates", args{"cursor": first.Str("next_cursor")}).Want("key_dates.#", "1", "overdue", "[]", "next_cursor", "null")
		f.Bot.Do("list_upcoming_dates", args{"cursor": second.Str("prev_cursor")}).Want("overdue.#.title", `["Late"]`, "key_dates", "[]")
		f.Bot.Do("list_claim_deadlines", args{"claim": claim, "sort": "title", "filters": args{"due_date_gt": "2027-01-10", "type_eq": "deadline"}}).
			Want("deadlines.#.title", `["Far","Soon"]`, "key_dates", "[]")
		first = f.Bot.MCP().Do("list_claim_deadlines", args{"claim": claim, "page": 1, "limit": 2}).Want("total", "4", "deadlines.#.title", `["Late","Soon"]`, "key_dates", "[]")
		f.Bot.Do("list_claim_deadlines", args{"claim": claim, "cursor": first.Str("next_cursor")}).
			Want("deadlines.#.title", `["Far"]`, "key_dates.#.title", `["Mediation"]`, "next_cursor", "null")
		f.Bot.MCP().Do("list_claim_deadlines", args{"claim": claim, "filters": args{"status_in": "missed, scheduled"}}).Want("deadlines.#.title", `["Late"]`, "key_dates.#", "1")

		f.NewMember(args{"name": "Zed", "role": "office"})
		first = f.Bot.Do("list_team_members", args{"page": 1, "limit": 1}).Want("total", "2", "members.#.role", `["owner"]`)
		f.Bot.Do("list_team_members", args{"cursor": first.Str("next_cursor")}).Want("members.#.role", `["office"]`)
	})
}

func TestOnlyANumberedPageIsCounted(t *testing.T) {
	t.Parallel()
	f := apptest.NewServer(t, apptest.SQLite, nil).NewFirm(t)
	f.NewClaim(nil)
	f.NewClaim(nil)
	statements := func(input args) int64 {
		f.Settle(t)
		before := f.Reads()
		f.Owner.Do("search_claims", with(input, args{"limit": 1}))
		return f.Reads() - before
	}
	const signIn = 1
	if plain, sorted, numbered := statements(nil), statements(args{"sort": "status"}), statements(args{"page": 1}); plain != signIn+1 || sorted != plain || numbered != plain+1 {
		t.Errorf("a plain list took %d statements, a sorted one %d and a numbered page %d", plain, sorted, numbered)
	}
}
