package app

import (
	"context"

	"github.com/claimdesk/claimdesk/adapters/manual"
	"github.com/claimdesk/claimdesk/adapters/web"
)

func (w *wiring) wireManual(context.Context) error {
	w.onSite = append(w.onSite, func(site *web.Site) error {
		site.MountDevelopers(w.router, manual.ForBots(w.Dispatcher.Catalogue(), w.config.PublicURL, w.config.RateLimit))
		return nil
	})
	return nil
}
