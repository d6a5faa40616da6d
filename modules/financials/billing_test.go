package financials_test

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

var because = args{"reason": "Checked against the file."}

func draft(f *apptest.Firm, claim string, changes ...args) args {
	return args{"invoice_id": f.Owner.Do("create_invoice", with(args{"claim": claim}, changes...)).ID()}
}

func TestInvoiceLife(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := waterLoss(f, args{"pa_fee_percent": 15})
		f.Owner.Refused("create_invoice", args{"claim": claim}, core.Conflict, "Nothing is left")
		paid := args{"check_id": f.Owner.Do("record_payment", check(claim, args{"allocations": split("client", "9000", "pa_firm", "1000")})).ID()}
		cost := args{"claim": claim, "vendor": "Bayline Engineering", "amount": 350, "borne_by": "client"}
		f.Owner.Refused("record_cost", cost, core.BadRequest, "client_agreed_at is required")
		f.Owner.Refused("record_cost", with(cost, args{"client_agreed_at": "2026-10-14"}), core.BadRequest, "(6)(b)")
		f.Owner.Do("record_cost", with(cost, args{"client_agreed_at": "2026-10-15"}))
		own := f.Owner.Do("record_cost", args{"claim": claim, "vendor": "Drone survey", "amount": 120}).ID()
		money(f, claim).Want("costs", "470.00", "fee.billable", "1850.00", "fee.unbilled", "850.00", "payments.client_net", "8150.00", "margin", "1380.00")
		f.Owner.Do("void_cost", with(because, args{"cost_id": own}))
		money(f, claim).Want("costs", "350.00", "cost_items.#", "2", "margin", "1500.00")

		f.Owner.Refused("create_invoice", args{"claim": claim, "amount": "1850.01"}, core.BadRequest, "at most $1,850.00")
		first, second := draft(f, claim, args{"amount": 1200}), draft(f, claim)
		f.Owner.Refused("record_invoice_payment", with(first, args{"amount": 1}), core.Conflict, "draft")
		money(f, claim).Want("fee.invoiced", "0.00")
		f.Owner.Do("issue_invoice", first).Want("invoice_number", "INV-0001", "status", "sent", "bill_to", "Dana Reyes", "due_date", "2027-02-14")
		f.Owner.Refused("issue_invoice", first, core.Conflict, "issued already")
		f.Owner.Do("issue_invoice", second).Want("invoice_number", "INV-0002", "lines.#.amount", "[300.00,350.00]",
			"lines.0.description", "Public adjuster's fee: 15% of $10,000.00 comes to $1,500.00, of which $1,200.00 is on other invoices")

		f.Owner.Refused("record_invoice_payment", with(first, args{"amount": 1200}), core.BadRequest, "at most $850.00")
		f.Owner.Do("deposit_check", paid)
		f.Owner.Refused("record_invoice_payment", with(first, args{"amount": "200.01"}), core.BadRequest, "balance, $200.00")
		payment := f.Owner.Do("record_invoice_payment", with(first, args{"amount": 200})).Want("status", "paid").Str("payments.0.id")
		f.Owner.Do("write_off_invoice", with(second, because)).Want("status", "written_off", "written_off", "650.00")
		money(f, claim).Want("fee.invoiced", "1850.00", "fee.collected", "1200.00", "fee.outstanding", "0.00", "fee.unbilled", "0.00")
		f.Owner.Refused("create_invoice", args{"claim": claim}, core.Conflict, "Nothing is left")

		f.Owner.Refused("void_invoice", with(first, because), core.Conflict, "void_invoice_payment")
		f.Owner.Do("void_invoice_payment", with(first, because, args{"payment_id": payment})).Want("status", "part_paid", "balance", "200.00")
		f.Owner.Do("void_check", with(paid, because))
		f.Owner.Do("get_invoice", first).Want("status", "sent", "total", "1200.00", "balance", "1200.00")
		money(f, claim).Want("fee.earned", "0.00", "fee.overbilled", "1200.00")
		f.Owner.Do("void_invoice", with(first, because)).Want("status", "void", "invoice_number", "INV-0001")
		money(f, claim).Want("fee.overbilled", "0.00", "fee.outstanding", "0.00")
	})
}

