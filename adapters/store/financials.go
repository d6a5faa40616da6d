package store

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/financials"
	"github.com/claimdesk/claimdesk/ports"
)

var (
	feeAccountTable = table[financials.Account]{name: "fee_accounts", noun: "fee account", reach: byClaim, area: core.AreaClaims}
	checkTable      = table[ports.Check]{name: "checks", noun: "check", reach: byClaim, area: core.AreaClaims}
	costTable       = table[ports.Cost]{name: "costs", noun: "cost", reach: byClaim, area: core.AreaClaims}
	estimateTable   = table[financials.Estimate]{name: "estimates", noun: "estimate", reach: byClaim, area: core.AreaClaims}
	invoiceTable    = table[ports.Invoice]{name: "invoices", noun: "invoice", reach: byClaim, area: core.AreaClaims}
	offerTable      = table[financials.Offer]{name: "offers", noun: "offer", reach: byClaim, area: core.AreaClaims}
	// An entry is a record of history itself, and the account's change is audited.
	feeEntryTable = table[financials.FeeEntry]{name: "fee_entries", noun: "fee entry", reach: byClaim, unaudited: true}
)

// moneyRows implements financials.Rows.
type moneyRows[T any] struct{ table table[T] }

func (r moneyRows[T]) Get(ctx context.Context, id string) (T, error) { return r.table.get(ctx, id) }

func (r moneyRows[T]) OfClaim(ctx context.Context, claimID string) ([]T, error) {
	return r.table.list(ctx, where("claim_id = ?", claimID), orderBy("created_at, id"))
}

func (r moneyRows[T]) Save(ctx context.Context, row *T) error {
	if meta(row).Version == 0 {
		return r.table.insert(ctx, row)
	}
	return r.table.update(ctx, row)
}

// Financials implements financials.Store and ports.MoneyFactSource.
type Financials struct{}

func (Financials) Accounts() financials.Rows[financials.Account] {
	return moneyRows[financials.Account]{feeAccountTable}
}

func (Financials) Checks() financials.Rows[ports.Check] { return moneyRows[ports.Check]{checkTable} }

func (Financials) Costs() financials.Rows[ports.Cost] { return moneyRows[ports.Cost]{costTable} }

func (Financials) Estimates() financials.Rows[financials.Estimate] {
	return moneyRows[financials.Estimate]{estimateTable}
}

func (Financials) Invoices() financials.Rows[ports.Invoice] {
	return moneyRows[ports.Invoice]{invoiceTable}
}

func (Financials) Offers() financials.Rows[financials.Offer] {
	return moneyRows[financials.Offer]{offerTable}
}

func (Financials) AddFeeEntry(ctx context.Context, entry *financials.FeeEntry) error {
	return feeEntryTable.insert(ctx, entry)
}

func (Financials) NextInvoiceNumber(ctx context.Context) (int64, error) {
	return nextNumber(ctx, "invoice")
}

func (Financials) PendingPayments(ctx context.Context, claimID string) ([]ports.Request, error) {
	return requestTable.list(ctx, where("claim_id = ? AND status = ? AND kind = ?", claimID, ports.RequestPending, ports.PaymentRequest))
}

// MoneyFacts is one query, since every change to a claim's dates asks for it.
func (Financials) MoneyFacts(ctx context.Context, claimID string) (facts ports.MoneyFacts, err error) {
	h, err := readHandle(ctx)
	if err != nil {
		return facts, err
	}
	live := where("claim_id = ? AND voided IS NULL", claimID)
	var rows []struct {
		Fact   string
		Day    core.Date
		Amount core.Money
	}
	err = h.orm.Raw("SELECT fact, day, amount FROM (? UNION ALL ? UNION ALL ?) facts ORDER BY day, created_at, id",
		h.scoped(estimateTable.name, byClaim, live).Select("side AS fact, date AS day, net_claim AS amount, created_at, id"),
		h.scoped(offerTable.name, byClaim, live, where("accepted_at IS NOT NULL")).Select("'offer', accepted_at, amount, created_at, id"),
		h.scoped(checkTable.name, byClaim, live, where("check_date IS NOT NULL")).Select("'check', check_date, total_amount, created_at, id"),
	).Scan(&rows).Error
	for _, row := range rows {
		switch {
		case row.Fact == "check":
			facts.Payments = append(facts.Payments, ports.DatedAmount{Date: row.Day, Amount: row.Amount})
		case row.Fact == "offer":
			facts.OfferAccepted, facts.Settlement = &row.Day, row.Amount
		case row.Fact == "carrier":
			facts.CarrierOwes = row.Amount
		case facts.PAEstimate == nil:
			facts.PAEstimate = &row.Day
		}
	}
	return facts, err
}
