package app

import (
	"context"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/approvals"
)

func (w *wiring) wireNotices(context.Context) error {
	if !w.accountMail.Configured() {
		return nil
	}
	notices := &approvals.Notices{
		Store: store.Approvals{}, Roster: w.Firms, Actors: w.Actors, Mail: w.accountMail, Runner: w.runner, PublicURL: w.config.PublicURL,
		Offers: func(member *core.Actor, name string) bool { // the dispatcher is made after the modules
			operation, err := w.Dispatcher.Catalogue().Find(name)
			return err == nil && w.Dispatcher.Offers(member, operation)
		},
	}
	w.chores = append(w.chores, notices.Chore())
	return nil
}