func TestRacingInvoicesBillOnceAndLeaveNoGaps(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claims := []string{waterLoss(f), waterLoss(f), waterLoss(f)}
		for _, claim := range claims {
			f.Owner.Do("record_payment", check(claim, allToClient))
		}
		outcomes := make([]string, 9)
		var calls sync.WaitGroup
		for i := range outcomes {
			calls.Go(func() {
				reply := f.Owner.Try("create_invoice", args{"claim": claims[i%3]})
				outcomes[i] = reply.Str("invoice_number") + string(reply.Code())
			})
		}
		calls.Wait()
		slices.Sort(outcomes)
		if want := append([]string{"INV-0001", "INV-0002", "INV-0003"}, slices.Repeat([]string{"conflict"}, 6)...); !slices.Equal(outcomes, want) {
			t.Errorf("outcomes are %v, want %v", outcomes, want)
		}
	})
}

func TestBotsChangeToTheFeeNeedsConfirming(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := waterLoss(f, args{"contract_emergency": true, "pa_fee_percent": 12})
		f.Bot.Do("update_claim", change(claim, args{"pa_fee_percent": 20}))
		f.Owner.Do("record_payment", check(claim, allToClient))
		f.Bot.Do("update_claim", change(claim, args{"description": "Slab leak", "carrier_notified_at": "2026-10-02"}))
		f.Owner.Do("update_claim", change(claim, args{"contents_limit": 90000}))
		money(f, claim).Want("fee.earned", "1000.00", "fee.to_confirm", "[]")
		invoice := draft(f, claim)

		f.Bot.Do("update_claim", change(claim, args{"contract_emergency": false, "pa_fee_percent": 18}))
		f.Bot.Do("update_claim", change(claim, args{"pa_fee_percent": 20}))
		money(f, claim).Want("fee.earned", "2000.00", "fee.to_confirm.0", "A bot changed contract_emergency from true to false after the first check.",
			"fee.to_confirm.1", "A bot changed pa_fee_percent from 20% and back after the first check.")
		f.Owner.Refused("create_invoice", args{"claim": claim}, core.Conflict).Want("error.missing.0.operation", "confirm_fee")
		f.Owner.Refused("issue_invoice", invoice, core.Conflict, "confirm")
		f.Owner.Refused("confirm_fee", args{"claim": claim, "earned": 1000}, core.BadRequest, "now stands at $2,000.00")
		f.Owner.Do("confirm_fee", args{"claim": claim, "earned": 2000}).Want("to_confirm", "[]")
		f.Owner.Do("list_fee_entries", args{"claim": claim}).Want("data.#.amount", "[200.00,800.00,1000.00]", "data.0.author.kind", "bot",
			"data.0.cause", "Changed pa_fee_percent from 18% to 20%")

		f.Owner.Do("update_claim", change(claim, args{"loss_state": "LA"}))
		f.Owner.Refused("issue_invoice", invoice, core.Conflict, "only $0.00")
	})
}

func TestBotCannotHideAChangeBehindAnotherState(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := waterLoss(f, args{"contract_emergency": true})
		f.Owner.Do("record_payment", check(claim, allToClient))
		f.Bot.Do("update_claim", change(claim, args{"loss_state": "GA", "contract_emergency": false}))
		f.Bot.Do("update_claim", change(claim, args{"loss_state": "FL"}))
		f.Owner.Refused("create_invoice", args{"claim": claim}, core.Conflict, "loss_state from Florida and back")
	})
}

func TestCloseoutWaitsForTheMoney(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := waterLoss(f)
		const closeout = `stages.#(stage=="settlement").items.`
		want := func(checks, invoices string) {
			f.Owner.Do("get_stage_checklist", args{"claim": claim}).
				Want(closeout+`#(key=="checks_deposited").state`, checks, closeout+`#(key=="invoices_settled").state`, invoices)
		}
		paid := f.Owner.Do("record_payment", check(claim)).ID()
		invoice := draft(f, claim)
		want("missing", "missing")
		f.Owner.Do("deposit_check", args{"check_id": paid})
		want("done", "missing")
		f.Owner.Do("issue_invoice", invoice).Want("status", "paid")
		want("done", "done")
	})
}

