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
	Description: "Lists or finds claims, latest change first. get_claim has the details.",
	Kind:        op.Read, Areas: op.In(core.AreaClaims), Audience: op.Tool, Route: op.Get("/claims"),
	Model: model,
}

// Summary is what a list needs of a claim.
type Summary struct {
	ID, ClaimNumber, PolicyholderName, CarrierName, LossType string
	Status                                                   ports.Stage
	LossDate                                                 *core.Date
	Property                                                 ports.Address `gorm:"embedded;embeddedPrefix:loss_"`
	AssigneeName                                             string        `gorm:"->"`
	UpdatedAt                                                time.Time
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
	if err := m.Firms.CheckWhose(ctx, assigneeField, in.AssigneeID, teamField, in.TeamID); err != nil {
		return core.Page[row]{}, err
	}
	return asRows(m.Store.Search(ctx, in))
}

var listStuckClaims = op.Spec{
	Name: "list_stuck_claims", Title: "List stuck claims",
	Description: "Open claims on which nobody has done anything for the firm's set number of days, most recently changed first.",
	Kind:        op.Read, Areas: op.In(core.AreaClaims), Audience: op.Bots, Route: op.Get("/stuck-claims"),
	Model: model,
}

type stuckInput struct {
	Query      string `json:"query" doc:"As in search_claims."`
	AssigneeID string `json:"assigned_to_user_id" doc:"From list_team_members."`
	TeamID     string `json:"assigned_to_team_id" doc:"From list_team_members."`
	core.PageQuery
}

func (m *Module) listStuck(ctx context.Context, in stuckInput) (core.Page[row], error) {
	if err := m.Firms.CheckWhose(ctx, assigneeField, in.AssigneeID, teamField, in.TeamID); err != nil {
		return core.Page[row]{}, err
	}
	settings, err := m.Firms.Settings(ctx)
	if err != nil {
		return core.Page[row]{}, err
	}
	filter := Filter{Query: in.Query, Status: ports.OpenStages, AssigneeID: in.AssigneeID, TeamID: in.TeamID, PageQuery: in.PageQuery}
	return asRows(m.Store.Quiet(ctx, filter, core.Now(ctx).AddDate(0, 0, -settings.StuckAfterDays)))
}

func asRows(found core.Page[Summary], err error) (core.Page[row], error) {
	page := core.Repage(found, make([]row, len(found.Data)))
	for i := range found.Data {
		c := &found.Data[i]
		page.Data[i] = row{
			ID: c.ID, ClaimNumber: c.ClaimNumber, Status: c.Status, PolicyholderName: c.PolicyholderName, Address: c.Property.OneLine(),
			CarrierName: c.CarrierName, LossType: c.LossType, DateOfLoss: c.LossDate, AssigneeName: c.AssigneeName, UpdatedAt: c.UpdatedAt,
		}
	}
	return page, err
}

var getClaim = op.Spec{
	Name: "get_claim", Title: "Get a claim",
	Description: "A claim's stage, loss, policyholder, property, policy, carrier, contract and adjuster.",
	Kind:        op.Read, Areas: op.In(core.AreaClaims), Audience: op.Tool, Route: op.Get("/claims/{claim}"),
}

func (m *Module) get(ctx context.Context, in ports.ClaimRef) (ports.ClaimView, error) {
	return m.Read(ctx, in.Claim)
}

// Read implements ports.ClaimReader.
func (m *Module) Read(ctx context.Context, idOrNumber string) (ports.ClaimView, error) {
	whole, err := m.Store.Read(ctx, idOrNumber)
	if err != nil {
		return ports.ClaimView{}, err
	}
	view := m.Viewer.withoutDesk(whole.Claim, whole.Policyholder)
	if whole.CarrierName != "" {
		view.Carrier.ClaimsDesk, err = m.Carriers.DeskAt(ctx, whole.CarrierName, whole.CarriersStamp)
	}
	return view, err
}
