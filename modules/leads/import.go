package leads

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

var importLead = op.Spec{
	Name: "import_lead", Title: "Import a lead",
	Description: "Brings in a lead from another system, in the status that it had there. It sends no webhook.",
	Kind:        op.Write, Areas: op.In(core.AreaLeads),
}

type importInput struct {
	details
	Status     Status `json:"status" is:"default=new"`
	StatusNote string `json:"status_note" is:"multiline,max=2000"`
}

func (m *Module) importOne(ctx context.Context, in importInput) (Lead, error) {
	lead := Lead{Status: in.Status, StatusNote: in.StatusNote, Author: core.ActorOf(ctx).Party}
	if err := m.apply(ctx, in.details, &lead); err != nil {
		return lead, err
	}
	if err := m.Store.Insert(ctx, &lead); err != nil {
		return lead, err
	}
	return lead, m.Index.Changed(ctx, ports.LeadRecord, lead.ID)
}
