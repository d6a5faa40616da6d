package ports

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
)

// MoneyFacts are the things in Financials that start or satisfy deadlines.
type MoneyFacts struct {
	// PAEstimate is the date of the first PA estimate.
	PAEstimate *core.Date
	// OfferAccepted is when the settlement was accepted.
	OfferAccepted *core.Date
	// Payments are the dates of the checks that are not void, in order.
	Payments []core.Date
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
