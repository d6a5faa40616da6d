package financials

import (
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Reports reads across the claims in reach. Each costs by the rows that it covers.
type Reports interface {
	UndepositedChecks(ctx context.Context, page core.PageQuery) (core.Page[CheckRow], error)
	UnbilledClaims(ctx context.Context, page core.PageQuery) (core.Page[UnbilledRow], error)
	UnpaidInvoices(ctx context.Context, issuedBy core.Date, page core.PageQuery) (core.Page[InvoiceRow], error)
	// FeeEntries lists those of a claim, of a month, or of both.
	FeeEntries(ctx context.Context, claimID, month string, page core.PageQuery) (core.Page[FeeEntry], error)

	UndepositedTotal(ctx context.Context) (Total, error)
	UnbilledTotal(ctx context.Context) (Total, error)
	UnpaidByDay(ctx context.Context) ([]DayTotal, error)
	// OpenClaimsByStage leaves out stages with no claims.
	OpenClaimsByStage(ctx context.Context) ([]StageCount, error)
	// FeesByMonth leaves out months with no entries.
	FeesByMonth(ctx context.Context, first, last string) ([]MonthTotal, error)
}

// Total is a number of records and their sum.
type Total struct {
	Count  int        `json:"count"`
	Amount core.Money `json:"amount"`
}

// DayTotal is what is owed on the invoices issued on one day.
type DayTotal struct {
	IssuedAt core.Date
	Total
}

// MonthTotal is the sum of a month's fee entries.
type MonthTotal struct {
	Month  string     `json:"month"`
	Earned core.Money `json:"earned"`
}

// StageCount is the number of claims at a stage.
type StageCount struct {
	Stage ports.Stage `json:"stage"`
	Count int         `json:"count"`
}

// CheckRow is a check in the firm-wide list.
type CheckRow struct {
	core.Record
	ports.OnClaim
	PolicyholderName    string                     `json:"policyholder_name" gorm:"->"`
	CheckNumber         string                     `json:"check_number"`
	CheckDate           *core.Date                 `json:"check_date"`
	Label               string                     `json:"label"`
	TotalAmount         core.Money                 `json:"total_amount"`
	Allocations         []ports.Allocation         `json:"allocations" gorm:"serializer:json"`
	EndorsementStatus   ports.Endorsement          `json:"endorsement_status"`
	EndorsementRequests []ports.EndorsementRequest `json:"endorsement_requests" gorm:"serializer:json"`
}

// UnbilledRow is a claim in the firm-wide list.
type UnbilledRow struct {
	Account
	PolicyholderName string `json:"policyholder_name" gorm:"->"`
}

// InvoiceRow is an invoice in the firm-wide list.
type InvoiceRow struct {
	ports.Invoice
	AgeDays     int `json:"age_days" gorm:"-"`
	DaysOverdue int `json:"days_overdue" gorm:"-"`
}

var getMoneySummary = op.Spec{
	Name: "get_money_summary", Title: "Get the firm's money totals",
	Description: "How much is in checks not yet deposited, in fees not yet billed, and in unpaid invoices by their age; and how many claims are at each open stage.",
	Kind:        op.Read, Areas: inMoney, Reads: inClaims, Snapshot: true,
}

type summary struct {
	UndepositedChecks Total        `json:"undeposited_checks"`
	UnbilledClaims    Total        `json:"unbilled_claims"`
	UnpaidInvoices    Total        `json:"unpaid_invoices"`
	Ageing            []ageBand    `json:"ageing"`
	Pipeline          []StageCount `json:"pipeline"`
}

// ageBand holds the unpaid invoices from an age, in days since issue, up to the next band's.
type ageBand struct {
	Label   string `json:"label"`
	MinDays int    `json:"min_age_days"`
	Total
}

func (m *Module) summary(ctx context.Context, _ op.None) (s summary, err error) {
	if s.UndepositedChecks, err = m.Store.UndepositedTotal(ctx); err != nil {
		return s, err
	}
	if s.UnbilledClaims, err = m.Store.UnbilledTotal(ctx); err != nil {
		return s, err
	}
	counts, err := m.Store.OpenClaimsByStage(ctx)
	if err != nil {
		return s, err
	}
	for _, stage := range ports.OpenStages {
		s.Pipeline = append(s.Pipeline, StageCount{Stage: stage})
	}
	for _, count := range counts {
		s.Pipeline[slices.Index(ports.OpenStages, count.Stage)] = count
	}
	days, err := m.Store.UnpaidByDay(ctx)
	s.Ageing = []ageBand{{Label: "0 to 30 days"}, {Label: "31 to 60 days", MinDays: 31}, {Label: "61 to 90 days", MinDays: 61}, {Label: "Over 90 days", MinDays: 91}}
	for _, day := range days {
		band := len(s.Ageing) - 1
		for band > 0 && core.Today(ctx).Sub(day.IssuedAt) < s.Ageing[band].MinDays {
			band--
		}
		for _, total := range []*Total{&s.UnpaidInvoices, &s.Ageing[band].Total} {
			total.Count += day.Count
			total.Amount += day.Amount
		}
	}
	return s, err
}

var listUndepositedChecks = op.Spec{
	Name: "list_undeposited_checks", Title: "List checks awaiting endorsement",
	Description: "Checks on any claim that still await a signature or the deposit, newest first.",
	Kind:        op.Read, Areas: inMoney, Reads: inClaims,
	Model: checkModel,
}

func (m *Module) listUndeposited(ctx context.Context, in core.PageQuery) (core.Page[CheckRow], error) {
	page, err := m.Store.UndepositedChecks(ctx, in)
	for i, row := range page.Data {
		page.Data[i].EndorsementRequests = core.NonNil(row.EndorsementRequests)
	}
	return page, err
}

var listUnbilledClaims = op.Spec{
	Name: "list_unbilled_claims", Title: "List claims with unbilled fees",
	Description: "Claims with fee or costs that are neither invoiced nor allocated to the firm from a check.",
	Kind:        op.Read, Areas: inMoney, Reads: inClaims,
	Model: accountModel,
}

func (m *Module) listUnbilled(ctx context.Context, in core.PageQuery) (core.Page[UnbilledRow], error) {
	return m.Store.UnbilledClaims(ctx, in)
}

var listUnpaidInvoices = op.Spec{
	Name: "list_unpaid_invoices", Title: "List unpaid invoices",
	Description: "Issued invoices that have a balance, with their age, newest first.",
	Kind:        op.Read, Areas: inMoney, Reads: inClaims,
	Model: invoiceModel,
}

type unpaidInput struct {
	MinAgeDays int `json:"min_age_days" is:"max=36500" doc:"Keep only those issued at least this many days ago."`
	core.PageQuery
}

func (m *Module) listUnpaid(ctx context.Context, in unpaidInput) (core.Page[InvoiceRow], error) {
	today := core.Today(ctx)
	page, err := m.Store.UnpaidInvoices(ctx, today.AddDays(-in.MinAgeDays), in.PageQuery)
	for i := range page.Data {
		row := &page.Data[i]
		row.AgeDays, row.DaysOverdue = today.Sub(*row.IssuedAt), max(0, today.Sub(*row.DueDate))
	}
	return page, err
}

var listFeesByMonth = op.Spec{
	Name: "list_fees_by_month", Title: "List fees earned by month",
	Description: "The sum of each month's fee entries, latest month first. A reduction counts in the month that it was made.",
	Kind:        op.Read, Areas: inMoney, Reads: inClaims,
}

type monthsInput struct {
	Through *core.Date `json:"through" doc:"Any day of the latest month wanted. Today if not given."`
	Months  int        `json:"months" is:"min=1,max=60,default=12"`
}

func (m *Module) listFeesByMonth(ctx context.Context, in monthsInput) (core.Page[MonthTotal], error) {
	months := make([]MonthTotal, in.Months)
	for i := range months {
		months[i].Month = orToday(ctx, in.Through).AddMonths(-i).Format(monthLayout)
	}
	totals, err := m.Store.FeesByMonth(ctx, months[len(months)-1].Month, months[0].Month)
	for _, total := range totals {
		months[slices.IndexFunc(months, func(each MonthTotal) bool { return each.Month == total.Month })] = total
	}
	return core.Whole(months), err
}

var listFeeEntries = op.Spec{
	Name: "list_fee_entries", Title: "List fee entries",
	Description: "Each change in the fee earned, with its cause, newest first: for one claim, or across claims for one month.",
	Kind:        op.Read, Areas: inMoney, Reads: inClaims,
	Model: feeModel,
}

type entriesInput struct {
	ports.AnyClaim
	Month *core.Date `json:"month" doc:"Any day of the month wanted. With no claim or filters, this month if not given."`
	core.PageQuery
}

func (m *Module) listFeeEntries(ctx context.Context, in entriesInput) (page core.Page[FeeEntry], err error) {
	claimID, err := in.ClaimID(ctx, m.Claims)
	if err != nil {
		return page, err
	}
	var month string
	if in.Month != nil || (in.Claim == "" && len(in.Filters) == 0) {
		month = orToday(ctx, in.Month).Format(monthLayout)
	}
	return m.Store.FeeEntries(ctx, claimID, month, in.PageQuery)
}
