package financials

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// numberKey makes check numbers equal whatever their punctuation and leading zeros.
func numberKey(number string) string {
	key := core.MatchKey(number)
	if trimmed := strings.TrimLeft(key, "0"); trimmed != "" || key == "" {
		return trimmed
	}
	return "0"
}

func nameOf(c ports.Check) string {
	if c.Number == "" {
		return "check for " + c.Total.String()
	}
	return fmt.Sprintf("check %s for %s", c.Number, c.Total)
}

// sameNumber and couldBeSame are the two ways in which a check may be one that is known already.
func sameNumber(a, b ports.Check) bool { return a.NumberKey != "" && a.NumberKey == b.NumberKey }

func couldBeSame(a, b ports.Check) bool {
	return a.Total == b.Total && (a.NumberKey == "" || b.NumberKey == "")
}

// twin returns another check, not void, that matches.
func (b books) twin(check ports.Check, match func(a, b ports.Check) bool) *ports.Check {
	for _, other := range b.checks {
		if other.ID != check.ID && other.Voided == nil && match(check, other) {
			return &other
		}
	}
	return nil
}

// faults finds what is wrong with a check in itself. Prefix is where its fields are in the input.
func (b books) faults(c ports.Check, prefix string) error {
	var problems core.Problems
	if total := sum(c.Allocations, func(a ports.Allocation) core.Money { return a.Amount }); total != c.Total {
		problems.Addf(prefix+"allocations", "add up to %s, but must equal total_amount, %s, to the cent", total, c.Total)
	}
	if total := sum(c.Lines, func(l ports.CoverageLine) core.Money { return l.Amount }); len(c.Lines) > 0 && total != c.Total {
		problems.Addf(prefix+"coverage_lines", "add up to %s, but must equal total_amount, %s, to the cent", total, c.Total)
	}
	for i, line := range c.Lines {
		if line.LimitPromised && line.PromisedAt == nil {
			problems.Addf(fmt.Sprintf("%scoverage_lines[%d].promised_at", prefix, i), "is required with limit_promised")
		}
	}
	if other := b.twin(c, sameNumber); other != nil {
		problems.Addf(prefix+"check_number", "is recorded on this claim already, as %s. If that is a mistake, a person can correct or void it", nameOf(*other))
	}
	return problems.Err()
}

// overreach refuses a check's allocation to the firm when the figures, which include the check, have no room for it.
func (f figures) overreach(c ports.Check, prefix string) error {
	share := allocated(c, ports.PayFirm)
	over := f.taken - f.Fee.Billable
	if share == 0 || over <= 0 {
		return nil
	}
	var problems core.Problems
	problems.Addf(prefix+"allocations", "give pa_firm %s, but it may take at most %s from this check: %s", share, max(0, share-over), f.explain(share))
	// Naming the field behind each reason lets an approver whose own answer caused it try again.
	for _, line := range f.Fee.Working {
		if line.CheckID != c.ID || line.Reason == "" {
			continue
		}
		for _, field := range fieldsBehind(c, line) {
			problems.Addf(prefix+field, "limits the fee on %s. %s", line.Amount, strings.TrimSuffix(line.Reason, "."))
		}
	}
	return problems.Err()
}

// explain says why no more can be taken. Share is the part of what is taken that is in question.
func (f figures) explain(share core.Money) string {
	text := fmt.Sprintf("the fee and the client's costs come to %s, of which %s is taken already", f.Fee.Billable, f.taken-share)
	switch fee := f.Fee; {
	case fee.Percent == nil:
		return text + ", and the claim has no pa_fee_percent"
	case *fee.AppliedPercent < *fee.Percent:
		return fmt.Sprintf("%s, and the cap is %s (%s)", text, fee.Cap, fee.Citation)
	}
	return text
}

// fieldsBehind names the inputs that made a line of a check earn less.
func fieldsBehind(c ports.Check, line ports.FeeLine) []string {
	switch exclusion(line.Reason) {
	case attorneyFees, livingExpenses:
		if len(c.Lines) == 0 {
			return nil
		}
		return []string{"coverage_lines"}
	case noCheckDate, noContractDate:
		return []string{"check_date"}
	case paidBefore:
		if c.BeforePAContract != nil {
			return []string{"before_pa_contract"}
		}
	}
	if line.Reason != string(paidBefore) && len(c.Lines) > 0 {
		return []string{"check_date", "coverage_lines"}
	}
	return []string{"check_date"}
}

