package store

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/financials"
)

// These conditions are written out, as their partial indexes have them: a bound value would not match.
var (
	undeposited = where("endorsement_status <> 'deposited' AND voided IS NULL")
	unbilled    = where("unbilled > 0")
	unpaid      = where("balance > 0")
)

// withPolicyholder views a table's rows as T, each with the name of its claim's policyholder.
func withPolicyholder[T any](name string) table[T] {
	return table[T]{name: name, reach: byClaim, derived: "(SELECT c.policyholder_name FROM claims c WHERE c.firm_id = " +
		name + ".firm_id AND c.id = " + name + ".claim_id) AS policyholder_name"}
}

func (Financials) UndepositedChecks(ctx context.Context, page core.PageQuery) (core.Page[financials.CheckRow], error) {
	return withPolicyholder[financials.CheckRow](checkTable.name).page(ctx, listing{page: page, order: newestFirst}, undeposited)
}

func (Financials) UnbilledClaims(ctx context.Context, page core.PageQuery) (core.Page[financials.UnbilledRow], error) {
	return withPolicyholder[financials.UnbilledRow](feeAccountTable.name).page(ctx, listing{page: page, order: newestFirst}, unbilled)
}

func (Financials) UnpaidInvoices(ctx context.Context, issuedBy core.Date, page core.PageQuery) (core.Page[financials.InvoiceRow], error) {
	rows := table[financials.InvoiceRow]{name: invoiceTable.name, reach: byClaim}
	return rows.page(ctx, listing{page: page, order: newestFirst}, unpaid, where("issued_at <= ?", issuedBy))
}

func (Financials) FeeEntries(ctx context.Context, claimID, month string, page core.PageQuery) (core.Page[financials.FeeEntry], error) {
	var filters []filter
	if claimID != "" {
		filters = append(filters, where("claim_id = ?", claimID))
	}
	if month != "" {
		filters = append(filters, where("month = ?", month))
	}
	return feeEntryTable.page(ctx, listing{page: page, order: newestFirst}, filters...)
}

// sumOf selects a financials.Total. PostgreSQL would sum to a decimal.
func sumOf(column string) string {
	return "COUNT(*) AS count, CAST(COALESCE(SUM(" + column + "), 0) AS BIGINT) AS amount"
}

func (Financials) UndepositedTotal(ctx context.Context) (total financials.Total, err error) {
	q, err := checkTable.query(ctx, undeposited)
	if err == nil {
		err = q.Select(sumOf("total_amount")).Scan(&total).Error
	}
	return total, err
}

func (Financials) UnbilledTotal(ctx context.Context) (total financials.Total, err error) {
	q, err := feeAccountTable.query(ctx, unbilled)
	if err == nil {
		err = q.Select(sumOf("unbilled")).Scan(&total).Error
	}
	return total, err
}

func (Financials) UnpaidByDay(ctx context.Context) (days []financials.DayTotal, err error) {
	q, err := invoiceTable.query(ctx, unpaid)
	if err == nil {
		err = q.Select("issued_at, " + sumOf("balance")).Group("issued_at").Scan(&days).Error
	}
	return days, err
}

func (Financials) FeesByMonth(ctx context.Context, first, last string) (months []financials.MonthTotal, err error) {
	q, err := feeEntryTable.query(ctx, where("month BETWEEN ? AND ?", first, last))
	if err == nil {
		err = q.Select("month, CAST(SUM(amount) AS BIGINT) AS earned").Group("month").Scan(&months).Error
	}
	return months, err
}
