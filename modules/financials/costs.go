package financials

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

var recordCost = op.Spec{
	Name: "record_cost", Title: "Record a cost",
	Description: "Records what the firm spent on a claim. One that the client agreed to bear can be billed, as far as the cap leaves room.",
	Kind:        op.Write, Areas: inMoney, Reads: inClaims,
}

type costInput struct {
	ports.ClaimRef
	Vendor         string       `json:"vendor" is:"required"`
	Amount         core.Money   `json:"amount" is:"required,positive"`
	Date           *core.Date   `json:"date" is:"past" doc:"Today if not given."`
	Description    string       `json:"description" is:"max=500"`
	BorneBy        ports.Bearer `json:"borne_by" is:"default=firm"`
	ClientAgreedAt *core.Date   `json:"client_agreed_at" is:"past" doc:"When the client agreed in writing to bear it."`
	DocumentID     *string      `json:"document_id" doc:"One of this claim's documents."`
}

func (in costInput) checkConsent(t terms) error {
	const field = "client_agreed_at"
	switch client, agreed := in.BorneBy == ports.ClientBears, in.ClientAgreedAt != nil; {
	case !client && agreed:
		return core.Invalidf(field, "is only for a cost with borne_by client")
	case client && !agreed:
		return core.Invalidf(field, "is required of a cost that the client bears. Without their written agreement, the firm bears it")
	case client && !t.validConsent(in.ClientAgreedAt):
		return core.Invalidf(field, "must be later than contract_signed_at (%s) under %s(6)(b). Otherwise the firm bears the cost", words(t.signed), floridaCaps)
	}
	return nil
}

func (m *Module) recordCost(ctx context.Context, in costInput) (ports.Cost, error) {
	claim, b, err := m.open(ctx, in.Claim)
	if err != nil {
		return ports.Cost{}, err
	}
	if err := core.Gather(in.checkConsent(b.terms), m.checkDocument(ctx, "document_id", claim.ID, in.DocumentID)); err != nil {
		return ports.Cost{}, err
	}
	cost := ports.Cost{
		OnClaim: ports.On(claim), Date: orToday(ctx, in.Date), Vendor: in.Vendor, Description: in.Description, Amount: in.Amount,
		BorneBy: in.BorneBy, ClientAgreedAt: in.ClientAgreedAt, DocumentID: in.DocumentID, Author: core.ActorOf(ctx).Party,
	}
	if err := m.Store.Costs().Save(ctx, &cost); err != nil {
		return cost, err
	}
	b.costs = append(b.costs, cost)
	_, err = m.rebalance(ctx, b, "Recorded a cost")
	return cost, err
}

var voidCost = op.Spec{
	Name: "void_cost", Title: "Void a cost",
	Description: "Takes a mistaken cost out of every total. It stays on the claim, marked void.",
	Kind:        op.Write, Areas: inMoney, Reads: inClaims,
}

type voidCostInput struct {
	CostID string `json:"cost_id" is:"required"`
	why
}

func (m *Module) voidCost(ctx context.Context, in voidCostInput) (ports.Cost, error) {
	cost, err := m.Store.Costs().Get(ctx, in.CostID)
	if err != nil {
		return cost, err
	}
	if err := refuseVoid("cost", cost.Voided); err != nil {
		return cost, err
	}
	cost.Voided = in.act(ctx)
	if err := m.Store.Costs().Save(ctx, &cost); err != nil {
		return cost, err
	}
	_, b, err := m.open(ctx, cost.ClaimID)
	if err == nil {
		_, err = m.rebalance(ctx, b, "Voided a cost")
	}
	return cost, err
}
