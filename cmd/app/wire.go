package app

import (
	"context"

	"github.com/gin-gonic/gin"

	"github.com/claimdesk/claimdesk/adapters/jobs"
	"github.com/claimdesk/claimdesk/adapters/oauth"
	"github.com/claimdesk/claimdesk/adapters/rest"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/connections"
	"github.com/claimdesk/claimdesk/modules/dates"
	"github.com/claimdesk/claimdesk/modules/endpoints"
	"github.com/claimdesk/claimdesk/modules/financials"
	"github.com/claimdesk/claimdesk/modules/queries"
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
	connections *connections.Module
	oauth       *oauth.Server // nil when MCP is off
	accountMail ports.AccountMail
	heldMail    ports.HeldMail
	heldEvents  ports.HeldEvents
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
}

// register adds a module's operations to the catalogue.
func (w *wiring) register(module interface{ Operations() []*op.Operation }) {
	w.operations = append(w.operations, module.Operations()...)
}

// wire builds the app. The steps for a claim's work are in wire_claims.go, those for
// what serves the firm around it in wire_services.go, and the routes in wire_http.go.
func (w *wiring) wire(ctx context.Context) error {
	w.router = rest.NewEngine(w.config.Log)
	for _, step := range []func(context.Context) error{
		w.wireServer, w.trustProxies, w.wireWebhooks,
		// Modules that hang on claims look them up in the store, and so can come before the claims workflow.
		w.wireSearch, w.wireCarriers, w.wireFirms, w.wireTasks, w.wireDocuments, w.wireDates, w.wireFinancials,
		w.wireClaims, w.wireStages, w.wireReports, w.wireLeads, w.wireLetters,
		w.wireEmail, w.wireAccounts, w.wireOAuth, w.wirePlugins, w.wireNotices, w.wireImports, w.wireBackups, w.wireUsage,
		// These need all that the others have declared.
		w.wireEndpoints, w.wireQueries, w.wireWorkers,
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

// inBulk names the resource that each operation can make many of at once.
var inBulk = map[string]string{
	"create_claim": "claims", "create_contact": "contacts", "create_lead": "leads", "create_task": "tasks", "add_claim_note": "notes",
}

// wireEndpoints adds the operations that are about the others.
func (w *wiring) wireEndpoints(context.Context) error {
	for _, each := range w.operations {
		if resource, ok := inBulk[each.Name]; ok {
			w.operations = append(w.operations, op.Bulk("bulk_create_"+resource, "/"+resource+"/bulk", each))
		}
	}
	w.register(endpoints.Module{})
	return nil
}

func (w *wiring) wireQueries(context.Context) error {
	module, err := queries.New(store.Queries{}, w.operations, financials.CostModel)
	if err == nil {
		w.register(module)
	}
	return err
}

func (w *wiring) wireWorkers(context.Context) (err error) {
	w.jobs.Runner, err = jobs.NewRunner(w.jobs.queue, w.Actors, w.workers, w.chores)
	return err
}
