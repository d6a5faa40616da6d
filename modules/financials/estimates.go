package financials

import (
	"context"
	"fmt"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Side is whose estimate it is.
type Side string

const (
	paSide      Side = "pa"
	carrierSide Side = "carrier"
)

// Values implements core.Enum.
func (Side) Values() []string { return core.Names(paSide, carrierSide) }

// Valuation is what an estimate says of the whole loss, or of one coverage.
type Valuation struct {
	ReplacementCost            core.Money `json:"replacement_cost"`
	RecoverableDepreciation    core.Money `json:"recoverable_depreciation"`
	NonRecoverableDepreciation core.Money `json:"non_recoverable_depreciation"`
	Deductible                 core.Money `json:"deductible"`
}

func (v Valuation) actualCashValue() core.Money {
	return v.ReplacementCost - v.RecoverableDepreciation - v.NonRecoverableDepreciation
}

// CoverageValuation is one coverage's part of an estimate.
type CoverageValuation struct {
	Coverage ports.Coverage `json:"coverage" is:"required"`
	Valuation
}

// Estimate is one version of one side's figure for the loss. It is never edited.
type Estimate struct {
	core.Record
	ports.OnClaim
	Side Side `json:"side"`
	// Revision counts this side's estimates on the claim, from 1.
	Revision int       `json:"revision"`
	Date     core.Date `json:"date"`
	Label    string    `json:"label"`
	Valuation
	ActualCashValue core.Money `json:"actual_cash_value"`
	// NetClaim is the actual cash value less the deductible: what is payable before repairs.
	NetClaim   core.Money          `json:"net_claim"`
	Coverages  []CoverageValuation `json:"coverages" gorm:"serializer:json"`
	DocumentID *string             `json:"document_id"`
	Author     core.Party          `json:"author" gorm:"serializer:json"`
	Voided     *ports.Act          `json:"voided" gorm:"serializer:json"`
}

// current is a side's latest estimate by date, so that filing an old one late does not displace it.
func current(versions []Estimate, side Side) (latest *Estimate) {
	for _, e := range versions {
		if e.Side == side && e.Voided == nil && (latest == nil || !e.Date.Before(latest.Date)) {
			latest = &e
		}
	}
	return latest
}

type estimates struct {
	ports.EstimateGap
	Versions []Estimate `json:"versions"`
}

func compareEstimates(versions []Estimate) estimates {
	e := estimates{Versions: versions}
	if pa := current(versions, paSide); pa != nil {
		e.PA = &pa.ReplacementCost
	}
	if carrier := current(versions, carrierSide); carrier != nil {
		e.Carrier = &carrier.ReplacementCost
	}
	if e.PA != nil && e.Carrier != nil {
		e.Gap = new(*e.PA - *e.Carrier)
	}
	return e
}

var recordEstimate = op.Spec{
	Name: "record_estimate", Title: "Record an estimate",
	Description: "Adds a version of the firm's or the carrier's estimate, in total or per coverage. Each side's latest by date is its current one.",
	Kind:        op.Write, Areas: inClaims, Audience: op.Bots, Route: op.Create("/claims/{claim}/estimates"),
}

type estimateInput struct {
	ports.ClaimRef
	Side  Side       `json:"side" is:"required"`
	Date  *core.Date `json:"date" is:"past" doc:"Today if not given."`
	Label string     `json:"label"`
	Valuation
	Coverages  []CoverageValuation `json:"coverages" is:"max=5" doc:"The same figures per coverage. Totals left out are summed from these."`
	DocumentID *string             `json:"document_id" doc:"One of this claim's documents."`
}

// total returns the estimate's figures for the whole loss.
func (in estimateInput) total() (Valuation, error) {
	var problems core.Problems
	var sums Valuation
	seen := map[ports.Coverage]bool{}
	for i, c := range in.Coverages {
		if seen[c.Coverage] {
			problems.Addf(fmt.Sprintf("coverages[%d].coverage", i), "repeats %s: give each coverage once", c.Coverage)
		}
		if seen[c.Coverage] = true; c.actualCashValue() < 0 {
			problems.Addf(fmt.Sprintf("coverages[%d].replacement_cost", i), "cannot be less than its depreciation")
		}
		sums.ReplacementCost += c.ReplacementCost
		sums.RecoverableDepreciation += c.RecoverableDepreciation
		sums.NonRecoverableDepreciation += c.NonRecoverableDepreciation
		sums.Deductible += c.Deductible
	}
	agree := func(field string, given, summed core.Money) core.Money {
		if given != 0 && summed != 0 && given != summed {
			problems.Addf(field, "is %s, but the coverages add up to %s", given, summed)
		}
		return max(given, summed)
	}
	total := Valuation{
		ReplacementCost:            agree("replacement_cost", in.ReplacementCost, sums.ReplacementCost),
		RecoverableDepreciation:    agree("recoverable_depreciation", in.RecoverableDepreciation, sums.RecoverableDepreciation),
		NonRecoverableDepreciation: agree("non_recoverable_depreciation", in.NonRecoverableDepreciation, sums.NonRecoverableDepreciation),
		Deductible:                 agree("deductible", in.Deductible, sums.Deductible),
	}
	if total.ReplacementCost == 0 {
		problems.Addf("replacement_cost", "must be above zero, in total or in coverages")
	} else if total.actualCashValue() < 0 {
		problems.Addf("replacement_cost", "cannot be less than the depreciation")
	}
	return total, problems.Err()
}

func (m *Module) recordEstimate(ctx context.Context, in estimateInput) (Estimate, error) {
	claim, err := m.Claims.Find(ctx, in.Claim)
	if err != nil {
		return Estimate{}, err
	}
	versions, err := m.Store.Estimates().OfClaim(ctx, claim.ID)
	if err != nil {
		return Estimate{}, err
	}
	total, err := in.total()
	if err := core.Gather(err, m.checkDocument(ctx, "document_id", claim.ID, in.DocumentID),
		refuseFull("estimates", len(keep(versions, func(e Estimate) bool { return e.Voided == nil })))); err != nil {
		return Estimate{}, err
	}
	return m.saveEstimate(ctx, claim, Estimate{
		OnClaim: ports.On(claim), Side: in.Side, Revision: 1 + len(keep(versions, func(e Estimate) bool { return e.Side == in.Side })),
		Date: orToday(ctx, in.Date), Label: in.Label, Valuation: total, Coverages: core.NonNil(in.Coverages),
		ActualCashValue: total.actualCashValue(), NetClaim: max(0, total.actualCashValue()-total.Deductible),
		DocumentID: in.DocumentID, Author: core.ActorOf(ctx).Party,
	})
}

func (m *Module) saveEstimate(ctx context.Context, claim ports.Claim, estimate Estimate) (Estimate, error) {
	if err := m.Store.Estimates().Save(ctx, &estimate); err != nil {
		return estimate, err
	}
	return estimate, m.Deadlines.Refigure(ctx, claim)
}

var voidEstimate = op.Spec{
	Name: "void_estimate", Title: "Void an estimate",
	Description: "Sets a mistaken estimate aside, so that the version before it is current again. It stays on the claim, marked void.",
	Kind:        op.Write, Areas: inClaims,
}

type voidEstimateInput struct {
	EstimateID string `json:"estimate_id" is:"required"`
	why
}

func (m *Module) voidEstimate(ctx context.Context, in voidEstimateInput) (Estimate, error) {
	estimate, err := m.Store.Estimates().Get(ctx, in.EstimateID)
	if err != nil {
		return estimate, err
	}
	if err := refuseVoid("estimate", estimate.Voided); err != nil {
		return estimate, err
	}
	claim, err := m.Claims.Find(ctx, estimate.ClaimID)
	if err != nil {
		return estimate, err
	}
	estimate.Voided = in.act(ctx)
	return m.saveEstimate(ctx, claim, estimate)
}