func TestCloseoutWaitsForTheFee(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := waterLoss(f)
		closeOut := args{"claim": claim}
		blockedBy := func(keys string) {
			f.Owner.Refused("close_out_claim", closeOut, core.StageBlocked).Want("error.missing.#.key", keys)
		}
		waive := func(item string) { f.Owner.Do("waive_checklist_item", with(because, closeOut, args{"item": item})) }
		f.Owner.Do("record_payment", check(claim, args{"allocations": split("client", "8500", "pa_firm", "1500"), "endorsement_status": "deposited"}))
		blockedBy(`["fee_billed"]`)
		waive("fee_billed")
		f.Owner.Do("update_claim", change(claim, args{"pa_fee_percent": 19}))
		blockedBy(`["fee_billed"]`)
		f.Owner.Do("update_claim", change(claim, args{"contract_emergency": true}))
		blockedBy(`["nothing_overbilled"]`)
		waive("nothing_overbilled")
		f.Owner.Do("close_out_claim", closeOut).Want("status", "closed")
	})
}

func TestBotCannotCloseAClaimThatMayBePaid(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		paid := func(date any, changes ...args) string {
			claim := waterLoss(f, changes...)
			f.Owner.Do("record_payment", check(claim, allToClient, args{"check_date": date}))
			return claim
		}
		undated, cleared, postponed, earlier := paid(nil), paid("2026-12-01"), paid("2026-12-01"), paid("2026-10-10")
		f.Bot.Do("update_claim", change(cleared, args{"contract_signed_at": nil}))
		f.Bot.Do("update_claim", change(postponed, args{"contract_signed_at": "2026-12-02"}))
		whole := paid("2026-10-10", args{"loss_state": "TX"})
		f.Owner.Do("set_fee_basis", with(because, args{"claim": whole, "whole_claim": true}))

		withdraw := args{"status": "closed", "close_reason": "withdrawn"}
		for _, claim := range []string{undated, cleared, postponed, whole} {
			f.Bot.Refused("change_claim_status", with(withdraw, args{"claim": claim}), core.Forbidden, "Closeout")
		}
		f.Bot.Do("change_claim_status", with(withdraw, args{"claim": earlier})).Want("status", "closed")
	})
}

func TestApproverIsToldOfAnUncheckedCap(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := waterLoss(f, args{"contract_emergency": true})
		f.Bot.Do("update_claim", change(claim, args{"loss_state": nil}))
		mentions(t, f.Bot.Do("request_payment_record", check(claim)), "warnings", "cap unchecked: the claim has no loss_state")
	})
}

func TestHurricaneFeeAboveTenPercent(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := waterLoss(f, args{"loss_type": "Hurricane Milton", "contract_emergency": true, "pa_fee_percent": 15})
		f.Owner.Do("record_payment", check(claim, allToClient))
		f.Owner.Do("confirm_fee", args{"claim": claim, "earned": 1000})

		exception := with(because, args{"claim": claim, "grounds": "after_emergency_year"})
		f.NewMember(args{"role": "accounting", "all_teams": true}).Refused("record_cap_exception", exception, core.ForbiddenArea, "signoffs")
		f.Owner.Refused("record_cap_exception", with(exception, args{"grounds": "outside_72_hour_rule"}), core.BadRequest, "Texas")
		f.Owner.Do("record_cap_exception", exception).Want("cap", "20", "earned", "1500.00", "exception.by.name", "Olive Owner")
		f.Owner.Refused("create_invoice", args{"claim": claim}, core.Conflict, "15% on a Florida hurricane")
		f.Owner.Do("confirm_fee", args{"claim": claim, "earned": 1500})
		f.Owner.Do("issue_invoice", draft(f, claim)).Want("total", "1500.00")
		f.Owner.Do("remove_cap_exception", args{"claim": claim}).Want("earned", "1000.00", "overbilled", "500.00", "exception", "null")
	})
}

