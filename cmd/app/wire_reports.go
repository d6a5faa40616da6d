package app

import (
	"context"

	"github.com/claimdesk/claimdesk/adapters/store"
)

func (w *wiring) wireReports(context.Context) error {
	w.reports.Store, w.reports.Firms = store.Reports{}, w.Firms
	w.register(&w.reports)
	w.register(w.search)
	return nil
}
