// Package audit reads the audit trail: whole, for those who run the firm, and
// as the timeline of one claim.
package audit

import (
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Filter narrows the trail. Empty fields do not.
type Filter struct {
	ClaimID string
	ActorID string
	// Areas, unless nil, keeps the entries that changed something in one of them. "" stands for no area.
	Areas []core.Area
	Page  core.PageQuery
}

// Store reads the trail. The stores of the other modules write it.
type Store interface {
	List(ctx context.Context, filter Filter) (core.Page[ports.AuditEntry], error)
}

// Module holds the operations on the trail.
type Module struct {
	Store  Store
	Claims ports.ClaimLookup
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{op.New(listEntries, m.listEntries), op.New(listActivity, m.listActivity)}
}

var model = core.NewModel("activity", "What each operation changed, and who called it.", append([]core.ModelField{
	core.IDField("claim_id").OrNone(), core.TextField("operation"),
	core.ChoiceField("via", core.ViaMCP, core.ViaAPI, core.ViaWeb, core.ViaCLI, core.ViaPlugin, core.ViaJob),
}, core.PartyFields("actor")...)...)

var listEntries = op.Spec{
	Name: "list_audit_entries", Title: "Read the audit trail",
	Description: "Every change in the firm, newest first: who made it, through what, and the old and new values.",
	Kind:        op.Read, Areas: op.In(core.AreaSettings),
	Model: model,
}

type entriesInput struct {
	ports.AnyClaim
	ActorID string `json:"actor_id" doc:"Only this member's or bot's."`
	core.PageQuery
}

func (m *Module) listEntries(ctx context.Context, in entriesInput) (activity, error) {
	claimID, err := in.ClaimID(ctx, m.Claims)
	if err != nil {
		return activity{}, err
	}
	filter := Filter{ActorID: in.ActorID, ClaimID: claimID, Page: in.PageQuery}
	return m.read(ctx, filter, trailAreas, func(area core.Area) bool { return area != "" && !core.Can(ctx, area, core.Read) })
}

var listActivity = op.Spec{
	Name: "list_claim_activity", Title: "Read a claim's timeline",
	Description: "What has happened on a claim, newest first. Changes in areas closed to you are left out.",
	Kind:        op.Read, Areas: op.In(core.AreaClaims), Audience: op.Bots, Route: op.Get("/claims/{claim}/activity"),
	Model: model,
}

type activityInput struct {
	ports.ClaimRef
	core.PageQuery
}

type activity struct {
	core.Page[ports.AuditEntry]
	OmittedAreas []core.Area `json:"omitted_areas,omitempty"`
}

// timelineAreas are the areas that records on a claim belong to.
var timelineAreas = []core.Area{core.AreaClaims, core.AreaLeads, core.AreaTasks, core.AreaNotes, core.AreaDocuments, core.AreaEmail, core.AreaApprovals}

// trailAreas are all the areas that changes belong to.
var trailAreas = append([]core.Area{core.AreaContacts, core.AreaCarriers}, timelineAreas...)

// quotesRequest reports whether a request's field can give away the email or document that it is about.
func quotesRequest(field ports.FieldChange) bool {
	return slices.Contains([]string{"summary", "payload", "warnings", "note", "failure_reason"}, field.Field)
}

func (m *Module) listActivity(ctx context.Context, in activityInput) (activity, error) {
	claim, err := m.Claims.Find(ctx, in.Claim)
	if err != nil {
		return activity{}, err
	}
	closed := func(area core.Area) bool { return area == "" || !core.CanOn(ctx, claim.TeamID, area, core.Read) }
	return m.read(ctx, Filter{ClaimID: claim.ID, Page: in.PageQuery}, timelineAreas, closed)
}

// read takes out the changes in closed areas, and names those of the given areas that are closed.
func (m *Module) read(ctx context.Context, filter Filter, areas []core.Area, closed func(core.Area) bool) (out activity, err error) {
	// The store leaves out the entries that are wholly closed, or a total or a cursor would tell of them.
	if closed("") || slices.ContainsFunc(trailAreas, closed) {
		filter.Areas = slices.DeleteFunc(append(slices.Clone(core.Areas), ""), closed)
	}
	out.Page, err = m.Store.List(ctx, filter)
	for _, area := range areas {
		if closed(area) {
			out.OmittedAreas = append(out.OmittedAreas, area)
		}
	}
	for i := range out.Data {
		changes := slices.DeleteFunc(out.Data[i].Changes, func(change ports.Change) bool { return closed(change.Area) })
		for j, change := range changes {
			if change.Area == core.AreaApprovals && (closed(core.AreaEmail) || closed(core.AreaDocuments)) {
				changes[j].Fields = slices.DeleteFunc(change.Fields, quotesRequest)
			}
		}
		out.Data[i].Changes = changes
	}
	return out, err
}
