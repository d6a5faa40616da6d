package financials

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

const referenceOpening = `# Fee rules

The fee is the lesser of the contract's percent and the legal cap, on the money that counts, rounded down once on the total.
Never work it out yourself: get_claim_financials has it with its working, and request_payment_record with dry_run previews a check's.
This is not legal advice. In a state that is not here the cap is unchecked, and the contract's percent applies.

Each row below is this server's own answer for a check of %s under a %s Non-Emergency contract, with one thing changed.
A change that makes no difference in a state is left out.
`

const (
	exampleCheck   = core.Money(10_000_00)
	examplePercent = 25 * core.OnePercent
)

// example is a claim with one check.
type example struct {
	terms   terms
	account Account
	check   ports.Check
	line    ports.CoverageLine
}

type variation struct {
	words string
	apply func(*example)
}

var exampleLoss = core.NewDate(2025, 3, 3)

func variations() []variation {
	paidInFull := func(days int) func(*example) {
		return func(e *example) {
			e.terms.limits[ports.Dwelling], e.check.Date = new(exampleCheck), new(exampleLoss.AddDays(days))
		}
	}
	all := []variation{
		{"Nothing", func(*example) {}},
		{"contract_emergency is true", func(e *example) { e.terms.emergency = new(true) }},
		{"contract_emergency is not known", func(e *example) { e.terms.emergency = nil }},
		{"The check is dated before the contract", func(e *example) { e.check.Date = &exampleLoss }},
		{"It was promised in writing before the contract", func(e *example) { e.line.PromisedAt = &exampleLoss }},
		{"The check has no date", func(e *example) { e.check.Date = nil }},
		{"contract_signed_at is not known", func(e *example) { e.terms.signed = nil }},
		{"It is for attorney fees", func(e *example) { e.line.Coverage = ports.AttorneyFees }},
		{"It is for living expenses", func(e *example) { e.line.Coverage = ports.LivingExpenses }},
		{"It pays the policy limit 2 days after the loss", paidInFull(2)},
		{"It pays the policy limit 12 days after the loss", paidInFull(12)},
	}
	for _, grounds := range ports.CommercialPolicy.Values() {
		all = append(all, variation{"A person records the exception " + grounds, func(e *example) {
			e.account.Exception = &ports.CapException{Grounds: ports.CapGrounds(grounds)}
		}})
	}
	return all
}

// outcome is the fee, the reason and the citation, as cells of a table.
func (v variation) outcome(state string) string {
	e := example{
		terms: terms{
			state: state, percent: new(examplePercent), emergency: new(false), loss: &exampleLoss, notified: &exampleLoss,
			signed: new(exampleLoss.AddDays(1)), limits: map[ports.Coverage]*core.Money{ports.Dwelling: new(30 * exampleCheck)},
		},
		check: ports.Check{Date: new(exampleLoss.AddDays(60))},
		line:  ports.CoverageLine{Coverage: ports.Dwelling, Amount: exampleCheck},
	}
	v.apply(&e)
	fee := earn(e.terms, e.account, []part{{CoverageLine: e.line, check: &e.check, timing: e.terms.timing(e.check)}})
	if line := fee.Working[0]; line.Reason != "" {
		return fmt.Sprintf("%s | %s | %s", fee.Earned, line.Reason, line.Citation)
	}
	return fmt.Sprintf("%s | %s | %s", fee.Earned, fee.CapRule, fee.Citation)
}

// Reference describes the fee rules by running them.
func Reference() ports.Resource {
	var text strings.Builder
	fmt.Fprintf(&text, referenceOpening, exampleCheck, examplePercent)
	for _, state := range core.StateCodes() {
		if lawOf(terms{state: state}, "", nil).general.citation == "" {
			continue
		}
		fmt.Fprintf(&text, "\n## %s\n\n| Changed | Fee | Why | Citation |\n|---|---|---|---|\n", core.StateName(state))
		var usual string
		for _, v := range variations() {
			outcome := v.outcome(state)
			if outcome != usual {
				fmt.Fprintf(&text, "| %s | %s |\n", v.words, outcome)
			}
			usual = cmp.Or(usual, outcome)
		}
	}
	return ports.Resource{
		Name: "fee-rules", Title: "Fee rules", Description: "The legal caps on the fee, and which money earns one, in worked examples.", Text: text.String(),
	}
}
