package financials_test

import (
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

func TestEstimatesAndTheGap(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := waterLoss(f)
		carrier, pa := args{"claim": claim, "side": "carrier"}, args{"claim": claim, "side": "pa"}
		f.Bot.Do("record_estimate", with(carrier, args{
			"replacement_cost": "48632.16", "recoverable_depreciation": "7294.85", "non_recoverable_depreciation": 1150, "deductible": 2500,
		})).Want("revision", "1", "actual_cash_value", "40187.31", "net_claim", "37687.31", "coverages", "[]")
		money(f, claim).Want("estimates.carrier", "48632.16", "estimates.gap", "null", "payments.depreciation_due", "7294.85")

		parts := args{"coverages": []args{{"coverage": "dwelling", "replacement_cost": 60000}, {"coverage": "contents", "replacement_cost": 5000}}}
		f.Bot.Refused("record_estimate", pa, core.BadRequest, "replacement_cost must be above zero")
		f.Bot.Refused("record_estimate", with(pa, parts, args{"replacement_cost": "65000.01"}), core.BadRequest, "add up to $65,000.00")
		f.Bot.Refused("record_estimate", with(pa, args{"replacement_cost": 10, "recoverable_depreciation": 11}), core.BadRequest, "less than the depreciation")
		f.Bot.Refused("record_estimate", with(pa, parts, args{"document_id": scan(f, waterLoss(f))}), core.BadRequest, "document_id")
		latest := f.Bot.Do("record_estimate", with(pa, parts, args{"deductible": 2500})).Want("replacement_cost", "65000.00", "net_claim", "62500.00")
		f.Bot.Do("record_estimate", with(pa, args{"replacement_cost": 50000, "date": "2026-11-01"})).Want("revision", "2")
		money(f, claim).Want("estimates.pa", "65000.00", "estimates.gap", "16367.84")
		f.Owner.Do("void_estimate", with(because, args{"estimate_id": latest.ID()}))
		money(f, claim).Want("estimates.pa", "50000.00", "estimates.versions.#", "3")

		f.Owner.Do("record_payment", check(claim, args{"coverage_lines": []args{
			{"coverage": "dwelling", "amount": 7000, "kind": "depreciation"}, {"coverage": "contents", "amount": 3000},
		}}))
		money(f, claim).Want("payments.depreciation", "7000.00", "payments.depreciation_due", "294.85")
	})
}

func TestAcceptedOfferIsTheSettlement(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := waterLoss(f)
		log := func(kind string, amount int) args {
			return args{"offer_id": f.Bot.Do("record_offer", args{"claim": claim, "kind": kind, "amount": amount, "date": "2026-12-01"}).ID()}
		}
		demand, offer, award := log("demand", 65000), log("offer", 41000), log("award", 58000)
		money(f, claim).Want("payments.settlement", "null")
		f.Owner.Refused("accept_offer", with(offer, args{"accepted_at": "2026-11-30"}), core.BadRequest, "accepted_at")
		f.Owner.Do("accept_offer", offer)
		f.Owner.Do("accept_offer", award)
		money(f, claim).Want("payments.settlement", "58000.00", "offers.#.accepted_at", `[null,null,"2027-01-15"]`)

		office := f.NewMember(args{"role": "office", "all_teams": true})
		office.Do("void_offer", with(demand, because))
		office.Refused("void_offer", with(award, because), core.ForbiddenArea, "money")
		f.Owner.Refused("accept_offer", demand, core.Conflict, "voided")
		f.Owner.Do("void_offer", with(award, because))
		money(f, claim).Want("payments.settlement", "null", "offers.#", "3")
	})
}

func TestMoneyMovesDeadlines(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := waterLoss(f, args{"contract_signed_at": "2027-01-04"})
		deadlines := func() apptest.Reply { return f.Bot.Do("list_claim_deadlines", args{"claim": claim}) }
		const estimateDue, settlementDue = `deadlines.#(rule=="fl.written_estimate").status`, `deadlines.#(rule=="fl.pay_settlement").due_date`
		deadlines().Want(estimateDue, "suggested", settlementDue, "<absent>")

		f.Bot.Do("record_estimate", args{"claim": claim, "side": "pa", "replacement_cost": 50000})
		offer := f.Bot.Do("record_offer", args{"claim": claim, "kind": "offer", "amount": 41000}).ID()
		f.Owner.Do("accept_offer", args{"offer_id": offer})
		deadlines().Want(estimateDue, "met", settlementDue, "2027-02-04")

		f.Owner.Do("record_payment", check(claim, args{"check_date": "2027-01-15", "total_amount": 41000, "allocations": split("client", "41000")}))
		deadlines().Want(`deadlines.#(rule=="fl.pay_settlement").status`, "met")
	})
}
