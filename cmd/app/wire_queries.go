package app

import (
	"context"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/modules/financials"
	"github.com/claimdesk/claimdesk/modules/queries"
)

// wireQueries must follow every step that declares a list.
func (w *wiring) wireQueries(context.Context) error {
	module, err := queries.New(store.Queries{}, w.operations, financials.CostModel)
	if err == nil {
		w.register(module)
	}
	return err
}
