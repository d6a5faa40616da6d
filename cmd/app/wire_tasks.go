package app

import (
	"context"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/modules/leads"
	"github.com/claimdesk/claimdesk/modules/tasks"
)

func (w *wiring) wireTasks(context.Context) error {
	module := &tasks.Module{Store: store.Tasks{}, Claims: store.Claims{}, Firms: w.Firms, Events: w.events}
	w.tasks, w.reports.Tasks, w.watchers = module, module, append(w.watchers, module)
	w.register(module)
	return nil
}

func (w *wiring) wireLeads(context.Context) error {
	w.register(&leads.Module{Store: store.Leads{}, Firms: w.Firms, Contacts: w.contacts, Claims: w.claims, Events: w.events, Index: w.search.Index})
	return nil
}
