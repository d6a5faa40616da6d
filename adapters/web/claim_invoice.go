package web

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

func init() { show("/claims/:claim/financials/invoices/:invoice", "claim_invoice", claimInvoice) }

type invoiceView struct {
	booksView
	Invoice ports.Invoice
	// FromChecks is the part of what is paid that came out of the carrier's checks.
	FromChecks core.Money
}

func claimInvoice(r *request) (v invoiceView) {
	v.booksView = openBooks(r, "Financials")
	v.Invoice = r.read[ports.Invoice]("get_invoice", args{"invoice_id": r.c.Param("invoice")})
	if r.err == nil && v.Invoice.ClaimID != v.Claim.ID {
		r.err = core.NoSuch("invoice")
	}
	v.FromChecks = v.Invoice.Paid
	for _, payment := range v.Invoice.Payments {
		if payment.Voided == nil {
			v.FromChecks -= payment.Amount
		}
	}
	return v
}
