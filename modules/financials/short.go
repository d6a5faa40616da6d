package financials

import (
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/ports"
)

// InShort implements ports.Totals.
func (m *Module) InShort(ctx context.Context, claim ports.Claim) (ports.MoneyInShort, error) {
	o, err := m.overview(ctx, claim)
	if err != nil {
		return ports.MoneyInShort{}, err
	}
	fee := o.Fee
	short := ports.MoneyInShort{
		Estimates: o.Estimates.EstimateGap, Payments: o.Payments, Costs: o.Costs, Margin: o.Margin, Standing: o.standing(),
		Fee: ports.FeeInShort{
			Percent: fee.Percent, AppliedPercent: fee.AppliedPercent, Cap: fee.Cap, CapRule: fee.CapRule, Earned: fee.Earned,
			Invoiced: fee.Invoiced, Collected: fee.Collected, Outstanding: fee.Outstanding, Notes: slices.Concat(fee.ToConfirm, fee.Notes),
		},
		Checks: []ports.CheckInShort{},
	}
	for _, c := range slices.Backward(o.Checks) {
		if c.Voided == nil {
			short.Checks = append(short.Checks, ports.CheckInShort{ID: c.ID, Number: c.Number, Date: c.Date, Total: c.Total, Endorsement: c.Endorsement})
		}
	}
	for _, offer := range o.Offers {
		if offer.Voided == nil && (short.LastOffer == nil || !offer.Date.Before(short.LastOffer.Date)) {
			short.LastOffer = &ports.OfferFigure{Kind: string(offer.Kind), Amount: offer.Amount, Date: offer.Date}
		}
	}
	return short, nil
}
