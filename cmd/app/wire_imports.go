package app

import (
	"context"

	"github.com/claimdesk/claimdesk/adapters/sheets"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/exports"
	"github.com/claimdesk/claimdesk/modules/imports"
)

func (w *wiring) wireImports(context.Context) error {
	dispatcher := func() *op.Dispatcher { return w.Dispatcher }
	w.Imports = &imports.Module{
		Store: store.Imports{}, Sheets: sheets.Files{}, Blobs: w.blobs, Jobs: w.queue, Actors: w.Actors, Runner: w.runner, Dispatcher: dispatcher,
	}
	w.Exports = &exports.Module{
		Store: store.Exports{}, Sheets: sheets.Files{}, Documents: w.documents, Runner: w.runner, Dispatcher: dispatcher,
		Claims: imports.Claims.Columns(), Contacts: imports.Contacts.Columns(), Leads: imports.Leads.Columns(),
	}
	w.register(w.Imports)
	w.workers = append(w.workers, w.Imports.Worker())
	return nil
}
