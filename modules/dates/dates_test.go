package dates_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

// file is one claim, whose deadlines are picked out by rule.
type file struct {
	*apptest.Firm
	claim string
}

func florida(f *apptest.Firm, facts args) file {
	all := args{"loss_state": "FL"}
	maps.Copy(all, facts)
	return file{f, f.NewClaim(all)}
}

func (f file) list() apptest.Reply { return f.Bot.Do("list_claim_deadlines", args{"claim": f.claim}) }
func (f file) change(changes args) {
	f.Bot.Do("update_claim", args{"claim": f.claim, "changes": changes})
}

// of is the path to a field of a rule's soonest deadline, and each the path to that field of them all.
func of(rule, field string) string   { return `deadlines.#(rule=="` + rule + `").` + field }
func each(rule, field string) string { return `deadlines.#(rule=="` + rule + `")#.` + field }

func (f file) id(rule string) string { return f.list().Str(of(rule, "id")) }

func (f file) pay(date string, dollars int) {
	f.Owner.Do("record_payment", args{
		"claim": f.claim, "total_amount": dollars, "check_date": date, "allocations": []args{{"payee_type": "client", "amount": dollars}},
	})
}

func (f file) close() {
	f.Owner.Do("change_claim_status", args{"claim": f.claim, "status": "closed", "close_reason": "withdrawn"})
}

func TestNewClaimShowsItsWorking(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		florida(f, args{
			"date_of_loss": "2026-12-20", "policy_effective_date": "2026-03-01", "carrier_notified_at": "2026-12-21",
			"contract_signed_at": "2027-01-04", "contract_emergency": false, "carrier_acknowledged_at": "2027-01-05",
		}).list().Want(
			"deadlines.#.rule", `["fl.acknowledge","fl.bill_of_rights","fl.contract_to_carrier","fl.client_cancellation","fl.pay_or_deny",`+
				`"fl.written_estimate","fl.notice_of_claim","fl.supplemental_claim","fl.suit"]`,
			"deadlines.#.status", `["met","missed","missed","expired","suggested","suggested","met","suggested","suggested"]`,
			"deadlines.0.late", "true", "deadlines.0.done_by", "Carrier acknowledged 2027-01-05",
			"deadlines.4.due_date", "2027-02-19", "deadlines.4.due_at", "2027-02-20T04:59:59Z", "deadlines.4.owed_by", "carrier",
			"deadlines.4.source", "statute", "deadlines.4.citation", "Fla. Stat. § 627.70131(7)(a)", "deadlines.4.trigger", "carrier_notified_at",
			"deadlines.4.arithmetic", "Carrier notified 2026-12-21 + 60 days = 2027-02-19.",
			"waiting_on.#.field", `["proof_of_loss_received_at","proof_of_loss_received_at","settlement_agreed_at"]`,
			"rule_packs", `["Florida"]`, "notice", "<absent>", "key_dates", "[]")

		florida(f, args{"loss_state": "Ohio", "date_of_loss": "2026-12-20"}).list().Want("deadlines", "[]", "rule_packs", "[]", "notice",
			"Claimdesk has no deadline rules for Ohio. This does not mean that nothing is due: check the state's law and the policy, and use add_deadline.")
	})
}

func TestChangedFactsSupersede(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		const rule = "fl.supplemental_claim"
		c := florida(f, args{"date_of_loss": "2023-08-30"})
		f.Owner.Do("confirm_deadline", args{"deadline_id": c.id("fl.suit")}).Want("status", "confirmed", "decided_by.name", "Olive Owner")
		old := c.id(rule)

		c.change(args{"policy_effective_date": "2022-12-16"}) // the period that was assumed
		c.list().Want(each(rule, "id"), `["`+old+`"]`, of(rule, "arithmetic"), "Loss 2023-08-30 + 18 months = 2025-02-28.")
		c.change(args{"policy_effective_date": "2022-11-01"})
		list := c.list().Want(each(rule, "due_date"), `["2025-02-28","2026-08-30"]`, each(rule, "status"), `["superseded","missed"]`,
			each("fl.suit", "status"), `["confirmed"]`)
		f.Bot.Refused("mark_date_done", args{"claim": c.claim, "deadline_id": old}, core.Conflict, list.Str(each(rule, "id|1")))

		c.change(args{"loss_state": "TX"})
		c.list().Want(`deadlines.#(status!="superseded")#.rule`, `["tx.suit"]`)
	})
}

