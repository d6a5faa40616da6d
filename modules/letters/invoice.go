package letters

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

var (
	issue         = source{"issue_invoice", "issued_at", core.Person}
	invoiceNumber = &placeholder{"invoice_number", "Invoice number", source{}, func(f facts) string { return f.invoice.Number }}
	invoiceDate   = &placeholder{"invoice_date", "Invoice date", issue, func(f facts) string { return dateText(f.invoice.IssuedAt) }}
	dueDate       = &placeholder{"due_date", "Due date", issue, func(f facts) string { return dateText(f.invoice.DueDate) }}
	balanceDue    = &placeholder{"balance_due", "Balance due", source{}, func(f facts) string { return f.invoice.Balance.String() }}
	billTo        = &placeholder{"bill_to", "Who is billed", source{"create_invoice", "bill_to", core.Person}, func(f facts) string { return f.invoice.BillTo }}
	invoiceMemo   = &placeholder{"memo", "The invoice's memo", source{"create_invoice", "memo", core.Person}, func(f facts) string { return f.invoice.Memo }}

	invoicePlaceholders = []*placeholder{invoiceNumber, invoiceDate, dueDate, balanceDue, billTo}
)

var generateInvoice = op.Spec{
	Name: "generate_fee_invoice", Title: "Write an invoice as a PDF",
	Description: "Files an issued invoice on its claim as a PDF, with its balance as of today. It sends nothing.",
	Kind:        op.Write, Areas: op.In(core.AreaMoney, core.AreaDocuments), Reads: op.In(core.AreaClaims),
}

type invoiceInput struct {
	InvoiceID string `json:"invoice_id" is:"required"`
}

func (m *Module) prepareInvoice(ctx context.Context, in invoiceInput) (filed, error) {
	invoice, err := m.Financials.Invoice(ctx, in.InvoiceID)
	switch {
	case err != nil:
		return filed{}, err
	case invoice.Status == ports.InvoiceVoid:
		return filed{}, core.Errorf(core.Conflict, "Invoice %s is void. Draft another with create_invoice.", invoice.Number)
	case invoice.Status == ports.InvoiceDraft:
		return filed{}, core.Errorf(core.Conflict, "Invoice %s is a draft, which may yet change. Issue it first, with issue_invoice.", invoice.Number)
	}
	f, err := m.gather(ctx, invoice.ClaimID)
	if err != nil {
		return filed{}, err
	}
	f.invoice = invoice
	return m.stage(ctx, FeeInvoice, f)
}

// toPayer does not put someone else's name over the insured's address.
func toPayer(d *draft) []string {
	if d.invoice.BillTo == d.client.Name() {
		return toClient(d)
	}
	return []string{d.need(billTo)}
}

func (d *draft) invoiceTables() []ports.LetterPart {
	invoice, charges := d.invoice, newLedger("Charges")
	for _, line := range invoice.Lines {
		charges.add(line.Description, line.Amount)
	}
	if invoice.Balance != invoice.Total {
		charges.total("Invoice total", invoice.Total)
	}
	charges.addAny("Paid to date", -invoice.Paid)
	charges.addAny("Waived", -invoice.WrittenOff)
	if invoice.Balance > 0 {
		charges.total("Balance due by "+d.need(dueDate), invoice.Balance)
	} else {
		charges.total("Nothing is due", 0)
	}
	parts := []ports.LetterPart{charges.part()}
	if invoice.Memo != "" {
		parts = append(parts, ports.LetterPart{Text: d.need(invoiceMemo)})
	}
	return parts
}
