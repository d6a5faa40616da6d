package app

import (
	"context"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/adapters/web"
	"github.com/claimdesk/claimdesk/modules/accounts"
)

func (w *wiring) wireAccounts(context.Context) error {
	w.Accounts = &accounts.Module{
		Store: store.Accounts{}, Directory: store.NewSystem(w.db), Roster: w.Firms, Actors: w.Actors, Mail: w.accountMail, Runner: w.runner,
		Key: w.secret.key("accounts"), Vault: w.secret.vault("two-step keys"), InstallationID: w.installation.ID, PublicURL: w.config.PublicURL,
	}
	w.sessions, w.feeds = w.Accounts, w.Accounts
	w.register(w.Accounts)
	w.onSite = append(w.onSite, func(site *web.Site) error {
		site.MountAccounts(w.router, w.Accounts)
		return nil
	})
	w.chores = append(w.chores, w.Accounts.Chore())
	return nil
}
