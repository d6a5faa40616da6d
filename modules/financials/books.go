package financials

import (
	"fmt"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// books are all the facts that a claim's fee and billing are figured from.
type books struct {
	terms    terms
	account  Account
	checks   []ports.Check
	invoices []ports.Invoice
	costs    []ports.Cost
	// broughtForward dates the fee on imported money, which was not earned this month.
	broughtForward *core.Date
}

// with returns the books as they would be with a new or changed check.
func (b books) with(check ports.Check) books {
	b.checks = slices.Clone(b.checks)
	if i := slices.IndexFunc(b.checks, func(c ports.Check) bool { return c.ID == check.ID }); i >= 0 {
		b.checks[i] = check
	} else {
		b.checks = append(b.checks, check)
	}
	return b
}

// figures are what the books come to. The statement's records are copies, for showing.
type figures struct {
	ports.Statement
	// taken is all that is on its way to the firm: its allocations, deposited or not, and direct payments.
	taken core.Money
}

// room is how much more the firm may take.
func (f figures) room() core.Money { return max(0, f.Fee.Billable-f.taken) }

func (f figures) check(id string) ports.Check {
	return f.Checks[slices.IndexFunc(f.Checks, func(c ports.Check) bool { return c.ID == id })]
}

func (f figures) invoice(id string) ports.Invoice {
	return f.Invoices[slices.IndexFunc(f.Invoices, func(v ports.Invoice) bool { return v.ID == id })]
}

func (b books) figure() figures {
	f := figures{Checks: inOrderPaid(b.checks), CostItems: core.NonNil(b.costs)}
	var parts []part
	var deposited core.Money
	for i := range f.Checks {
		c := &f.Checks[i]
		b.terms.describe(c)
		if c.Voided != nil {
			continue
		}
		for _, line := range c.Lines {
			parts = append(parts, part{CoverageLine: line, check: c, timing: c.Timing})
		}
		share := allocated(*c, ports.PayFirm)
		f.taken += share
		if c.Endorsement == ports.Deposited {
			deposited += share
		}
	}
	f.Fee = earn(b.terms, b.account, parts)
	f.shareCosts(b.terms)
	f.bill(b.invoices, deposited)
	f.Payments = receipts(parts)
	f.Payments.ClientNet = f.Payments.Received - f.Fee.Billable
	return f
}

// describe fills in what a check shows but does not store, apart from its fee.
func (t terms) describe(c *ports.Check) {
	c.LinesAssumed, c.Timing = len(c.Lines) == 0, t.timing(*c)
	c.Lines, c.EndorsementRequests = linesOf(*c), core.NonNil(c.EndorsementRequests)
}

func receipts(parts []part) (sums ports.Payments) {
	for _, p := range parts {
		sums.Received += p.Amount
		switch p.timing {
		case ports.BeforeContract:
			sums.PaidBeforeContract += p.Amount
		case ports.AfterContract:
			sums.PaidAfterContract += p.Amount
		case ports.TimingUnknown:
			sums.PaidTimingUnknown += p.Amount
		}
		if p.Coverage == ports.AttorneyFees {
			sums.AttorneyFees += p.Amount
		} else if p.Kind == ports.PaidDepreciation {
			sums.Depreciation += p.Amount
		}
	}
	return sums
}

// shareCosts leaves with the firm whatever the client did not validly agree to, or the cap has no room for.
func (f *figures) shareCosts(t terms) {
	var agreed core.Money
	for _, cost := range f.CostItems {
		if cost.Voided != nil {
			continue
		}
		f.Costs += cost.Amount
		switch {
		case cost.BorneBy != ports.ClientBears:
		case t.validConsent(cost.ClientAgreedAt):
			agreed += cost.Amount
		default:
			f.notef("The firm bears the %s paid to %s: Florida needs the client's agreement to be dated after the contract.", cost.Amount, cost.Vendor)
		}
	}
	f.ClientCosts = agreed
	if ceiling := f.Fee.CapAmount; ceiling != nil && f.Fee.Earned+agreed > *ceiling {
		f.ClientCosts = *ceiling - f.Fee.Earned
		f.notef("The cap counts costs too, so for now the firm bears %s of those that the client agreed to.", agreed-f.ClientCosts)
	}
	f.FirmCosts, f.Fee.Billable = f.Costs-f.ClientCosts, f.Fee.Earned+f.ClientCosts
}

// bill pays the invoices, oldest first, from the firm's part of deposited checks, and totals them.
func (f *figures) bill(invoices []ports.Invoice, deposited core.Money) {
	fee := &f.Fee
	fee.Collected = deposited
	f.Invoices = core.NonNil(slices.Clone(invoices))
	for i := range f.Invoices {
		v := &f.Invoices[i]
		if v.Status == ports.InvoiceDraft || v.Status == ports.InvoiceVoid {
			continue
		}
		direct := paidDirectly(*v)
		fromChecks := min(deposited, v.Total-v.WrittenOff-direct)
		deposited -= fromChecks
		v.Paid = direct + fromChecks
		v.Balance = v.Total - v.WrittenOff - v.Paid
		v.Status = statusOf(*v)

		f.taken += direct
		fee.Collected += direct
		fee.Invoiced += v.Total
		fee.WrittenOff += v.WrittenOff
		fee.Outstanding += v.Balance
	}
	fee.Unbilled = max(0, fee.Billable-max(fee.Invoiced, f.taken+fee.WrittenOff))
	if fee.Overbilled = max(0, max(fee.Invoiced-fee.WrittenOff, f.taken)-fee.Billable); fee.Overbilled > 0 {
		f.notef("%s more has been invoiced or allocated to the firm than may now be billed.", fee.Overbilled)
	}
}

func (f *figures) notef(format string, args ...any) {
	f.Fee.Notes = append(f.Fee.Notes, fmt.Sprintf(format, args...))
}

func paidDirectly(v ports.Invoice) (total core.Money) {
	for _, payment := range v.Payments {
		if payment.Voided == nil {
			total += payment.Amount
		}
	}
	return total
}

// statusOf is for an invoice that has been issued and is not void.
func statusOf(v ports.Invoice) ports.InvoiceStatus {
	switch {
	case v.Balance > 0 && v.Paid > 0:
		return ports.InvoicePartPaid
	case v.Balance > 0:
		return ports.InvoiceSent
	case v.WrittenOff > 0:
		return ports.InvoiceWrittenOff
	}
	return ports.InvoicePaid
}
