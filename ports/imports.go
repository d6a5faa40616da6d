package ports

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
)

type importingKey struct{}

// WithImport marks the writes made under a context as history being brought in, which is news to nobody.
func WithImport(ctx context.Context) context.Context {
	return context.WithValue(ctx, importingKey{}, true)
}

// Importing reports whether a write is part of an import.
func Importing(ctx context.Context) bool { return ctx.Value(importingKey{}) != nil }

// OpeningMoney is what had been paid on a claim before it was imported.
type OpeningMoney struct {
	Received       core.Money `json:"received" doc:"All that the carrier has paid, with the two parts below."`
	BeforeContract core.Money `json:"paid_before_contract" doc:"The part that came before the contract."`
	AfterContract  core.Money `json:"paid_after_contract" doc:"The part that came after it."`
	ReceivedOn     *core.Date `json:"received_on" is:"past" doc:"When it was paid. It places the rest before or after the contract."`
	FeeCollected   core.Money `json:"fee_collected" doc:"What the firm has had out of it."`
}

// OpeningBooks starts the books of an imported claim.
type OpeningBooks interface {
	// BringForward records the money as deposited checks.
	BringForward(ctx context.Context, claim Claim, money OpeningMoney) error
}
