package financials

import (
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

var getFinancials = op.Spec{
	Name: "get_claim_financials", Title: "Get a claim's financials",
	Description: "A claim's money, in dollars: both sides' estimates and the gap, offers, checks and their splits, the fee with its legal cap and working, invoices, costs and margin.",
	Kind:        op.Read, Areas: inClaims, Audience: op.Tool, Route: op.Get("/claims/{claim}/financials"), Snapshot: true,
}

// overview is all of a claim's money. Void records are listed, and count for nothing.
type overview struct {
	ports.OnClaim
	Estimates estimates `json:"estimates"`
	ports.Statement
	Margin core.Money `json:"margin"`
	Offers []Offer    `json:"offers"`

	botChanges []InputChange
}

func (m *Module) get(ctx context.Context, in ports.ClaimRef) (overview, error) {
	claim, err := m.Claims.Find(ctx, in.Claim)
	if err != nil {
		return overview{}, err
	}
	return m.overview(ctx, claim)
}

func (m *Module) overview(ctx context.Context, claim ports.Claim) (o overview, err error) {
	b, err := m.gather(ctx, claim)
	if err != nil {
		return o, err
	}
	versions, err := m.Store.Estimates().OfClaim(ctx, claim.ID)
	if err != nil {
		return o, err
	}
	o = overview{OnClaim: ports.On(claim), Estimates: compareEstimates(versions), Statement: b.figure().Statement, botChanges: b.account.BotChanges}
	o.Margin = o.Fee.Earned - o.FirmCosts
	if carrier := current(versions, carrierSide); carrier != nil {
		o.Payments.DepreciationDue = max(0, carrier.RecoverableDepreciation-o.Payments.Depreciation)
	}
	o.Offers, err = m.Store.Offers().OfClaim(ctx, claim.ID)
	if offer := accepted(o.Offers); offer != nil {
		o.Payments.Settlement = &offer.Amount
	}
	return o, err
}

// Standing implements ports.Financials.
func (m *Module) Standing(ctx context.Context, claim ports.Claim) (ports.Standing, error) {
	o, err := m.overview(ctx, claim)
	if err != nil {
		return ports.Standing{}, err
	}
	return o.standing(), nil
}

func (o overview) standing() ports.Standing {
	s := ports.Standing{
		UndepositedChecks: len(keep(o.Checks, func(c ports.Check) bool { return c.Voided == nil && c.Endorsement != ports.Deposited })),
		UnpaidInvoices:    len(keep(o.Invoices, func(v ports.Invoice) bool { return v.Status == ports.InvoiceDraft || v.Balance > 0 })),
		DepreciationDue:   o.Payments.DepreciationDue, Unbilled: o.Fee.Unbilled, Overbilled: o.Fee.Overbilled,
	}
	// By moving the contract's date, a bot could make every check seem to be from before it.
	redated := slices.ContainsFunc(o.botChanges, func(c InputChange) bool { return c.Field == signedField })
	s.MayBePaid = o.Fee.Earned > 0 || o.Payments.PaidTimingUnknown > 0 || (redated && o.Payments.Received > 0)
	if estimate := current(o.Estimates.Versions, paSide); estimate != nil {
		s.Estimate = estimate.ID
	}
	if offer := accepted(o.Offers); offer != nil {
		s.Settlement = offer.ID
	} else if paid := o.Payments.PaidAfterContract; paid > 0 {
		s.Settlement = paid.String()
	}
	return s
}

// ClosingStatement implements ports.Financials.
func (m *Module) ClosingStatement(ctx context.Context, claim ports.Claim) (ports.Statement, error) {
	o, err := m.overview(ctx, claim)
	s := o.Statement
	s.Checks = keep(s.Checks, func(c ports.Check) bool { return c.Voided == nil })
	s.Invoices = keep(s.Invoices, issued)
	s.CostItems = keep(s.CostItems, func(c ports.Cost) bool { return c.Voided == nil })
	return s, err
}