// review is what recording a new check would do.
type review struct {
	Fee                  ports.Fee          `json:"fee"`
	SuggestedAllocations []ports.Allocation `json:"suggested_allocations"`
	// Questions must be answered by a person before the check is recorded. Each key is the field that answers it.
	Questions []core.Requirement `json:"questions"`
	warnings  []string
}

// review holds a new check, which has no faults, against the books.
func (b books) review(c ports.Check, confirmedSameAmount bool) (review, error) {
	before, after := b.figure(), b.with(c).figure()
	r := review{
		Fee: after.Fee, Questions: []core.Requirement{}, warnings: slices.Concat(b.terms.cautions(c), after.Fee.Notes, after.Fee.ToConfirm),
		SuggestedAllocations: suggest(c, min(after.Fee.Earned-before.Fee.Earned, after.Fee.Billable-before.taken)),
	}
	if after.Fee.Cap == nil {
		r.warnings = append(r.warnings, after.Fee.CapRule)
	}
	ask := func(field, label string) {
		r.Questions = append(r.Questions, core.Requirement{Key: field, Label: label, Who: core.Person, Operation: recordPayment.Name})
	}
	if err := after.overreach(c, ""); err != nil {
		// The split may be right once the check has its date.
		if c.Date != nil || c.BeforePAContract != nil || b.terms.signed == nil {
			return r, err
		}
		c.BeforePAContract = new(false)
		if err := b.with(c).figure().overreach(c, ""); err != nil {
			return r, err
		}
		ask("check_date", "Give check_date: the firm's part of this check is earned only if it came after the contract.")
	}
	if other := b.twin(c, couldBeSame); other != nil && !confirmedSameAmount {
		ask("confirm_same_amount", fmt.Sprintf("A %s is recorded already, and no numbers tell the two apart. Set confirm_same_amount if this is another.", nameOf(*other)))
	}
	return r, nil
}

// cautions are what a person should know of a check before recording it.
func (t terms) cautions(c ports.Check) (warnings []string) {
	warnf := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	switch timing, byDates := t.timing(c), t.timingByDates(c); {
	case timing == ports.TimingUnknown && c.Date == nil:
		warnf("The check has no date, so it earns no fee yet. Give check_date if you have it.")
	case timing == ports.TimingUnknown:
		warnf("The claim has no contract_signed_at, so the check earns no fee yet.")
	case byDates != ports.TimingUnknown && byDates != timing:
		warnf("before_pa_contract is %t, which contradicts the dates: the check is of %s and the contract of %s.", *c.BeforePAContract, c.Date, t.signed)
	}
	if c.Date != nil && t.loss != nil && c.Date.Before(*t.loss) {
		warnf("The check is dated %s, before the loss on %s.", c.Date, t.loss)
	}
	if len(c.Lines) == 0 {
		var assumed []string
		for _, line := range linesOf(c) {
			assumed = append(assumed, fmt.Sprintf("%s counts as %s", line.Amount, line.Coverage))
		}
		warnf("No coverage_lines were given, so %s.", strings.Join(assumed, " and "))
	}
	return warnings
}

// suggest gives the firm its fee, out of the client's part first and never out of the attorney's.
func suggest(c ports.Check, fee core.Money) []ports.Allocation {
	split := keep(c.Allocations, func(a ports.Allocation) bool { return a.PayeeType == ports.PayAttorney })
	left := c.Total - allocated(c, ports.PayAttorney)
	give := func(a ports.Allocation) {
		if a.Amount = min(a.Amount, left); a.Amount > 0 {
			split, left = append(split, a), left-a.Amount
		}
	}
	give(ports.Allocation{PayeeType: ports.PayFirm, Amount: fee})
	for _, a := range c.Allocations {
		if !slices.Contains([]ports.Payee{ports.PayAttorney, ports.PayFirm, ports.PayClient}, a.PayeeType) {
			give(a)
		}
	}
	give(ports.Allocation{PayeeType: ports.PayClient, Amount: left})
	return split
}
