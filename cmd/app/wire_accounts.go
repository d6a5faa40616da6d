package app

import (
	"context"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/modules/accounts"
)

func (w *wiring) wireAccounts(context.Context) error {
	w.Accounts = &accounts.Module{Store: store.Accounts{}, Directory: store.NewSystem(w.db), Runner: w.runner}
	w.sessions = w.Accounts
	return nil
}
