package financials_test

import (
	"encoding/base64"
	"flag"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/financials"
)

type args = apptest.Args

func TestMain(m *testing.M) {
	// Defaults that keep the property tests quick and repeatable. The command line overrides them.
	for name, value := range map[string]string{"rapid.seed": "626854", "rapid.checks": "12", "rapid.steps": "20", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	apptest.Main(m)
}

func with(base args, changes ...args) args {
	out := maps.Clone(base)
	for _, change := range changes {
		maps.Copy(out, change)
	}
	return out
}

// waterLoss opens a Florida claim at 20%, signed on 14 October 2026.
func waterLoss(f *apptest.Firm, changes ...args) string {
	return f.NewClaim(with(args{
		"policyholder_first_name": "Dana", "policyholder_last_name": "Reyes", "loss_state": "FL", "loss_type": "Water", "date_of_loss": "2026-10-01",
		"policy_limit": "385000", "pa_fee_percent": 20, "contract_emergency": false, "contract_signed_at": "2026-10-14",
	}, changes...))
}

// split is payees and amounts, in turn.
func split(payeesAndAmounts ...string) (allocations []args) {
	for pair := range slices.Chunk(payeesAndAmounts, 2) {
		allocations = append(allocations, args{"payee_type": pair[0], "amount": pair[1]})
	}
	return allocations
}

// check is for 10,000 dollars, of which the firm gets 2,000.
func check(claim string, changes ...args) args {
	return with(args{
		"claim": claim, "total_amount": "10000.00", "check_number": "1042", "check_date": "2026-12-01", "allocations": split("client", "8000", "pa_firm", "2000"),
	}, changes...)
}

var allToClient = args{"allocations": split("client", "10000")}

func money(f *apptest.Firm, claim string) apptest.Reply {
	return f.Bot.Do("get_claim_financials", args{"claim": claim})
}

func change(claim string, changes args) args { return args{"claim": claim, "changes": changes} }

func ask(f *apptest.Firm, payment args) args {
	return args{"request_id": f.Bot.Do("request_payment_record", payment).ID()}
}

func scan(f *apptest.Firm, claim string) string {
	return f.Owner.Do("upload_document", args{
		"claim": claim, "file_name": "check.txt", "mime_type": "text/plain", "content_base64": base64.StdEncoding.EncodeToString([]byte(core.NewID())),
	}).ID()
}

func mentions(t *testing.T, reply apptest.Reply, path, words string) {
	t.Helper()
	if !strings.Contains(reply.Str(path), words) {
		t.Errorf("%s does not mention %q: %s", path, words, reply.Str(path))
	}
}

func TestApprovedCheckEarnsTheFee(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := waterLoss(f)
		money(f, claim).Want("estimates.gap", "null", "payments.settlement", "null", "fee.earned", "0.00", "fee.cap", "20", "costs", "0.00",
			"checks", "[]", "invoices", "[]", "cost_items", "[]", "offers", "[]", "estimates.versions", "[]", "fee.working", "[]", "fee.notes", "[]")

		document := scan(f, claim)
		request := f.Bot.MCP().Do("request_payment_record", check("cc-202701-0001", args{"total_amount": "$10,000", "document_id": document})).
			Want("status", "pending", "kind", "payment", "payload.claim", claim, "fee", "<absent>")
		mentions(t, request, "warnings", "$10,000.00 counts as dwelling")
		money(f, claim).Want("checks", "[]")

		decision := args{"request_id": request.ID()}
		f.NewMember(args{"role": "office", "all_teams": true}).Refused("approve_request", decision, core.ForbiddenArea, "money")
		f.NewMember(args{"role": "accounting", "all_teams": true}).Do("approve_request", decision).
			Want("status", "approved", "result.check_number", "1042", "result.fee.earned", "2000.00")
		money(f, claim).Want(
			"payments.received", "10000.00", "payments.paid_after_contract", "10000.00", "payments.client_net", "8000.00",
			"fee.applied_percent", "20", "fee.eligible", "10000.00", "fee.earned", "2000.00", "fee.collected", "0.00", "margin", "2000.00",
			"fee.citation", "Fla. Stat. § 626.854(11)(b)2", "checks.0.document_id", document, "checks.0.endorsement_status", "pending",
			"checks.0.before_pa_contract", "null", "checks.0.timing", "after_contract", "checks.0.lines_assumed", "true")
	})
}