func TestLateNoticeDoesNotHideABar(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		const rule = "fl.notice_of_claim"
		c := florida(f, args{"date_of_loss": "2026-01-10", "carrier_notified_at": "2027-01-10"})
		c.list().Want(each(rule, "status"), `["met"]`)
		c.change(args{"date_of_loss": "2026-01-11"})
		c.list().Want(each(rule, "status"), `["met"]`, of(rule, "due_date"), "2027-01-10", of(rule, "flag"),
			"The claim or the rules have changed, and this rule now gives 2027-01-11. Loss 2026-01-11 + 1 year = 2027-01-11. "+
				"This is the shorter period, because policy_effective_date is not known.")

		c.change(args{"date_of_loss": "2026-01-09"})
		c.list().Want(each(rule, "status"), `["missed","superseded"]`, of(rule, "late"), "true")
		f.Bot.Do("list_upcoming_dates", nil).Want("overdue.#.rule", `["`+rule+`"]`)

		f.Owner.Do("supersede_deadline", args{"deadline_id": c.id(rule), "due_at": "2027-03-01", "reason": "Combat deployment."}).
			Want("status", "met", "late", "<absent>")
		f.Bot.Do("list_upcoming_dates", nil).Want("overdue", "[]")
	})
}

func TestPeoplesRulingsSurviveRefiguring(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		c := florida(f, args{"carrier_notified_at": "2026-10-05"})
		extend := args{"deadline_id": c.id("fl.pay_or_deny"), "due_at": "2027-01-20", "reason": "Tolled during mediation."}
		waive := args{"deadline_id": c.id("fl.bill_of_rights"), "reason": "A condominium association's policy."}
		office := f.NewMember(args{"role": "office", "all_teams": true})
		office.Refused("supersede_deadline", extend, core.ForbiddenArea)
		office.Refused("waive_deadline", waive, core.ForbiddenArea)

		f.Owner.Do("supersede_deadline", extend).Want("status", "confirmed", "source", "extension", "rule", "fl.pay_or_deny", "due_date", "2027-01-20",
			"arithmetic", "Carrier notified 2026-10-05 + 60 days = 2026-12-04. Olive Owner moved it to 2027-01-20.", "flag", "<absent>")
		f.Owner.Refused("supersede_deadline", extend, core.Conflict, "superseded")
		f.Owner.Do("waive_deadline", waive).Want("status", "waived", "reason", "A condominium association's policy.")
		f.Bot.Refused("mark_date_done", args{"claim": c.claim, "deadline_id": waive["deadline_id"]}, core.Conflict, "reopen_deadline")
		f.Bot.Do("mark_date_done", args{"claim": c.claim, "deadline_id": c.id("fl.acknowledge")}).Want("status", "met", "decided_by.kind", "bot")

		c.change(args{"carrier_notified_at": "2026-10-06"})
		c.list().Want("deadlines.#.status", `["met","waived","superseded","confirmed"]`, `deadlines.#(flag%"*now gives*")#.status`, `["met","waived","confirmed"]`)
		f.Owner.Do("reopen_deadline", waive).Want("status", "missed", "due_date", "2026-10-20")
		c.change(args{"carrier_notified_at": "2026-10-05"})
		c.list().Want(`deadlines.#(flag%"*now gives*")#`, "[]")
	})
}

func TestMoneyStartsAndMeetsDeadlines(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		c := florida(f, args{"contract_signed_at": "2026-12-01", "carrier_notified_at": "2026-12-01", "pa_fee_percent": 10})
		f.Owner.Do("confirm_deadline", args{"deadline_id": c.id("fl.written_estimate")})
		estimate := f.Bot.Do("record_estimate", args{"claim": c.claim, "side": "pa", "replacement_cost": 48000}).ID()
		c.list().Want(each("fl.written_estimate", "status"), `["met"]`)
		f.Owner.Refused("reopen_deadline", args{"deadline_id": c.id("fl.written_estimate"), "reason": "Not sent."}, core.Conflict, "Estimate dated 2027-01-15")
		f.Owner.Do("void_estimate", args{"estimate_id": estimate, "reason": "Wrong claim."})
		c.list().Want(each("fl.written_estimate", "status"), `["confirmed"]`, of("fl.written_estimate", "done_by"), "<absent>")

		offer := f.Bot.Do("record_offer", args{"claim": c.claim, "kind": "offer", "amount": 41000}).ID()
		f.Owner.Do("accept_offer", args{"offer_id": offer, "accepted_at": "2027-01-15"})
		c.list().Want(of("fl.pay_settlement", "due_date"), "2027-02-04", of("fl.pay_settlement", "status"), "suggested")
		c.pay("2027-01-05", 2000)
		c.pay("2027-01-15", 40999)
		c.list().Want(of("fl.pay_settlement", "status"), "suggested", of("fl.pay_or_deny", "status"), "met")
		c.pay("2027-01-15", 1)
		c.list().Want(of("fl.pay_settlement", "status"), "met", of("fl.pay_settlement", "done_by"), "Paid in full by the check dated 2027-01-15")

		noAmount := florida(f, args{"settlement_agreed_at": "2027-01-10"})
		noAmount.pay("2027-01-15", 500)
		noAmount.list().Want(of("fl.pay_settlement", "status"), "suggested")
	})
}

