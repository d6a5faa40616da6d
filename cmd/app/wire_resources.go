package app

import (
	"github.com/claimdesk/claimdesk/modules/financials"
	"github.com/claimdesk/claimdesk/modules/prompts"
	"github.com/claimdesk/claimdesk/modules/stages"
	"github.com/claimdesk/claimdesk/ports"
)

// resources are the pages of reference that MCP offers. They need the finished catalogue.
func (w *wiring) resources() ([]ports.Resource, error) {
	conventions, err := prompts.Conventions(w.Dispatcher.Catalogue())
	return []ports.Resource{conventions, stages.Reference(), financials.Reference(), w.ruleBook.Reference()}, err
}