func TestDryRunsSuggestASplitAndKeepNothing(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := waterLoss(f)
		preview := check(claim, args{"dry_run": true, "allocations": split("mortgagee", "8500", "attorney", "1000", "client", "500")})
		f.Bot.Do("request_payment_record", preview).Want("id", "<absent>", "fee.earned", "1800.00",
			"suggested_allocations.#.payee_type", `["attorney","pa_firm","mortgagee"]`, "suggested_allocations.#.amount", `[1000.00,1800.00,7200.00]`)
		f.Owner.Do("record_payment", check(claim, args{"dry_run": true, "check_date": nil})).
			Want("id", "", "fee.earned", "0.00", "questions.#.key", `["check_date"]`, "suggested_allocations.#.payee_type", `["client"]`)
		f.Owner.Do("list_approval_requests", nil).Want("data", "[]")
		money(f, claim).Want("checks", "[]")
	})
}

func TestBadChecksAreRefusedByName(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := waterLoss(f)
		f.Owner.Do("record_payment", check(claim, args{"check_number": "77"}))
		for name, c := range map[string]struct {
			changes args
			field   string
		}{
			"a cent short":     {args{"allocations": split("client", "9999.99")}, "allocations"},
			"a cent over":      {args{"allocations": split("client", "10000", "other", "0.01")}, "allocations"},
			"over the fee":     {args{"allocations": split("client", "7999.99", "pa_firm", "2000.01")}, "allocations"},
			"undated and over": {args{"check_date": nil, "allocations": split("client", "7999.99", "pa_firm", "2000.01")}, "allocations"},
			"fee on old money": {args{"check_date": "2026-10-13"}, "allocations"},
			"repeated number":  {args{"check_number": "#00-77"}, "check_number"},
			"negative total":   {args{"total_amount": "-10000"}, "total_amount"},
			"negative part":    {args{"allocations": split("client", "10001", "other", "-1")}, "allocations[1].amount"},
			"future date":      {args{"check_date": "2027-01-16"}, "check_date"},
			"other's document": {args{"document_id": scan(f, waterLoss(f))}, "document_id"},
			"lines a cent off": {args{"coverage_lines": []args{{"coverage": "contents", "amount": "10000.01"}}}, "coverage_lines"},
			"undated promise":  {args{"coverage_lines": []args{{"coverage": "dwelling", "amount": 10000, "limit_promised": true}}}, "coverage_lines[0].promised_at"},
		} {
			t.Run(name, func(t *testing.T) {
				f.Bot.In(t).Refused("request_payment_record", check(claim, c.changes), core.BadRequest).Want("error.fields.0.field", c.field)
				// This is the operation that an approval runs.
				f.Owner.In(t).Refused("record_payment", check(claim, c.changes), core.BadRequest).Want("error.fields.0.field", c.field)
			})
		}
		f.Owner.Do("list_approval_requests", nil).Want("data", "[]")
		money(f, claim).Want("checks.#", "1")
	})
}

func TestRequestsAreCheckedAgainAtApproval(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		for field, meanwhile := range map[string]func(claim, document string){
			"check_number": func(claim, _ string) { f.Owner.Do("record_payment", check(claim, args{"check_number": "01042"})) },
			"allocations":  func(claim, _ string) { f.Owner.Do("update_claim", change(claim, args{"contract_emergency": true})) },
			"document_id": func(_, document string) {
				f.Owner.Do("delete_document", args{"document_id": document})
			},
		} {
			claim := waterLoss(f)
			document := scan(f, claim)
			decision := ask(f, check(claim, args{"document_id": document}))
			meanwhile(claim, document)
			mentions(t, f.Owner.Do("approve_request", decision).Want("status", "failed"), "failure_reason", field)
			money(f, claim).Want(`checks.#(check_number=="1042")`, "<absent>")
		}
	})
}

