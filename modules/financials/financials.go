// Package financials keeps a claim's estimates, offers, checks, invoices and
// costs, and figures the firm's fee within the legal caps.
//
// The arithmetic is pure: see figure. Every write that could move the fee takes
// the claim's lock and ends in rebalance.
package financials

import (
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Rows keeps one kind of record that hangs on claims.
type Rows[T any] interface {
	// Get locks the record's claim when in a write.
	Get(ctx context.Context, id string) (T, error)
	// OfClaim returns them all, oldest first.
	OfClaim(ctx context.Context, claimID string) ([]T, error)
	// Save inserts a new record, or stores what has changed in an old one.
	Save(ctx context.Context, row *T) error
}

// Store keeps the money records.
type Store interface {
	Accounts() Rows[Account]
	Checks() Rows[ports.Check]
	Costs() Rows[ports.Cost]
	Estimates() Rows[Estimate]
	Invoices() Rows[ports.Invoice]
	Offers() Rows[Offer]
	AddFeeEntry(ctx context.Context, entry *FeeEntry) error
	NextInvoiceNumber(ctx context.Context) (int64, error)
	// PendingPayments returns the claim's payment requests that nobody has decided.
	PendingPayments(ctx context.Context, claimID string) ([]ports.Request, error)
	Reports
}

// Module implements ports.Financials and the operations on money.
type Module struct {
	Store     Store
	Claims    ports.ClaimLookup
	Documents ports.Documents
	Deadlines ports.Deadlines
	Approvals ports.Approvals
	Events    ports.Events
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{
		op.New(getFinancials, m.get),
		op.New(requestPayment, m.requestPayment),
		op.New(recordPayment, m.recordPayment),
		op.New(getCheck, m.getCheck),
		op.New(correctCheck, m.correctCheck),
		op.New(voidCheck, m.voidCheck),
		op.New(recordEndorsementRequest, m.recordEndorsementRequest),
		op.New(setEndorsement, m.setEndorsement),
		op.New(depositCheck, m.depositCheck),

		op.New(recordEstimate, m.recordEstimate),
		op.New(voidEstimate, m.voidEstimate),
		op.New(recordOffer, m.recordOffer),
		op.New(acceptOffer, m.acceptOffer),
		op.New(voidOffer, m.voidOffer),
		op.New(recordCost, m.recordCost),
		op.New(voidCost, m.voidCost),

		op.New(confirmFee, m.confirmFee),
		op.New(setFeeBasis, m.setFeeBasis),
		op.New(recordCapException, m.recordCapException),
		op.New(removeCapException, m.removeCapException),

		op.New(createInvoice, m.createInvoice),
		op.New(getInvoice, m.getInvoice),
		op.New(issueInvoice, m.issueInvoice),
		op.New(voidInvoice, m.voidInvoice),
		op.New(recordInvoicePayment, m.recordInvoicePayment),
		op.New(voidInvoicePayment, m.voidInvoicePayment),
		op.New(writeOffInvoice, m.writeOffInvoice),

		op.New(getMoneySummary, m.summary),
		op.New(listUndepositedChecks, m.listUndeposited),
		op.New(listUnbilledClaims, m.listUnbilled),
		op.New(listUnpaidInvoices, m.listUnpaid),
		op.New(listFeesByMonth, m.listFeesByMonth),
		op.New(listFeeEntries, m.listFeeEntries),
	}
}

var (
	inClaims   = op.In(core.AreaClaims)
	inMoney    = op.In(core.AreaMoney)
	inSignoffs = op.In(core.AreaSignoffs)
)

// why is embedded in the input of whatever undoes or overrides a record.
type why struct {
	Reason string `json:"reason" is:"required,multiline,max=1000" doc:"Kept with the record."`
}

func (w why) act(ctx context.Context) *ports.Act {
	return &ports.Act{By: core.ActorOf(ctx).Party, At: core.Now(ctx), Reason: w.Reason}
}

// refuseVoid stops any change to a record that is void.
func refuseVoid(noun string, voided *ports.Act) error {
	if voided == nil {
		return nil
	}
	return core.Errorf(core.Conflict, "This %s was voided by %s, so it cannot change. Record a new one.", noun, voided.By.Name)
}

// maxPerClaim bounds the lists that a claim's financials return whole.
const maxPerClaim = 500

func refuseFull(nouns string, live int) error {
	if live < maxPerClaim {
		return nil
	}
	return core.Errorf(core.Conflict, "A claim can hold %d %s. A person can void those that are mistakes.", maxPerClaim, nouns)
}

// checkDocument refuses a document that is not on the claim. Nil is none.
func (m *Module) checkDocument(ctx context.Context, field, claimID string, id *string) error {
	if id == nil {
		return nil
	}
	_, err := m.Documents.OnClaim(ctx, field, claimID, *id)
	return err
}

func orToday(ctx context.Context, date *core.Date) core.Date {
	if date == nil {
		return core.Today(ctx)
	}
	return *date
}

// keep returns a new list of the rows that pass, and never nil.
func keep[T any](rows []T, pass func(T) bool) []T {
	return core.NonNil(slices.DeleteFunc(slices.Clone(rows), func(row T) bool { return !pass(row) }))
}

func sum[T any](rows []T, amount func(T) core.Money) (total core.Money) {
	for _, row := range rows {
		total += amount(row)
	}
	return total
}
