package ports

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
)

// PaymentAnswers is what an approver may add to a payment request. Each field
// that is sent replaces the one of that name in record_payment's input.
type PaymentAnswers struct {
	CheckDate         *core.Date `json:"check_date,omitempty" is:"past" doc:"For a payment: the date on the check, if the request lacks it."`
	ConfirmSameAmount bool       `json:"confirm_same_amount,omitempty" doc:"For a payment: this is not the check of the same amount that is already recorded."`
}

// Standing is what stages and Closeout need to know of a claim's money.
type Standing struct {
	// Estimate identifies the current PA estimate and changes when it does. It is empty with none.
	Estimate string
	// Settlement identifies the accepted offer or award, or else the money
	// received after the contract, and changes when that does. It is empty with neither.
	Settlement string

	UndepositedChecks int
	// UnpaidInvoices counts those that are neither paid, void nor written off.
	UnpaidInvoices int
	// DepreciationDue is recoverable depreciation that the carrier has yet to pay.
	DepreciationDue core.Money
}

// Financials keeps a claim's estimates, offers, checks, invoices, costs and fee.
type Financials interface {
	ClaimWatcher
	Standing(ctx context.Context, claim Claim) (Standing, error)
}
