package reports_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func sceneOf(f *apptest.Firm, team string) samples.Scene {
	as := func(caller *apptest.Caller) func(string, args) gjson.Result {
		return func(operation string, in args) gjson.Result { return gjson.Parse(caller.Do(operation, in).Body) }
	}
	s := samples.Scene{Team: team, Member: f.Owner.ID, Today: core.DateOf(apptest.Start), Owner: as(f.Owner), Bot: as(f.Bot)}
	s.Claim = s.NewClaim()
	return s
}

func pay(s samples.Scene, number string, amount int) {
	s.Owner("record_payment", args{
		"claim": s.Claim, "total_amount": amount, "check_number": number, "check_date": s.Today, "allocations": []args{{"payee_type": "client", "amount": amount}},
	})
}

func file(f *apptest.Firm, claim, name, kind string) string {
	return f.Owner.Do("upload_document", args{
		"claim": claim, "file_name": name, "document_type": kind, "mime_type": "application/octet-stream",
		"content_base64": base64.StdEncoding.EncodeToString([]byte("\x00" + name)),
	}).ID()
}

func furnish(f *apptest.Firm, team string) string {
	s := sceneOf(f, team)
	for name := range strings.FieldsSeq("add_claim_note create_task add_key_date add_claim_party") {
		s.Owner(name, samples.For(name)(s))
	}
	s.Owner("record_estimate", args{"claim": s.Claim, "side": "pa", "replacement_cost": 40000})
	s.Owner("record_offer", args{"claim": s.Claim, "kind": "offer", "amount": 21000})
	pay(s, "1", 12500)
	f.Bot.Do("request_document_deletion", args{"document_id": file(f, s.Claim, "policy.bin", "policy")})
	return s.Claim
}

func TestTheBriefAgreesWithTheCallsThatItReplaces(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		team := f.NewTeam("Gulf")
		furnish(f, team) // none of whose records may show
		claim := args{"claim": furnish(f, team)}
		brief := f.Bot.Do("get_claim_brief", claim).Want("truncated", "<absent>", "omitted", "<absent>", "requests.#", "1", "today", "2027-01-15")

		separately := 0
		for operation, pairs := range map[string][]string{
			"get_claim": {"claim", "@this"},
			"get_claim_financials": {
				"financials.payments", "payments", "financials.fee.earned", "fee.earned", "financials.estimates.pa", "estimates.pa",
				"financials.checks.#.id", "checks.#.id", "financials.last_offer.amount", "offers.0.amount",
			},
			"list_claim_deadlines": {
				"deadlines.#.[id,status,due_at]", `deadlines.#(status!="met")#|#(status!="expired")#.[id,status,due_at]`,
				"key_dates.#.due_at", "key_dates.#.scheduled_at", "waiting_on.0", "waiting_on.0.field",
			},
			"list_tasks":           {"tasks.#.[id,due_at]", `data.#(status=="open")#.[id,due_at]`},
			"list_claim_notes":     {"notes.#.body", "data.#.body"},
			"list_claim_documents": {"documents.#.id", "data.#.id"},
			"list_claim_parties":   {"parties.#.email", `data.#(role!="policyholder")#.contact.email`},
		} {
			single := f.Bot.Do(operation, claim)
			separately += len(single.Body)
			for i := 0; i < len(pairs); i += 2 {
				if got, want := brief.Get(pairs[i]).Raw, single.Get(pairs[i+1]).Raw; got != want || len(want) <= len("[]") || want == "null" {
					t.Errorf("%s is\n%s\nand %s has\n%s", pairs[i], got, operation, want)
				}
			}
		}
		f.Bot.Do("list_approval_requests", nil).Want("data.0.url", brief.Str("requests.0.url"))
		f.NewBot(nil).Do("get_claim_brief", claim).Want("requests", "[]")
		if t.Logf("%d bytes against %d", len(brief.Body), separately); 2*len(brief.Body) >= separately {
			t.Errorf("the brief has %d bytes, and the calls %d", len(brief.Body), separately)
		}

		const settlement = `waiting_on.#(=="settlement_agreed_at")`
		brief.Want(settlement, "settlement_agreed_at")
		f.Owner.Do("accept_offer", args{"offer_id": f.Bot.Do("get_claim_financials", claim).Str("offers.0.id")})
		f.Bot.Do("get_claim_brief", claim).Want(settlement, "<absent>", "financials.payments.settlement", "21000.00")

		f.NewBot(args{"access": args{"claims": "read", "tasks": "read"}}).Do("get_claim_brief", claim).Want(
			"omitted_areas", `["notes","documents","contacts"]`, "omitted", `["notes","documents","parties"]`,
			"notes", "null", "documents", "null", "parties", "null", "tasks.#", "1")
		if ohio := f.Bot.Do("get_claim_brief", args{"claim": f.NewClaim(args{"loss_state": "OH"})}); !strings.Contains(ohio.Str("deadline_notice"), "no deadline rules") {
			t.Errorf("a state with no rules reads as if nothing were due: %s", ohio.Body)
		}
	})
}

