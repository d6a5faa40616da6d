package ports

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
)

// MoneyFacts are the things in Financials that start or satisfy deadlines.
type MoneyFacts struct {
	// PAEstimate is the date of the first PA estimate.
	PAEstimate *core.Date
	// CarrierOwes is what the carrier's current estimate makes payable before repairs. It is zero with none.
	CarrierOwes core.Money
	// OfferAccepted is when the settlement was accepted, and Settlement its amount.
	OfferAccepted *core.Date
	Settlement    core.Money
	// Payments are the dated checks that are not void, in order.
	Payments []DatedAmount
}

// DatedAmount is a check's date and total.
type DatedAmount struct {
	Date   core.Date
	Amount core.Money
}

// MoneyFactSource depends on nothing but the store, which breaks the cycle
// between financials and dates.
type MoneyFactSource interface {
	MoneyFacts(ctx context.Context, claimID string) (MoneyFacts, error)
}

// Deadlines keeps each claim's legal deadlines in step with its facts.
type Deadlines interface {
	ClaimWatcher
	// Refigure is called after a claim's MoneyFacts change.
	Refigure(ctx context.Context, claim Claim) error
}

// KeyDateKind is the sort of appointment.
type KeyDateKind string

// The kinds of key date.
const (
	ReinspectionDate      KeyDateKind = "reinspection"
	RecordedStatementDate KeyDateKind = "recorded_statement"
	MediationDate         KeyDateKind = "mediation"
	AppraisalDate         KeyDateKind = "appraisal"
	InspectionDate        KeyDateKind = "inspection"
	CustomDate            KeyDateKind = "custom"
)

// Values implements core.Enum.
func (KeyDateKind) Values() []string {
	return core.Names(ReinspectionDate, RecordedStatementDate, MediationDate, AppraisalDate, InspectionDate, CustomDate)
}
