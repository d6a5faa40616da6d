package financials

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// part is one coverage line of a check that is not void.
type part struct {
	ports.CoverageLine
	check  *ports.Check
	timing ports.Timing
}

// committed is the day that the money was first promised or paid, if that is known.
func (p part) committed() *core.Date {
	if p.PromisedAt != nil && (p.check.Date == nil || p.PromisedAt.Before(*p.check.Date)) {
		return p.PromisedAt
	}
	return p.check.Date
}

// linesOf returns a check's lines. When it has none, what goes to an attorney
// counts as attorney fees and the rest as dwelling.
func linesOf(c ports.Check) []ports.CoverageLine {
	if len(c.Lines) > 0 {
		return c.Lines
	}
	attorney := allocated(c, ports.PayAttorney)
	return keep([]ports.CoverageLine{{Coverage: ports.Dwelling, Amount: c.Total - attorney}, {Coverage: ports.AttorneyFees, Amount: attorney}},
		func(line ports.CoverageLine) bool { return line.Amount > 0 })
}

func allocated(c ports.Check, payee ports.Payee) (total core.Money) {
	for _, a := range c.Allocations {
		if a.PayeeType == payee {
			total += a.Amount
		}
	}
	return total
}

// exclusion is why money earns no fee under the contract, whatever the cap.
type exclusion string

const (
	paidBefore     exclusion = "Paid before the contract."
	attorneyFees   exclusion = "Attorney fees and costs earn no fee."
	livingExpenses exclusion = "Living expenses earn no fee without a separate agreement."
	noCheckDate    exclusion = "Earns nothing yet: the check has no date, so it may be from before the contract."
	noContractDate exclusion = "Earns nothing yet: the claim has no contract_signed_at, so the check may be from before the contract."
)

func (t terms) excludes(p part, wholeClaim bool) exclusion {
	switch {
	case p.Coverage == ports.AttorneyFees:
		return attorneyFees
	case p.Coverage == ports.LivingExpenses && !t.livingExpenses:
		return livingExpenses
	case p.timing == ports.TimingUnknown && t.signed == nil:
		return noContractDate
	case p.timing == ports.TimingUnknown:
		return noCheckDate
	case p.timing == ports.BeforeContract && !wholeClaim:
		return paidBefore
	}
	return ""
}

// tally adds percentages exactly, so that only the total is ever rounded.
type tally struct{ cents, fraction core.Money }

// add returns by how much the total, rounded down, has grown.
func (t *tally) add(rate core.Percent, amount core.Money) core.Money {
	const whole = core.Money(100 * core.OnePercent)
	t.fraction += amount * core.Money(rate) // core.MaxMoney leaves room for this
	step := t.fraction / whole
	t.cents, t.fraction = t.cents+step, t.fraction%whole
	return step
}

// earn figures the fee on the parts, in order, and adds each one's share to its check.
func earn(t terms, account Account, parts []part) ports.Fee {
	fee := ports.Fee{Percent: t.percent, WholeClaim: account.WholeClaim, Working: []ports.FeeLine{}}
	var grounds ports.CapGrounds
	if e := account.Exception; e != nil && stateOfGrounds[e.Grounds] == t.state {
		fee.Exception, grounds = e, e.Grounds
	}
	l := lawOf(t, grounds, parts)
	fee.Cap, fee.CapRule, fee.Citation = l.general.percent, l.general.rule, l.general.citation

	var rate core.Percent
	if t.percent == nil {
		fee.Notes = append(fee.Notes, "Nothing is earned yet: the claim has no pa_fee_percent.")
	} else if rate = min(*t.percent, *cmp.Or(fee.Cap, t.percent)); rate < *t.percent {
		fee.Notes = append(fee.Notes, fmt.Sprintf("The contract's %s is above the legal cap, so %s is applied.", t.percent, rate))
	}
	if t.percent != nil {
		fee.AppliedPercent = &rate
	}
	fee.Notes = core.NonNil(append(fee.Notes, l.notes...))

	var earned, ceiling tally
	for _, p := range parts {
		line, allowed := l.judge(p, t.excludes(p, account.WholeClaim), rate)
		ceiling.add(allowed, p.Amount)
		if line.Counted {
			fee.Eligible += p.Amount
			line.Fee = earned.add(line.Percent, p.Amount)
			p.check.FeeEarned += line.Fee
		}
		fee.Working = append(fee.Working, line)
	}
	fee.Earned = earned.cents
	if l.ceiling != nil {
		fee.CapAmount = &ceiling.cents
	}
	fee.ToConfirm = toConfirm(t, account, rate)
	return fee
}

// judge returns how a part is treated, and the share of it that the law allows for fee and costs together.
func (l law) judge(p part, excluded exclusion, rate core.Percent) (line ports.FeeLine, allowed core.Percent) {
	line = ports.FeeLine{CheckID: p.check.ID, CheckNumber: p.check.Number, Coverage: p.Coverage, Amount: p.Amount}
	if l.ceiling != nil && (excluded == "" || (excluded == paidBefore && l.earlierMoney)) {
		allowed = *l.ceiling
	}
	if excluded != "" {
		line.Reason, line.Citation = string(excluded), l.citations[excluded]
		return line, allowed
	}
	line.Counted, line.Percent = true, rate
	if l.special == nil {
		return line, allowed
	}
	if lower, applies := l.special(p); applies {
		allowed, line.Reason, line.Citation = *lower.percent, lower.rule, lower.citation
		line.Counted, line.Percent = allowed > 0, min(rate, allowed)
	}
	return line, allowed
}

func toConfirm(t terms, account Account, rate core.Percent) []string {
	reasons := []string{}
	for _, change := range account.BotChanges {
		reasons = append(reasons, fmt.Sprintf("A bot changed %s after the first check.", change))
	}
	if t.state == "FL" && t.hurricane && rate > max(10*core.OnePercent, account.ConfirmedHurricanePercent) {
		reasons = append(reasons, fmt.Sprintf("The fee is %s on a Florida hurricane claim, where the cap is usually 10%%.", rate))
	}
	return reasons
}

// inOrderPaid sorts checks by date, with undated ones last, and otherwise as they were recorded.
func inOrderPaid(checks []ports.Check) []ports.Check {
	last := new(core.NewDate(9999, 1, 1))
	return core.NonNil(slices.SortedStableFunc(slices.Values(checks), func(a, b ports.Check) int {
		return cmp.Or(a.Date, last).Sub(*cmp.Or(b.Date, last))
	}))
}