func TestTexasCarrierMustPayItsOwnEstimate(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		c := file{f, f.NewClaim(args{"loss_state": "TX", "all_items_received_at": "2026-12-14", "claim_accepted_at": "2027-01-14"})}
		want := func(status string) {
			c.list().Want(of("tx.pay", "status"), status, of("tx.penalty_interest", "status"), status)
		}
		c.pay("2027-01-14", 500)
		want("met")
		f.Bot.Do("record_estimate", args{"claim": c.claim, "side": "carrier", "replacement_cost": 30000, "recoverable_depreciation": 5000, "deductible": 2500})
		f.Bot.Do("record_estimate", args{"claim": c.claim, "side": "carrier", "replacement_cost": 400, "date": "2026-12-01"})
		want("suggested")
		c.pay("2027-01-15", 22000)
		want("met")
	})
}

func TestBotCannotHideABar(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		c := florida(f, args{"date_of_loss": "2026-01-10"})
		f.Bot.Refused("mark_date_done", args{"claim": c.claim, "deadline_id": c.id("fl.suit")}, core.Forbidden, "Only a person")
		c.change(args{"supplemental_notice_dates": []string{"2026-06-01"}})
		c.list().Want(of("fl.supplemental_claim", "status"), "suggested")

		c.close()
		for _, changes := range []args{
			{"date_of_loss": nil}, {"date_of_loss": "2026-05-01"}, {"loss_state": "OH"}, {"policy_type": "nfip"}, {"carrier_notified_at": "2026-02-01"},
		} {
			f.Bot.Refused("update_claim", args{"claim": c.claim, "changes": changes}, core.Forbidden, "fl.notice_of_claim")
		}
		c.change(args{"date_of_loss": "2026-01-09"})
		f.Bot.Do("list_upcoming_dates", nil).Want("overdue.#.due_date", `["2027-01-09"]`)
		f.Owner.Do("update_claim", args{"claim": c.claim, "changes": args{"carrier_notified_at": "2026-02-01"}})
		f.Bot.Do("list_upcoming_dates", nil).Want("overdue", "[]")
	})
}

func TestAPersonChecksWhatABotEases(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		signed := args{"date_of_loss": "2026-01-10", "contract_signed_at": "2027-01-14", "assigned_to_user_id": f.Owner.ID}
		asked := func(c file) apptest.Reply {
			return f.Bot.Do("list_tasks", args{"claim": c.claim, "status": []string{"open"}})
		}
		for says, changes := range map[string]args{
			"File any suit on the policy: was due 2031-01-10, and is now due 2031-05-01.": {"date_of_loss": "2026-05-01"},
			"File any suit on the policy: was due 2031-01-10, and no longer applies.":     {"loss_state": "OH"},
			"Send the contract to the carrier: was due 2027-01-21, and is now due":        {"contract_signed_at": "2027-01-15"},
			"was due 2027-01-10, and now counts as met (Carrier notified 2026-02-01).":    {"carrier_notified_at": "2026-02-01"},
		} {
			c := florida(f, signed)
			c.change(changes)
			task := asked(c).Want("data.#", "1", "data.0.assignee_user_id", f.Owner.ID, "data.0.due_at", "2027-01-16T04:59:59Z")
			if !strings.Contains(task.Str("data.0.description"), says) {
				t.Errorf("%v: the task does not say %q: %s", changes, says, task.Body)
			}
			id := task.Str("data.0.id")
			f.Bot.Refused("update_task_status", args{"task_id": id, "status": "cancelled"}, core.Forbidden, "only a person")
			f.Bot.Refused("update_task", args{"task_id": id, "changes": args{"due_at": "2030-01-01"}}, core.Forbidden, "only a person")
			f.Bot.Do("change_claim_status", args{"claim": c.claim, "status": "canceled", "close_reason": "duplicate"})
			f.Owner.Do("get_daily_review", nil).Want("tasks.#.id", `["`+id+`"]`)
			f.Owner.Do("update_task_status", args{"task_id": id, "status": "completed"})
		}

		c := florida(f, signed)
		f.Owner.Do("update_claim", args{"claim": c.claim, "changes": args{"date_of_loss": "2026-06-01"}})
		c.change(args{"date_of_loss": "2026-05-01", "contract_emergency": true})
		c.change(args{"carrier_notified_at": "2026-05-02", "contract_delivered_at": "2027-01-15"})
		asked(c).Want("data", "[]")
	})
}

