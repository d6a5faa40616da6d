package financials

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

func issued(v ports.Invoice) bool {
	return v.Status != ports.InvoiceDraft && v.Status != ports.InvoiceVoid
}

// itemise returns the lines that bill an amount beside the other invoices: fee
// first, then costs. With no amount it bills all that is left.
func (f figures) itemise(amount *core.Money, others []ports.Invoice) ([]ports.InvoiceLine, error) {
	if reasons := f.Fee.ToConfirm; len(reasons) > 0 {
		return nil, &core.Error{
			Code: core.Conflict, Message: strings.Join(reasons, " ") + " Check the fee and confirm it before invoicing.",
			Missing: []core.Requirement{{Key: "fee_confirmed", Label: "Confirm the fee", Who: core.Person, Operation: confirmFee.Name}},
		}
	}
	var billed, feeBilled core.Money
	for _, v := range others {
		for _, line := range v.Lines {
			if billed += line.Amount; !line.Costs {
				feeBilled += line.Amount
			}
		}
	}
	left := f.Fee.Billable - billed
	if left <= 0 {
		return nil, core.Errorf(core.Conflict, "Nothing is left to invoice: the fee and the client's costs come to %s, and other invoices to %s.", f.Fee.Billable, billed)
	}
	total := *cmp.Or(amount, &left)
	if total > left {
		return nil, core.Invalidf("amount", "can be at most %s: the fee and the client's costs come to %s, and other invoices to %s", left, f.Fee.Billable, billed)
	}
	fee := min(total, max(0, f.Fee.Earned-feeBilled))
	return keep([]ports.InvoiceLine{
		{Description: describeFee(f.Fee, feeBilled), Amount: fee},
		{Description: "Costs that the client agreed to bear", Amount: total - fee, Costs: true},
	}, func(line ports.InvoiceLine) bool { return line.Amount > 0 }), nil
}

// describeFee sums the working up: each rate with the money that it is taken on.
func describeFee(fee ports.Fee, billedBefore core.Money) string {
	var rates []core.Percent
	bases := map[core.Percent]core.Money{}
	for _, line := range fee.Working {
		if line.Counted && line.Percent > 0 {
			if bases[line.Percent] == 0 {
				rates = append(rates, line.Percent)
			}
			bases[line.Percent] += line.Amount
		}
	}
	var shares []string
	for _, rate := range rates {
		shares = append(shares, fmt.Sprintf("%s of %s", rate, bases[rate]))
	}
	text := fmt.Sprintf("Public adjuster's fee: %s comes to %s", strings.Join(shares, " and "), fee.Earned)
	if billedBefore > 0 {
		text += fmt.Sprintf(", of which %s is on other invoices", billedBefore)
	}
	return text
}

var createInvoice = op.Spec{
	Name: "create_invoice", Title: "Draft an invoice",
	Description: "Drafts a numbered invoice for fee that has been earned and costs that the client bears. It can never bill more than those.",
	Kind:        op.Write, Areas: inMoney, Reads: inClaims,
}

type invoiceInput struct {
	ports.ClaimRef
	Amount *core.Money `json:"amount" is:"positive" doc:"All that is not yet on an invoice, if not given."`
	BillTo string      `json:"bill_to" doc:"The policyholder if not given."`
	Memo   string      `json:"memo" is:"multiline,max=2000" doc:"Printed on the invoice."`
}

func (m *Module) createInvoice(ctx context.Context, in invoiceInput) (ports.Invoice, error) {
	claim, b, err := m.open(ctx, in.Claim)
	if err != nil {
		return ports.Invoice{}, err
	}
	lines, err := b.figure().itemise(in.Amount, keep(b.invoices, func(v ports.Invoice) bool { return v.Voided == nil }))
	if err != nil {
		return ports.Invoice{}, err
	}
	n, err := m.Store.NextInvoiceNumber(ctx)
	if err != nil {
		return ports.Invoice{}, err
	}
	invoice := ports.Invoice{
		OnClaim: ports.On(claim), Number: fmt.Sprintf("INV-%04d", n), Status: ports.InvoiceDraft,
		BillTo: cmp.Or(in.BillTo, claim.PolicyholderName), Memo: in.Memo, Author: core.ActorOf(ctx).Party,
		Lines: lines, Total: sum(lines, func(line ports.InvoiceLine) core.Money { return line.Amount }), Payments: []ports.InvoicePayment{},
	}
	err = m.Store.Invoices().Save(ctx, &invoice)
	return invoice, err
}

