package inspections

import (
	"cmp"
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

const attendeeField = "pa_assigned_user_id"

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{
		op.New(listInspections, m.list),
		op.New(scheduleInspection, m.schedule),
		op.New(updateInspection, m.update),
		op.New(completeInspection, m.complete),
		op.New(cancelInspection, m.cancel),
	}
}

var listInspections = op.Spec{
	Name: "list_claim_inspections", Title: "List a claim's inspections",
	Description: "The visits to a claim's property, with who attends and what was seen, latest added first.",
	Kind:        op.Read, Areas: op.In(core.AreaClaims), Audience: op.Tool, Route: op.Get("/claims/{claim}/inspections"),
	Model: model,
}

type listInput struct {
	ports.ClaimRef
	core.PageQuery
}

func (m *Module) list(ctx context.Context, in listInput) (core.Page[Inspection], error) {
	claim, err := m.Claims.Locate(ctx, in.Claim)
	if err != nil {
		return core.Page[Inspection]{}, err
	}
	return m.Store.OfClaim(ctx, claim.ClaimID, in.PageQuery)
}

var scheduleInspection = op.Spec{
	Name: "schedule_inspection", Title: "Schedule an inspection",
	Description: "Books a visit to the property; with a time, it also shows as a key date. To complete it, send its id to mark_date_done as key_date_id.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims), Audience: op.Tool, Route: op.Create("/claims/{claim}/inspections"),
}

type scheduleInput struct {
	ports.ClaimRef
	Type                Type       `json:"inspection_type" is:"required"`
	ScheduledAt         *time.Time `json:"scheduled_at" doc:"Firm's time if no offset. Omit until agreed."`
	CarrierAdjusterName string     `json:"carrier_adjuster_name"`
	AttendeeID          *string    `json:"pa_assigned_user_id" doc:"Who attends, from list_team_members."`
	Areas               []string   `json:"areas_to_inspect" is:"each=500"`
	Documents           []string   `json:"documents_to_have_ready" is:"each=500"`
}

func (m *Module) schedule(ctx context.Context, in scheduleInput) (Inspection, error) {
	claim, err := m.Claims.Find(ctx, in.Claim)
	if err == nil && in.AttendeeID != nil {
		err = m.Firms.CheckMember(ctx, attendeeField, *in.AttendeeID)
	}
	inspection := Inspection{
		OnClaim: ports.On(claim), Type: in.Type, CarrierAdjusterName: in.CarrierAdjusterName, AttendeeID: in.AttendeeID,
		Areas: in.Areas, Documents: in.Documents, AddedBy: core.ActorOf(ctx).Party,
	}
	if err := cmp.Or(err, inspection.move(in.ScheduledAt)); err != nil {
		return inspection, err
	}
	return m.save(ctx, claim, inspection, m.Store.Insert)
}

type inspectionRef struct {
	InspectionID string `json:"inspection_id" is:"required"`
}

var updateInspection = op.Spec{
	Name: "update_inspection", Title: "Move or edit an inspection",
	Description: "Changes an inspection's time or details. Its key date follows; clearing the time takes it off the calendar.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims), Audience: op.Bots, Route: op.Patch("/inspections/{inspection_id}"), Overwrites: true,
}

type updateInput struct {
	inspectionRef
	Changes struct {
		Type                core.Optional[Type]      `json:"inspection_type" is:"keep"`
		ScheduledAt         core.Optional[time.Time] `json:"scheduled_at"`
		CarrierAdjusterName core.Optional[string]    `json:"carrier_adjuster_name"`
		AttendeeID          core.Optional[string]    `json:"pa_assigned_user_id" doc:"Who attends, from list_team_members."`
		Areas               core.Optional[[]string]  `json:"areas_to_inspect" is:"each=500"`
		Documents           core.Optional[[]string]  `json:"documents_to_have_ready" is:"each=500"`
		Observations        core.Optional[string]    `json:"observations" is:"multiline,max=20000"`
	} `json:"changes" is:"required"`
}

func (m *Module) update(ctx context.Context, in updateInput) (Inspection, error) {
	changes := in.Changes
	return m.change(ctx, in.InspectionID, func(i *Inspection) error {
		if err := m.Firms.CheckAssignee(ctx, attendeeField, changes.AttendeeID, i.AttendeeID); err != nil {
			return err
		}
		changes.Type.Apply(&i.Type)
		changes.CarrierAdjusterName.Apply(&i.CarrierAdjusterName)
		changes.AttendeeID.ApplyPtr(&i.AttendeeID)
		changes.Areas.Apply(&i.Areas)
		changes.Documents.Apply(&i.Documents)
		changes.Observations.Apply(&i.Observations)
		at := i.ScheduledAt
		changes.ScheduledAt.ApplyPtr(&at)
		return i.move(at)
	})
}

var completeInspection = op.Spec{
	Name: "complete_inspection", Title: "Complete an inspection",
	Description: "Records that an inspection took place, and what was seen. Its key date is completed too.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims), Audience: op.Bots, Route: op.Post("/inspections/{inspection_id}/complete"), Overwrites: true,
}

type completeInput struct {
	inspectionRef
	Observations string     `json:"observations" is:"multiline,max=20000"`
	CompletedAt  *time.Time `json:"completed_at" is:"past" doc:"When it took place. If omitted, its scheduled time if that has passed, or else now."`
}

func (m *Module) complete(ctx context.Context, in completeInput) (Inspection, error) {
	return m.change(ctx, in.InspectionID, func(i *Inspection) error {
		now := core.Now(ctx)
		if err := i.complete(now); err != nil {
			return err
		}
		i.Observations, i.CompletedAt = cmp.Or(in.Observations, i.Observations), cmp.Or(in.CompletedAt, i.CompletedAt)
		if i.CompletedAt.After(now) { // today's date stands for the end of the day
			i.CompletedAt = &now
		}
		return nil
	})
}

var cancelInspection = op.Spec{
	Name: "cancel_inspection", Title: "Cancel an inspection",
	Description: "Calls off an inspection and its key date. Only a person can cancel one that was marked completed.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims), Audience: op.Bots, Route: op.Post("/inspections/{inspection_id}/cancel"), Overwrites: true,
}

type cancelInput struct {
	inspectionRef
	Reason string `json:"reason" is:"multiline,max=2000"`
}

func (m *Module) cancel(ctx context.Context, in cancelInput) (Inspection, error) {
	return m.change(ctx, in.InspectionID, func(i *Inspection) error { return i.cancel(core.ActorOf(ctx).Automated(), in.Reason) })
}