func TestApproverAnswersQuestions(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := waterLoss(f)
		undated := ask(f, check(claim, args{"check_date": nil}))
		f.Owner.Refused("approve_request", undated, core.Conflict).Want("error.missing.#.key", `["check_date"]`)
		// An answer that leaves no fee for the split is the approver's to put right, and does not fail the request.
		f.Owner.Refused("approve_request", with(undated, args{"check_date": "2026-10-13"}), core.BadRequest, "before the contract")
		housing := args{"check_date": "2026-12-01", "coverage_lines": []args{{"coverage": "living_expenses", "amount": 4000}, {"coverage": "contents", "amount": 6000}}}
		f.Owner.Refused("approve_request", with(undated, housing), core.BadRequest, "at most $1,200.00")
		f.Owner.Do("approve_request", with(undated, housing, args{"allocations": split("client", "8800", "pa_firm", "1200")})).
			Want("status", "approved", "payload.check_date", "<absent>", "result.fee.earned", "1200.00")

		numberless := check(claim, args{"check_number": nil})
		f.Bot.Refused("request_payment_record", with(numberless, args{"confirm_same_amount": true}), core.BadRequest, "confirm_same_amount is not a known field")
		same := ask(f, numberless)
		mentions(t, f.Bot.Do("get_approval_request", same), "warnings", "check 1042 for $10,000.00 is recorded already")
		mentions(t, f.Bot.Do("request_payment_record", numberless), "warnings", "still pending")
		f.Owner.Refused("approve_request", same, core.Conflict).Want("error.missing.#.key", `["confirm_same_amount"]`)
		f.Owner.Do("approve_request", with(same, args{"confirm_same_amount": true})).Want("status", "approved", "result.fee.earned", "3200.00")

		contradiction := f.Bot.Do("request_payment_record", check(claim, allToClient, args{"check_number": "9", "before_pa_contract": true}))
		mentions(t, contradiction, "warnings", "contradicts the dates")
	})
}

func TestCheckIsRecordedOnceHoweverManyApprove(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := waterLoss(f)
		// Two requests for one check, with six people on each.
		requests := []args{ask(f, check(claim)), ask(f, check(claim))}
		outcomes := make([]string, 12)
		start := make(chan struct{})
		var clicks sync.WaitGroup
		for i := range outcomes {
			person := f.NewMember(args{"role": "adjuster", "all_teams": true})
			clicks.Go(func() {
				<-start
				reply := person.Try("approve_request", requests[i%2])
				outcomes[i] = reply.Str("status") + string(reply.Code())
			})
		}
		close(start)
		clicks.Wait()
		slices.Sort(outcomes)
		if want := slices.Concat([]string{"approved"}, slices.Repeat([]string{"conflict"}, 10), []string{"failed"}); !slices.Equal(outcomes, want) {
			t.Errorf("outcomes are %v, want %v", outcomes, want)
		}
		money(f, claim).Want("checks.#", "1", "fee.earned", "2000.00")
		f.Owner.Do("list_fee_entries", args{"claim": claim}).Want("data.#.amount", "[2000.00]")
	})
}