type invoiceRef struct {
	InvoiceID string `json:"invoice_id" is:"required"`
}

var getInvoice = op.Spec{
	Name: "get_invoice", Title: "Get an invoice",
	Description: "One invoice, with its lines, payments and balance.",
	Kind:        op.Read, Areas: inClaims,
}

func (m *Module) getInvoice(ctx context.Context, in invoiceRef) (ports.Invoice, error) {
	return m.Invoice(ctx, in.InvoiceID)
}

// Invoice implements ports.Financials.
func (m *Module) Invoice(ctx context.Context, id string) (ports.Invoice, error) {
	return m.Store.Invoices().Get(ctx, id)
}

// changeInvoice applies a change to an invoice that is not void. The figures are from before it.
func (m *Module) changeInvoice(ctx context.Context, ref invoiceRef, change func(*ports.Invoice, figures) error) (ports.Invoice, error) {
	invoice, err := m.Invoice(ctx, ref.InvoiceID)
	if err != nil {
		return invoice, err
	}
	_, b, err := m.open(ctx, invoice.ClaimID)
	if err != nil {
		return invoice, err
	}
	if err := refuseVoid("invoice", invoice.Voided); err != nil {
		return invoice, err
	}
	if err := change(&invoice, b.figure()); err != nil {
		return invoice, err
	}
	if err := m.Store.Invoices().Save(ctx, &invoice); err != nil {
		return invoice, err
	}
	b.invoices[slices.IndexFunc(b.invoices, func(v ports.Invoice) bool { return v.ID == invoice.ID })] = invoice
	f, err := m.rebalance(ctx, b, "Changed invoice "+invoice.Number)
	return f.invoice(invoice.ID), err
}

var issueInvoice = op.Spec{
	Name: "issue_invoice", Title: "Issue an invoice",
	Description: "Marks a draft as sent, after checking it against the fee as it now stands. From then on it never changes. It mails nothing.",
	Kind:        op.Write, Areas: inMoney, Reads: inClaims,
}

type issueInput struct {
	invoiceRef
	IssuedAt *core.Date `json:"issued_at" is:"past" doc:"Today if not given."`
	DueDate  *core.Date `json:"due_date" doc:"30 days later if not given."`
}

func (m *Module) issueInvoice(ctx context.Context, in issueInput) (ports.Invoice, error) {
	return m.changeInvoice(ctx, in.invoiceRef, func(v *ports.Invoice, f figures) (err error) {
		if issued(*v) {
			return core.Errorf(core.Conflict, "Invoice %s was issued already, on %s.", v.Number, v.IssuedAt)
		}
		v.Status, v.IssuedAt = ports.InvoiceSent, new(orToday(ctx, in.IssuedAt))
		if v.DueDate = cmp.Or(in.DueDate, new(v.IssuedAt.AddDays(30))); v.DueDate.Before(*v.IssuedAt) {
			return core.Invalidf("due_date", "cannot be before the invoice is issued, on %s", v.IssuedAt)
		}
		if left := f.Fee.Billable - f.Fee.Invoiced; v.Total > left {
			return core.Errorf(core.Conflict, "This draft bills %s, but only %s may now be invoiced. Void it and draft another.", v.Total, max(0, left))
		}
		v.Lines, err = f.itemise(&v.Total, keep(f.Invoices, issued))
		return err
	})
}

var voidInvoice = op.Spec{
	Name: "void_invoice", Title: "Void an invoice",
	Description: "Withdraws an invoice or a draft, so that its amount can be billed afresh. It keeps its number.",
	Kind:        op.Write, Areas: inMoney, Reads: inClaims,
}

type invoiceReason struct {
	invoiceRef
	why
}

func (m *Module) voidInvoice(ctx context.Context, in invoiceReason) (ports.Invoice, error) {
	return m.changeInvoice(ctx, in.invoiceRef, func(v *ports.Invoice, _ figures) error {
		if paid := paidDirectly(*v); paid > 0 {
			return core.Errorf(core.Conflict, "The client has paid %s on this invoice. Void its payments first, with void_invoice_payment.", paid)
		}
		v.Status, v.Voided, v.Paid, v.WrittenOff, v.Balance = ports.InvoiceVoid, in.act(ctx), 0, 0, 0
		return nil
	})
}
