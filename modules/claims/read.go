package claims

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

var searchClaims = op.Spec{
	Name: "search_claims", Title: "Search claims",
	Description: "Lists or finds claims, most recently changed first. Use get_claim for one claim's details.",
	Kind:        op.Read, Areas: op.In(core.AreaClaims), Audience: op.Tool, Route: op.Get("/claims"),
}

type row struct {
	ID               string      `json:"id"`
	ClaimNumber      string      `json:"claim_number"`
	Status           ports.Stage `json:"status"`
	PolicyholderName string      `json:"policyholder_name"`
	Address          string      `json:"address"`
	CarrierName      string      `json:"carrier_name"`
	LossType         string      `json:"loss_type"`
	DateOfLoss       *core.Date  `json:"date_of_loss"`
	AssigneeName     string      `json:"assignee_name"`
	UpdatedAt        time.Time   `json:"updated_at"`
}

func (m *Module) search(ctx context.Context, in Filter) (core.Page[row], error) {
	found, err := m.Store.Search(ctx, in)
	page := core.Page[row]{Data: make([]row, len(found.Data)), NextCursor: found.NextCursor}
	for i := range found.Data {
		c := &found.Data[i]
		page.Data[i] = row{
			ID: c.ID, ClaimNumber: c.Number, Status: c.Status, PolicyholderName: c.PolicyholderName, Address: c.Property.OneLine(),
			CarrierName: c.CarrierName, LossType: c.Loss.Type, DateOfLoss: c.Loss.Date, AssigneeName: c.AssigneeName, UpdatedAt: c.UpdatedAt,
		}
	}
	return page, err
}

var getClaim = op.Spec{
	Name: "get_claim", Title: "Get a claim",
	Description: "One claim in full: its stage, loss, policyholder, property, policy, carrier, contract and who has it.",
	Kind:        op.Read, Areas: op.In(core.AreaClaims), Audience: op.Tool, Route: op.Get("/claims/{claim}"),
}

func (m *Module) get(ctx context.Context, in ports.ClaimRef) (ports.ClaimView, error) {
	claim, err := m.Store.Find(ctx, in.Claim)
	if err != nil {
		return ports.ClaimView{}, err
	}
	policyholder, err := m.policyholder(ctx, claim)
	if err != nil {
		return ports.ClaimView{}, err
	}
	return m.view(ctx, claim, policyholder)
}
