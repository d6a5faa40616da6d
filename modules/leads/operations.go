package leads

import (
	"context"
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

const assigneeField = "assigned_to_user_id"

var listLeads = op.Spec{
	Name: "list_leads", Title: "List leads",
	Description: "People with a loss who may become clients, latest change first.",
	Kind:        op.Read, Areas: op.In(core.AreaLeads), Audience: op.Tool, Route: op.Get("/leads"),
	Model: model,
}

type listInput struct {
	Status []Status `json:"status" doc:"Any of these."`
	core.PageQuery
}

func (m *Module) list(ctx context.Context, in listInput) (core.Page[Lead], error) {
	return m.search(ctx, Filter{listInput: in})
}

var searchLeads = op.Spec{
	Name: "search_leads", Title: "Search leads",
	Description: "Finds leads by text, assignee or follow-up time, latest change first.",
	Kind:        op.Read, Areas: op.In(core.AreaLeads), Audience: op.Bots, Route: op.Get("/leads/search"),
	Model: model,
}

// Filter narrows the list of leads.
type Filter struct {
	Query      string     `json:"query" doc:"Any part of a name, email, phone or address."`
	AssigneeID string     `json:"assigned_to_user_id" doc:"Keep only this member's."`
	FollowUpBy *time.Time `json:"follow_up_by" doc:"Keep only follow-ups due by then. Unless status is given, leaves out converted, lost and unqualified leads."`
	listInput
}

func (m *Module) search(ctx context.Context, in Filter) (core.Page[Lead], error) {
	if err := m.Firms.CheckWhose(ctx, assigneeField, in.AssigneeID, "", ""); err != nil {
		return core.Page[Lead]{}, err
	}
	if in.FollowUpBy != nil && len(in.Status) == 0 {
		in.Status = pursued
	}
	page, err := m.Store.Search(ctx, in)
	for i := range page.Data {
		page.Data[i].withhold(ctx)
	}
	return page, err
}

var getLead = op.Spec{
	Name: "get_lead", Title: "Get a lead",
	Description: "Everything known of a lead, and the claim that it became, if any.",
	Kind:        op.Read, Areas: op.In(core.AreaLeads), Audience: op.Tool, Route: op.Get("/leads/{lead_id}"),
}

type leadRef struct {
	LeadID string `json:"lead_id" is:"required"`
}

func (m *Module) get(ctx context.Context, in leadRef) (Lead, error) {
	lead, err := m.Store.Get(ctx, in.LeadID)
	lead.withhold(ctx)
	return lead, err
}

type details struct {
	FirstName              core.Optional[string]    `json:"first_name" is:"max=100"`
	LastName               core.Optional[string]    `json:"last_name" is:"max=100"`
	Email                  core.Optional[string]    `json:"email" is:"email,max=320"`
	Phone                  core.Optional[string]    `json:"phone" is:"max=40"`
	Source                 core.Optional[string]    `json:"source" is:"max=100" doc:"How they found the firm."`
	PreferredContactMethod core.Optional[string]    `json:"preferred_contact_method" is:"max=40"`
	PropertyType           core.Optional[string]    `json:"property_type" is:"max=100"`
	LossType               core.Optional[string]    `json:"loss_type" is:"max=100"`
	EstimatedLossDate      core.Optional[core.Date] `json:"estimated_loss_date" is:"past"`
	StateOfLoss            core.Optional[string]    `json:"state_of_loss" is:"region,max=50"`
	AddressLine1           core.Optional[string]    `json:"address_line1" doc:"Of the damaged property."`
	City                   core.Optional[string]    `json:"city" is:"max=100"`
	PostalCode             core.Optional[string]    `json:"postal_code" is:"max=20"`
	DamageDescription      core.Optional[string]    `json:"damage_description" is:"multiline,max=10000"`
	Notes                  core.Optional[string]    `json:"notes" is:"multiline,max=10000"`
	FollowUpAt             core.Optional[time.Time] `json:"follow_up_at"`
	AssigneeID             core.Optional[string]    `json:"assigned_to_user_id" doc:"From list_team_members."`
}

func (m *Module) apply(ctx context.Context, d details, l *Lead) error {
	badMember := m.Firms.CheckAssignee(ctx, assigneeField, d.AssigneeID, l.AssigneeID)
	d.FirstName.Apply(&l.FirstName)
	d.LastName.Apply(&l.LastName)
	d.Email.Apply(&l.Email)
	d.Phone.Apply(&l.Phone)
	d.Source.Apply(&l.Source)
	d.PreferredContactMethod.Apply(&l.PreferredContactMethod)
	d.PropertyType.Apply(&l.PropertyType)
	d.LossType.Apply(&l.LossType)
	d.EstimatedLossDate.ApplyPtr(&l.EstimatedLossDate)
	d.StateOfLoss.Apply(&l.StateOfLoss)
	d.AddressLine1.Apply(&l.AddressLine1)
	d.City.Apply(&l.City)
	d.PostalCode.Apply(&l.PostalCode)
	d.DamageDescription.Apply(&l.DamageDescription)
	d.Notes.Apply(&l.Notes)
	d.FollowUpAt.ApplyPtr(&l.FollowUpAt)
	d.AssigneeID.ApplyPtr(&l.AssigneeID)
	return core.Gather(l.index(), badMember)
}

var createLead = op.Spec{
	Name: "create_lead", Title: "Create a lead",
	Description: "Records someone who may become a client, given at least a name, email or phone. The reply lists any possible_duplicates.",
	Kind:        op.Write, Areas: op.In(core.AreaLeads), Audience: op.Tool, Route: op.Create("/leads"),
	Elsewhere: map[string]string{"status": setLeadStatus.Name},
}

type created struct {
	Lead
	PossibleDuplicates []ports.Duplicate `json:"possible_duplicates,omitempty"`
}

func (m *Module) create(ctx context.Context, in details) (out created, err error) {
	out.Lead = Lead{Status: New, Author: core.ActorOf(ctx).Party}
	if err := m.apply(ctx, in, &out.Lead); err != nil {
		return out, err
	}
	if err := m.Store.Insert(ctx, &out.Lead); err != nil {
		return out, err
	}
	if err := m.Index.Changed(ctx, ports.LeadRecord, out.ID); err != nil {
		return out, err
	}
	if out.PossibleDuplicates, err = m.duplicates(ctx, out.Lead); err != nil {
		return out, err
	}
	return out, m.Events.Publish(ctx, ports.LeadCreated, out.Lead)
}

var updateLead = op.Spec{
	Name: "update_lead", Title: "Update a lead",
	Description: "Changes the given fields of a lead that has not become a claim.",
	Kind:        op.Write, Areas: op.In(core.AreaLeads), Audience: op.Tool, Route: op.Patch("/leads/{lead_id}"), Overwrites: true,
	Elsewhere: map[string]string{"status": setLeadStatus.Name},
}

type updateInput struct {
	leadRef
	Changes details `json:"changes" is:"required"`
}

func (m *Module) update(ctx context.Context, in updateInput) (Lead, error) {
	lead, err := m.unconverted(ctx, in.LeadID)
	if err != nil {
		return Lead{}, err
	}
	if err := m.apply(ctx, in.Changes, &lead); err != nil {
		return Lead{}, err
	}
	if err := m.Store.Update(ctx, &lead); err != nil {
		return Lead{}, err
	}
	return lead, m.Index.Changed(ctx, ports.LeadRecord, lead.ID)
}

var setLeadStatus = op.Spec{
	Name: "set_lead_status", Title: "Set a lead's status",
	Description: "Moves a lead along, gives it up or takes it up again. To make it a claim use convert_lead.",
	Kind:        op.Write, Areas: op.In(core.AreaLeads), Audience: op.Bots, Route: op.Post("/leads/{lead_id}/status"), Overwrites: true,
}

// settable is any status but Converted.
type settable Status

// Values implements core.Enum.
func (settable) Values() []string {
	return slices.DeleteFunc(New.Values(), func(s string) bool { return Status(s) == Converted })
}

type statusInput struct {
	leadRef
	Status settable `json:"status" is:"required"`
	Note   string   `json:"note" is:"multiline,max=2000" doc:"Such as why the lead was lost."`
}

func (m *Module) setStatus(ctx context.Context, in statusInput) (Lead, error) {
	lead, err := m.unconverted(ctx, in.LeadID)
	if err != nil {
		return Lead{}, err
	}
	if lead.Status != Status(in.Status) || in.Note != "" {
		lead.Status, lead.StatusNote = Status(in.Status), in.Note
	}
	err = m.Store.Update(ctx, &lead)
	return lead, err
}
