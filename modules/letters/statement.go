package letters

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

var (
	statementPlaceholders = []*placeholder{
		{"total_received", "All that the carrier has paid", source{}, func(f facts) string { return f.statement.Payments.Received.String() }},
		{"fee_earned", "The firm's fee", source{}, func(f facts) string { return f.statement.Fee.Earned.String() }},
	}

	// The figures rest on these, whatever the wording says.
	feePercent   = &placeholder{name: "pa_fee_percent", label: "The contract's fee", source: claimField("pa_fee_percent")}
	feeConfirmed = &placeholder{name: "fee_confirmed", label: "The fee", source: source{"confirm_fee", "earned", core.Person}}
)

var generateStatement = op.Spec{
	Name: "generate_closing_statement", Title: "Write the closing statement",
	Description: "Files the client's account of a claim as a PDF: each check and who got it, the fee and its working, and what is still owed. It sends nothing.",
	Kind:        op.Write, Areas: op.In(core.AreaMoney, core.AreaDocuments), Reads: op.In(core.AreaClaims),
}

func (m *Module) prepareStatement(ctx context.Context, in ports.ClaimRef) (filed, error) {
	f, err := m.gather(ctx, in.Claim)
	if err != nil {
		return filed{}, err
	}
	if f.statement, err = m.Financials.ClosingStatement(ctx, f.claim); err != nil {
		return filed{}, err
	}
	return m.stage(ctx, ClosingStatement, f)
}

// statementTables shows nothing of the costs that the firm bears, which are not the client's business.
func (d *draft) statementTables() []ports.LetterPart {
	s := d.statement
	if s.Fee.Percent == nil {
		d.refuse(feePercent, "is missing")
	}
	if len(s.Fee.ToConfirm) > 0 {
		d.refuse(feeConfirmed, "must be confirmed ("+strings.TrimSuffix(strings.Join(s.Fee.ToConfirm, " "), ".")+")")
	}
	if len(s.Checks) == 0 {
		return []ports.LetterPart{{Text: "No payment has been received on this claim, and no fee has been earned."}, account(s)}
	}
	return []ports.LetterPart{d.checks(), feeWorking(s), account(s), recovery(s)}
}

var payeeWords = map[ports.Payee]string{
	ports.PayClient: "you", ports.PayFirm: "our firm", ports.PayMortgagee: "your lender",
	ports.PayContractor: "your contractor", ports.PayAttorney: "your attorney", ports.PayOther: "another payee",
}

func (d *draft) checks() ports.LetterPart {
	table := ports.LetterTable{Columns: []ports.LetterColumn{{Title: "Date", Share: 15}, {Title: "Check", Share: 26}, {Title: "Where it went", Share: 41}, amountColumn}}
	for _, check := range d.statement.Checks {
		called := core.JoinWords(" ", "The", check.Total.String(), "check", check.Number)
		correction := func(field string) *placeholder {
			return &placeholder{name: "check:" + check.ID + ":" + field, label: called, source: source{"correct_check", field, core.Person}}
		}
		date := "Not known"
		switch {
		case check.Date != nil:
			date = check.Date.Format("Jan 2, 2006")
		case check.Timing == ports.TimingUnknown: // and so its fee is not figured yet
			d.refuse(correction("check_date"), "has no date")
		default:
			d.leftOut = append(d.leftOut, correction("check_date").requirement())
		}
		if check.Timing == ports.TimingUnknown {
			d.need(contractDate)
		}
		var shares []string
		for _, share := range check.Allocations {
			name := d.printable(correction("allocations"), share.PayeeName)
			shares = append(shares, share.Amount.String()+" to "+core.JoinWords(", ", payeeWords[share.PayeeType], name))
		}
		what := core.JoinWords("\n", prefixed("No. ", d.printable(correction("check_number"), check.Number)), d.printable(correction("label"), check.Label))
		table.Rows = append(table.Rows, ports.LetterRow{Cells: []string{date, what, strings.Join(shares, "\n"), check.Total.String()}})
	}
	table.Rows = append(table.Rows, ports.LetterRow{Cells: []string{"Total paid", "", "", d.statement.Payments.Received.String()}, Total: true})
	return ports.LetterPart{Table: &table}
}

// feeWorking has a line for each rate, and for each reason that money earned less.
func feeWorking(s ports.Statement) ports.LetterPart {
	var groups []ports.FeeLine
	for _, line := range s.Fee.Working {
		i := slices.IndexFunc(groups, func(g ports.FeeLine) bool { return g.Percent == line.Percent && g.Reason == line.Reason })
		if i < 0 {
			groups = append(groups, line)
			continue
		}
		groups[i].Amount += line.Amount
		groups[i].Fee += line.Fee
	}
	working := newLedger("Our fee")
	for _, g := range groups {
		description := fmt.Sprintf("%s of %s", g.Percent, g.Amount)
		if g.Percent == 0 {
			description = "No fee on " + g.Amount.String()
		}
		working.add(core.JoinWords(". ", description, g.Reason), g.Fee)
	}
	if len(groups) > 1 {
		working.total("Total fee", s.Fee.Earned)
	}
	return working.part()
}

// undeposited is the firm's share of the checks that have not reached the bank.
func undeposited(s ports.Statement) (total core.Money) {
	for _, check := range s.Checks {
		for _, share := range check.Allocations {
			if share.PayeeType == ports.PayFirm && check.Endorsement != ports.Deposited {
				total += share.Amount
			}
		}
	}
	return total
}

// waived is what write-offs spare the client. They forgive a debt, and never make a refund.
func waived(s ports.Statement) core.Money {
	return min(s.Fee.WrittenOff, max(0, s.Fee.Billable-s.Fee.Collected-undeposited(s)))
}

// account is what the client has paid the firm, against what they owe it.
func account(s ports.Statement) ports.LetterPart {
	undeposited, waived := undeposited(s), waived(s)
	table := newLedger("Your account with us")
	table.add("Our fee", s.Fee.Earned)
	table.addAny("Costs that you agreed to bear", s.ClientCosts)
	table.addAny("Paid to us", -s.Fee.Collected)
	table.addAny("Our share of checks that are not yet deposited", -undeposited)
	table.addAny("Waived", -waived)
	switch owed := s.Fee.Billable - s.Fee.Collected - undeposited - waived; {
	case owed > 0:
		table.total("Still to be paid to us", owed)
	case owed < 0:
		table.total("Overpaid, and owed back to you", -owed)
	default:
		table.total("Nothing more is owed", 0)
	}
	return table.part()
}

func recovery(s ports.Statement) ports.LetterPart {
	table := newLedger("Your recovery")
	table.add("Paid by the carrier", s.Payments.Received)
	table.add("Our fee and agreed costs", -s.Fee.Billable)
	table.addAny("Waived", waived(s))
	table.total("Net, including what went to any lender, contractor or attorney", s.Payments.ClientNet+waived(s))
	return table.part()
}
