package app

import (
	"context"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/claimdesk/claimdesk/adapters/rest"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/adapters/web"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/approvals"
	"github.com/claimdesk/claimdesk/modules/audit"
	"github.com/claimdesk/claimdesk/modules/claims"
	"github.com/claimdesk/claimdesk/modules/connections"
	"github.com/claimdesk/claimdesk/modules/contacts"
	"github.com/claimdesk/claimdesk/modules/dates"
	"github.com/claimdesk/claimdesk/modules/firms"
	"github.com/claimdesk/claimdesk/modules/notes"
	"github.com/claimdesk/claimdesk/modules/reports"
	"github.com/claimdesk/claimdesk/modules/search"
	"github.com/claimdesk/claimdesk/ports"
)

// wiring is the app while it is being put together. Each step may use what the
// steps before it have set.
type wiring struct {
	*App
	// lastServed is read for admin commands, which should not need the server's flags to act as it would.
	lastServed store.Served
	// policyRefusal waits until the file has been checked, since a mistake in it is the likelier cause.
	policyRefusal error
	runner        *op.Runner
	router        *gin.Engine

	queue       ports.Jobs
	events      ports.Events
	approvals   ports.Approvals
	contacts    ports.Contacts
	carriers    ports.Carriers
	tasks       ports.Tasks
	documents   ports.Documents
	deadlines   ports.Deadlines
	inspections ports.Inspections
	financials  ports.Financials
	claims      ports.Claims
	sessions    ports.Sessions
	connections *connections.Module
	accountMail ports.AccountMail
	heldMail    ports.HeldMail
	heldEvents  ports.HeldEvents
	feeds       ports.CalendarFeeds
	watchers    []ports.ClaimWatcher
	// reports is filled in by the modules that it draws on.
	reports  reports.Module
	search   *search.Module
	ruleBook *dates.RuleBook

	operations []*op.Operation
	overlay    op.Overlay
	observers  []op.Observer
	workers    []ports.Worker
	chores     []ports.Chore
	// onSite mounts pages that need more than the dispatcher, once the web app exists.
	onSite []func(*web.Site) error
}

// register adds a module's operations to the catalogue.
func (w *wiring) register(module interface{ Operations() []*op.Operation }) {
	w.operations = append(w.operations, module.Operations()...)
}

func (w *wiring) wire(ctx context.Context) error {
	w.router = rest.NewEngine(w.config.Log)
	if err := w.wireServer(ctx); err != nil {
		return err
	}
	// Modules that hang on claims look them up in the store, and so can come before the claims workflow.
	for _, step := range []func(context.Context) error{
		w.trustProxies, w.wireQueue, w.wireWebhooks, w.wireSearch, w.wireCarriers, w.wireFirms, w.wireTasks, w.wireDocuments, w.wireDates,
		w.wireFinancials, w.wireClaims, w.wireStages, w.wireReports, w.wireLeads, w.wireLetters, w.wireEmail, w.wireAccounts, w.wireOAuth,
		w.wirePlugins, w.wireNotices, w.wireImports, w.wireBackups, w.wireUsage, w.wireEndpoints, w.wireQueries, w.wireManual, w.wireWorkers,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	catalogue, err := op.NewCatalogue(w.operations...)
	if err != nil {
		return err
	}
	w.Dispatcher = op.NewDispatcher(catalogue, op.Parts{
		Runner: w.runner, Replies: store.Replies{}, Ledger: store.Usage{}, Overlay: w.overlay, Observers: w.observers, Log: w.config.Log,
	})
	return w.serveHTTP()
}

func (w *wiring) wireFirms(context.Context) error {
	requests := &approvals.Module{Store: store.Approvals{}, Events: w.events, PublicURL: w.config.PublicURL}
	people := &contacts.Module{Store: store.Contacts{}, Claims: store.Claims{}, Viewer: w.claimViewer(), Events: w.events}
	w.approvals, w.contacts, w.reports.Requests = requests, people, requests
	w.Firms = &firms.Module{Store: store.Firms{}, Approvals: requests, Runner: w.runner, RateLimit: w.config.RateLimit}
	w.register(w.Firms)
	w.register(requests)
	w.register(people)
	w.register(&audit.Module{Store: store.Audit{}, Claims: store.Claims{}})
	w.register(&notes.Module{Store: store.Notes{}, Claims: store.Claims{}, Events: w.events, Index: w.search.Index})

	const sweep = "forget_idempotency_keys"
	w.chores = append(w.chores, ports.Chore{Name: sweep, Every: time.Hour, Run: func(ctx context.Context, actor *core.Actor) error {
		return w.runner.Write(ctx, actor, &op.Spec{Name: sweep}, store.Replies{}.Sweep)
	}})
	return nil
}

func (w *wiring) claimViewer() claims.Viewer {
	return claims.Viewer{Carriers: w.carriers, PublicURL: w.config.PublicURL}
}

func (w *wiring) wireClaims(context.Context) error {
	module := &claims.Module{
		Store: store.Claims{}, Firms: w.Firms, Contacts: w.contacts, Carriers: w.carriers, Events: w.events,
		Money: w.financials, Watchers: w.watchers, Viewer: w.claimViewer(),
	}
	w.claims, w.reports.Claims, w.reports.Stuck = module, module, module
	w.register(module)
	return nil
}