func TestTheNextStepIsTheChecklistsAtEveryStage(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	s := sceneOf(f, f.NewTeam("Gulf"))
	claim := args{"claim": s.Claim}
	agree := func() apptest.Reply {
		checklist := f.Bot.Do("get_stage_checklist", claim)
		f.Bot.Do("get_claim_brief", claim).Want("next_step.missing", checklist.Get("missing").Raw, "next_step.stage", checklist.Str("next_stage"))
		return checklist
	}
	for _, progress := range []func(){
		func() {},
		func() { file(f, s.Claim, "contract.bin", "representation_agreement") },
		func() {},
		func() {
			visit := f.Owner.Do("schedule_inspection", args{"claim": s.Claim, "inspection_type": "roofer"})
			f.Owner.Do("mark_date_done", args{"claim": s.Claim, "key_date_id": visit.ID()})
		},
		func() { f.Owner.Do("record_estimate", args{"claim": s.Claim, "side": "pa", "replacement_cost": 40000}) },
		func() { pay(s, "1", 12500); s.Owner("create_task", args{"claim": s.Claim, "title": "Deposit it"}) },
	} {
		agree()
		progress()
		checklist := agree()
		for _, item := range checklist.Get("missing.#.key").Array() {
			f.Owner.Do("waive_checklist_item", args{"claim": s.Claim, "item": item.Str, "reason": "Not needed here."})
		}
		f.Owner.Do("change_claim_status", args{"claim": s.Claim, "status": agree().Str("next_stage")})
	}
	agree().Want("status", "settlement", `missing.#(key=="tasks_resolved").who`, "anyone")
}

const (
	briefBudget  = 40_000
	reviewBudget = 56_000
)

func TestAFatClaimStaysWithinItsBudget(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	long := func(letters int) string { return strings.Repeat("<é\"x", letters/4) }
	adjuster := f.NewMember(args{"name": long(200)})
	s := sceneOf(f, f.NewTeam("Gulf"))
	f.Owner.Do("update_claim", args{"claim": s.Claim, "changes": args{
		"description": long(5000), "client_reported_facts": long(20000), "how_loss_happened": long(20000), "adjuster_observations": long(20000),
		"policyholder_first_name": long(100),
	}})
	f.Owner.Do("assign_claim", args{"claim": s.Claim, "assigned_to_user_id": adjuster.ID})
	for i := range 27 {
		past, soon := s.Today.AddDays(-1-i), s.Today.AddDays(1+i%5)
		f.Owner.Do("add_deadline", args{"claim": s.Claim, "title": long(300), "due_at": past})
		f.Owner.Do("add_key_date", args{"claim": s.Claim, "title": long(300), "scheduled_at": soon})
		f.Owner.Do("create_task", args{"claim": s.Claim, "title": long(300), "due_at": soon, "assignee_user_id": adjuster.ID})
		f.Bot.Do("request_document_deletion", args{"document_id": file(f, s.Claim, fmt.Sprint(strings.Repeat("é", 100), i), "photo")})
		if i < 9 {
			adjuster.Do("add_claim_note", args{"claim": s.Claim, "body": long(20000)})
			contact := f.Owner.Do("create_contact", args{"first_name": long(100), "last_name": long(100), "company": long(200)})
			f.Owner.Do("add_claim_party", args{"claim": s.Claim, "contact_id": contact.ID(), "role": "other"})
			pay(s, fmt.Sprint(1+i), 100+i)
		}
	}

	brief := f.Bot.Do("get_claim_brief", args{"claim": s.Claim}).Want(
		`truncated.#(what=="rows")#.part`, `["financials","deadlines","key_dates","tasks","notes","documents","parties","requests"]`,
		`truncated.#(part=="claim").see`, "get_claim", `truncated.#(part=="notes")#.what`, `["rows","text"]`,
		"deadlines.#", "20", "deadlines.19.rule", "fl.suit", "financials.payments.received", "936.00")
	review := f.Bot.Do("get_daily_review", nil).Want(`truncated.#(what=="rows")#.part`, `["overdue","deadlines","key_dates","tasks","requests"]`)
	if t.Logf("brief %d, review %d", len(brief.Body), len(review.Body)); len(brief.Body) > briefBudget || len(review.Body) > reviewBudget {
		t.Errorf("the brief has %d bytes and the review %d", len(brief.Body), len(review.Body))
	}
}
