package app

import (
	"context"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/modules/stages"
)

func (w *wiring) wireStages(context.Context) error {
	module := &stages.Module{
		Store: store.Stages{}, Claims: w.claims, Documents: w.documents, Inspections: w.inspections, Financials: w.financials, Tasks: w.tasks,
	}
	w.reports.Checklists = module
	w.register(module)
	return nil
}
