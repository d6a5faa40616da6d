package app

import (
	"context"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/modules/stages"
)

func (w *wiring) wireStages(context.Context) error {
	w.register(&stages.Module{
		Store: store.Stages{}, Claims: w.claims, Documents: w.documents, Inspections: w.inspections, Financials: w.financials, Tasks: w.tasks,
	})
	return nil
}