func TestWholeClaimContract(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := waterLoss(f, args{"loss_state": "TX"})
		f.Owner.Do("record_payment", check(claim, allToClient, args{"check_date": "2026-10-10"})).Want("fee.earned", "0.00", "fee.cap_amount", "1000.00")
		f.Owner.Do("set_fee_basis", with(because, args{"claim": claim, "whole_claim": true})).Want("earned", "1000.00")
		f.Owner.Do("set_fee_basis", with(because, args{"claim": claim, "whole_claim": false})).Want("earned", "0.00")
	})
}

func TestMoneyPage(t *testing.T) {
	apptest.EachAlone(t, nil, func(_ *testing.T, f *apptest.Firm) {
		gulf := f.NewTeam("Gulf")
		ours, theirs := waterLoss(f, args{"assigned_to_team_id": gulf}), waterLoss(f, args{"policyholder_last_name": "Okafor"})
		f.Owner.Do("record_payment", check(ours, allToClient))
		f.Owner.Do("record_payment", check(theirs, allToClient))
		f.Owner.Do("record_payment", check(theirs, args{"check_number": "2", "endorsement_status": "deposited"}))
		mistake := f.Owner.Do("record_payment", check(ours, args{"check_number": "3"})).ID()
		f.Owner.Do("issue_invoice", with(draft(f, ours, args{"amount": 500}), args{"issued_at": "2026-12-02"}))
		f.Owner.Do("issue_invoice", draft(f, theirs))
		f.Clock.Advance(30 * 24 * time.Hour)
		f.Owner.Do("void_check", with(because, args{"check_id": mistake}))

		f.Owner.Do("get_money_summary", nil).Want("undeposited_checks", `{"count":2,"amount":20000.00}`, "unbilled_claims", `{"count":1,"amount":1500.00}`,
			"unpaid_invoices", `{"count":2,"amount":2500.00}`, "ageing.#.amount", "[2000.00,0.00,500.00,0.00]")
		page := f.Owner.Do("list_undeposited_checks", args{"limit": 1}).Want("data.#.policyholder_name", `["Dana Okafor"]`, "data.0.endorsement_requests", "[]")
		f.Owner.Do("list_undeposited_checks", args{"cursor": page.Str("next_cursor")}).Want("data.#.claim_id", `["`+ours+`"]`, "next_cursor", "null")
		f.Owner.Do("list_unbilled_claims", nil).Want("data.#.unbilled", "[1500.00]", "data.0.policyholder_name", "Dana Reyes")
		f.Owner.Do("list_unpaid_invoices", nil).Want("data.#.age_days", "[30,74]", "data.#.days_overdue", "[0,44]")
		f.Owner.Do("list_unpaid_invoices", args{"min_age_days": 31}).Want("data.#.invoice_number", `["INV-0001"]`)
		f.Owner.Do("list_fees_by_month", args{"months": 3}).Want("data.#.month", `["2027-02","2027-01","2026-12"]`, "data.#.earned", "[-2000.00,8000.00,0.00]")
		f.Owner.Do("list_fee_entries", nil).Want("data.#.amount", "[-2000.00]")

		adjuster := f.NewMember(args{"role": "adjuster", "team_ids": []string{gulf}, "all_teams": false})
		adjuster.Do("get_money_summary", nil).Want("undeposited_checks.amount", "10000.00", "unpaid_invoices.amount", "500.00")
		adjuster.Do("list_undeposited_checks", nil).Want("data.#", "1")
		adjuster.Do("list_unpaid_invoices", nil).Want("data.#", "1")
		adjuster.Do("list_fees_by_month", args{"months": 2}).Want("data.#.earned", "[-2000.00,4000.00]")
		adjuster.Do("list_fee_entries", args{"month": "2027-01-31"}).Want("data.#", "2")
	})
}