func TestCorrectingAndVoidingACheck(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := waterLoss(f)
		decided := f.Owner.Do("approve_request", ask(f, check(claim, allToClient, args{"check_date": nil})))
		mentions(t, decided, "warnings", "no date")
		money(f, claim).Want("fee.earned", "0.00", "payments.paid_timing_unknown", "10000.00")

		id := args{"check_id": decided.Str("result.id")}
		correct := func(changes args) args { return with(id, args{"changes": changes, "reason": "Read from the scan."}) }
		f.Owner.Refused("correct_check", correct(args{"allocations": split("client", "8000", "pa_firm", "2000")}), core.BadRequest, "changes.allocations")
		f.Owner.Refused("correct_check", correct(args{"total_amount": "9000"}), core.BadRequest, "to the cent")
		f.Owner.Do("correct_check", correct(args{"check_date": "2026-12-01", "allocations": split("client", "8000", "pa_firm", "2000")})).Want("fee_earned", "2000.00")
		f.Owner.Do("correct_check", correct(args{"check_date": "2026-10-12"})).Want("fee_earned", "0.00", "corrected.reason", "Read from the scan.")
		money(f, claim).Want("fee.overbilled", "2000.00", "payments.paid_before_contract", "10000.00")
		f.Owner.Refused("deposit_check", id, core.Conflict, "correct_check")
		mentions(t, f.Owner.Do("list_claim_activity", args{"claim": claim}), "data", `"old":"2026-12-01"`)

		void := with(id, args{"reason": "Stopped by the carrier."})
		f.Owner.Do("void_check", void).Want("voided.by.name", "Olive Owner")
		f.Owner.Refused("void_check", void, core.Conflict, "voided")
		f.Owner.Do("record_payment", check(claim))
		money(f, claim).Want("checks.#", "2", "payments.received", "10000.00", "fee.overbilled", "0.00")
		f.Owner.Do("list_fee_entries", args{"claim": claim}).Want("data.#.amount", "[2000.00,-2000.00,2000.00]", "data.1.cause", "Corrected check 1042 for $10,000.00")
	})
}

func TestEndorsementProgress(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := waterLoss(f)
		id := args{"check_id": f.Owner.Do("record_payment", check(claim)).ID()}
		f.Bot.Do("record_endorsement_request", with(id, args{"from": "Gulf Coast Mortgage", "date": "2026-12-03"}))
		f.Bot.Do("record_endorsement_request", with(id, args{"from": "gulf coast mortgage"})).
			Want("endorsement_status", "requested", "endorsement_requests.#.date", `["2027-01-15"]`)
		f.Owner.Refused("deposit_check", with(id, args{"deposited_at": "2026-11-30"}), core.BadRequest, "deposited_at")
		f.Owner.Do("deposit_check", with(id, args{"deposited_at": "2026-12-20"}))
		f.Owner.Do("set_endorsement_status", with(id, args{"endorsement_status": "deposited"})).Want("deposited_at", "2026-12-20")
		f.Bot.Refused("record_endorsement_request", with(id, args{"from": "Dana Reyes"}), core.Conflict, "deposited")
		money(f, claim).Want("fee.collected", "2000.00", "fee.outstanding", "0.00", "fee.unbilled", "0.00")
		f.Owner.Do("set_endorsement_status", with(id, args{"endorsement_status": "endorsed"})).Want("deposited_at", "null")
		money(f, claim).Want("fee.collected", "0.00")
	})
}

func TestBotsCannotMoveMoney(t *testing.T) {
	var open []string
	for _, operation := range new(financials.Module).Operations() {
		if operation.Audience != op.People {
			open = append(open, operation.Name)
		}
	}
	want := []string{"get_claim_financials", "request_payment_record", "record_endorsement_request", "record_estimate", "record_offer"}
	if !slices.Equal(open, want) {
		t.Errorf("bots can call %v, want %v", open, want)
	}
}

func TestADryRunNeedsNoSplit(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	claim := f.NewClaim(args{"loss_state": "FL", "contract_signed_at": "2026-12-01", "pa_fee_percent": 10})
	check := args{"claim": claim, "total_amount": 1000, "check_date": "2027-01-05"}
	f.Bot.Refused("request_payment_record", check, core.BadRequest, "allocations is required")
	check["dry_run"] = true
	f.Bot.Do("request_payment_record", check).Want("suggested_allocations.#.amount", "[100.00,900.00]")
	f.Owner.Do("record_payment", check).Want("suggested_allocations.#.amount", "[100.00,900.00]")

	check["allocations"], check["coverage_lines"] = []args{}, []args{{"coverage": "dwelling", "amount": 800}, {"coverage": "attorney_fees", "amount": 200}}
	f.Bot.MCP().Do("request_payment_record", check).
		Want("suggested_allocations.#.payee_type", `["attorney","pa_firm","client"]`, "suggested_allocations.#.amount", "[200.00,80.00,720.00]")
	check["dry_run"] = false
	f.Bot.MCP().Refused("request_payment_record", check, core.BadRequest, "allocations needs at least one")
	f.Bot.Do("list_approval_requests", nil).Want("data", "[]")
}
