package financials

import (
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

func refuseSettled(v ports.Invoice) error {
	if v.Balance > 0 {
		return nil
	}
	return core.Errorf(core.Conflict, "Nothing is owed on invoice %s: its status is %s.", v.Number, v.Status)
}

var recordInvoicePayment = op.Spec{
	Name: "record_invoice_payment", Title: "Record a payment of an invoice",
	Description: "Records money that the client paid the firm directly. The firm's part of a carrier's check pays invoices by itself, once deposited.",
	Kind:        op.Write, Areas: inMoney, Reads: inClaims,
}

type invoicePaymentInput struct {
	invoiceRef
	Amount    core.Money `json:"amount" is:"required,positive"`
	Date      *core.Date `json:"date" is:"past" doc:"Today if not given."`
	Reference string     `json:"reference" doc:"Such as the number of the client's check."`
}

func (m *Module) recordInvoicePayment(ctx context.Context, in invoicePaymentInput) (ports.Invoice, error) {
	return m.changeInvoice(ctx, in.invoiceRef, func(v *ports.Invoice, f figures) error {
		if err := refuseSettled(*v); err != nil {
			return err
		}
		if in.Amount > v.Balance {
			return core.Invalidf("amount", "can be at most the invoice's balance, %s", v.Balance)
		}
		if in.Amount > f.room() {
			return core.Invalidf("amount", "can be at most %s: %s, counting checks that are not yet deposited. If one of those will not pay the firm after all, correct it first",
				f.room(), f.explain(0))
		}
		v.Payments = append(v.Payments, ports.InvoicePayment{
			ID: core.NewID(), Date: orToday(ctx, in.Date), Amount: in.Amount, Reference: in.Reference, Author: core.ActorOf(ctx).Party,
		})
		return nil
	})
}

var voidInvoicePayment = op.Spec{
	Name: "void_invoice_payment", Title: "Void a payment of an invoice",
	Description: "Undoes a payment that bounced, was refunded or was recorded by mistake. It stays on the invoice, marked void.",
	Kind:        op.Write, Areas: inMoney, Reads: inClaims,
}

type voidPaymentInput struct {
	invoiceReason
	PaymentID string `json:"payment_id" is:"required"`
}

func (m *Module) voidInvoicePayment(ctx context.Context, in voidPaymentInput) (ports.Invoice, error) {
	return m.changeInvoice(ctx, in.invoiceRef, func(v *ports.Invoice, _ figures) error {
		i := slices.IndexFunc(v.Payments, func(p ports.InvoicePayment) bool { return p.ID == in.PaymentID })
		if i < 0 {
			return core.NoSuch("payment on this invoice")
		}
		if err := refuseVoid("payment", v.Payments[i].Voided); err != nil {
			return err
		}
		v.Payments[i].Voided = in.act(ctx)
		return nil
	})
}

var writeOffInvoice = op.Spec{
	Name: "write_off_invoice", Title: "Write off an invoice",
	Description: "Gives up an invoice's balance. What is written off cannot be billed again.",
	Kind:        op.Write, Areas: inMoney, Reads: inClaims,
}

func (m *Module) writeOffInvoice(ctx context.Context, in invoiceReason) (ports.Invoice, error) {
	return m.changeInvoice(ctx, in.invoiceRef, func(v *ports.Invoice, _ figures) error {
		if err := refuseSettled(*v); err != nil {
			return err
		}
		v.WrittenOff, v.WriteOff = v.WrittenOff+v.Balance, in.act(ctx)
		return nil
	})
}
