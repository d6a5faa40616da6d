package app

import (
	"context"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/modules/financials"
)

func (w *wiring) wireFinancials(context.Context) error {
	module := &financials.Module{
		Store: store.Financials{}, Claims: store.Claims{},
		Documents: w.documents, Deadlines: w.deadlines, Approvals: w.approvals, Events: w.events,
	}
	w.financials, w.reports.Money = module, module
	w.watchers = append(w.watchers, module)
	w.register(module)
	return nil
}