func TestBarsOutliveClosing(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		c := florida(f, args{"date_of_loss": "2025-07-20", "carrier_notified_at": "2025-07-21", "carrier_acknowledged_at": "2025-07-22"})
		f.Bot.Do("add_deadline", args{"claim": c.claim, "title": "Send receipts", "due_at": "2027-01-18"})
		f.Bot.Do("add_key_date", args{"claim": c.claim, "title": "Mediation", "scheduled_at": "2027-01-19T10:00:00"})
		whileOpen := []string{"deadlines.#.rule", `["fl.supplemental_claim"]`, "deadlines.#", "2", "key_dates.#", "1", "overdue.#", "2"}
		f.Bot.Do("list_upcoming_dates", nil).Want(whileOpen...)

		c.close()
		f.Bot.Do("list_upcoming_dates", nil).Want("deadlines.#.claim_status", `["closed"]`, "deadlines.0.kind", "bar", "key_dates", "[]", "overdue", "[]")
		done := args{"claim": c.claim, "deadline_id": c.id("fl.supplemental_claim")}
		f.Bot.Refused("mark_date_done", done, core.Forbidden, "Only a person")
		f.Owner.Do("reopen_claim", args{"claim": c.claim, "reason": "The client came back."})
		f.Bot.Do("list_upcoming_dates", nil).Want(whileOpen...)

		c.close()
		f.Owner.Do("mark_date_done", done)
		f.Bot.Do("list_upcoming_dates", nil).Want("deadlines", "[]")
	})
}

func TestPassingNeedsNoJob(t *testing.T) {
	apptest.EachAlone(t, nil, func(_ *testing.T, f *apptest.Firm) {
		c := florida(f, args{"contract_signed_at": "2027-01-14"})
		lastEvening := time.Date(2027, time.January, 22, 4, 58, 0, 0, time.UTC)
		f.Clock.Set(lastEvening)
		c.list().Want("deadlines.#.status", `["suggested","suggested","suggested"]`)
		f.Bot.Do("list_upcoming_dates", nil).Want("deadlines.#.rule", `["fl.contract_to_carrier","fl.client_cancellation"]`, "overdue", "[]")

		f.Clock.Advance(2 * time.Minute)
		c.list().Want("deadlines.#.status", `["missed","suggested","suggested"]`)
		f.Clock.Advance(3 * 24 * time.Hour)
		c.list().Want("deadlines.#.status", `["missed","expired","suggested"]`)
		f.Bot.Do("list_upcoming_dates", nil).Want("deadlines", "[]", "overdue.#.rule", `["fl.contract_to_carrier"]`, "overdue.0.status", "missed")
	})
}

func TestOwnDates(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		c, other := florida(f, nil), f.NewClaim(nil)
		deadline := f.Bot.MCP().Do("add_deadline", args{"claim": c.claim, "title": "Send receipts", "due_at": "2027-01-20"}).
			Want("status", "confirmed", "source", "manual", "added_by.id", f.Bot.ID, "due_at", "2027-01-21T04:59:59Z", "due_date", "2027-01-20").ID()
		date := f.Bot.MCP().Do("add_key_date", args{"claim": c.claim, "title": "Statement", "scheduled_at": "2027-01-19T10:00:00"}).
			Want("kind", "custom", "status", "scheduled", "inspection_id", "null").ID()
		c.change(args{"loss_state": "TX"})
		c.list().Want("deadlines.#.status", `["confirmed"]`)

		f.Bot.Refused("mark_date_done", args{"claim": c.claim}, core.BadRequest, "deadline_id", "key_date_id")
		f.Bot.Refused("mark_date_done", args{"claim": c.claim, "deadline_id": deadline, "key_date_id": date}, core.BadRequest, "not both")
		f.Bot.Refused("mark_date_done", args{"claim": other, "deadline_id": deadline}, core.NotFound)
		f.Bot.Refused("mark_date_done", args{"claim": other, "key_date_id": date}, core.NotFound)
		f.Bot.Refused("mark_date_done", args{"claim": c.claim, "key_date_id": deadline}, core.NotFound, "key date")
		for range 2 {
			f.Bot.Do("mark_date_done", args{"claim": c.claim, "deadline_id": deadline}).Want("status", "met", "version", "2")
		}

		move := args{"key_date_id": date, "changes": args{"scheduled_at": "2027-01-21T10:00:00", "kind": "recorded_statement"}}
		f.Bot.Do("update_key_date", move).Want("scheduled_at", "2027-01-21T15:00:00Z", "kind", "recorded_statement", "title", "Statement")
		f.Bot.Do("cancel_key_date", args{"key_date_id": date}).Want("status", "cancelled")
		f.Bot.Refused("update_key_date", args{"key_date_id": date, "changes": args{"scheduled_at": "2027-01-22"}}, core.Conflict, "add_key_date")
		f.Bot.Refused("mark_date_done", args{"claim": c.claim, "key_date_id": date}, core.Conflict, "cancelled")
		f.Bot.Do("list_upcoming_dates", nil).Want("deadlines", "[]", "key_dates", "[]")
	})
}
