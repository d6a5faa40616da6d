package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/adapters/embeddings"
	"github.com/claimdesk/claimdesk/adapters/files"
	"github.com/claimdesk/claimdesk/adapters/pdf"
	"github.com/claimdesk/claimdesk/adapters/reader"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/configs"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/approvals"
	"github.com/claimdesk/claimdesk/modules/audit"
	"github.com/claimdesk/claimdesk/modules/carriers"
	"github.com/claimdesk/claimdesk/modules/claims"
	"github.com/claimdesk/claimdesk/modules/contacts"
	"github.com/claimdesk/claimdesk/modules/dates"
	"github.com/claimdesk/claimdesk/modules/documents"
	"github.com/claimdesk/claimdesk/modules/financials"
	"github.com/claimdesk/claimdesk/modules/firms"
	"github.com/claimdesk/claimdesk/modules/inspections"
	"github.com/claimdesk/claimdesk/modules/leads"
	"github.com/claimdesk/claimdesk/modules/letters"
	"github.com/claimdesk/claimdesk/modules/notes"
	"github.com/claimdesk/claimdesk/modules/search"
	"github.com/claimdesk/claimdesk/modules/stages"
	"github.com/claimdesk/claimdesk/modules/tasks"
	"github.com/claimdesk/claimdesk/ports"
)

// wireSearch comes before the modules that tell the index of their changes.
func (w *wiring) wireSearch(context.Context) (err error) {
	index := &search.Index{Store: store.Search{}, Vectors: store.Search{}, Jobs: w.jobs.queue, Runner: w.runner}
	w.search = &search.Module{Store: store.Search{}, Claims: store.Claims{}, Index: index, PublicURL: w.config.PublicURL, Log: w.config.Log}
	w.watchers, w.chores = append(w.watchers, index), append(w.chores, search.Merging(w.runner, store.Search{}.MergeIndexes))

	switch c := w.config.Embeddings; {
	case c.URL != "":
		index.Embedder, err = embeddings.New(c.URL, c.Model, c.Key)
		w.workers, w.chores = append(w.workers, index.Worker()), append(w.chores, index.Chore())
	case c.Model != "":
		err = errors.New("--embeddings-model needs --embeddings-url")
	}
	return err
}

func (w *wiring) wireCarriers(context.Context) error {
	directory := &carriers.Directory{}
	if err := directory.Load(strings.NewReader(configs.Carriers)); err != nil {
		return fmt.Errorf("the built-in carrier directory: %w", err)
	}
	if path := w.config.Carriers.File; path != "" {
		file, err := os.ReadFile(path) //nolint:gosec // the operator chose the file
		if err == nil {
			err = directory.Load(bytes.NewReader(file))
		}
		if err != nil {
			return fmt.Errorf("--carriers %s: %w", path, err)
		}
	}
	module := &carriers.Module{Store: store.Carriers{}, Directory: directory}
	w.carriers = module
	w.register(module)
	return nil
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

func (w *wiring) wireTasks(context.Context) error {
	module := &tasks.Module{Store: store.Tasks{}, Claims: store.Claims{}, Firms: w.Firms, Events: w.events}
	w.tasks, w.reports.Tasks, w.watchers = module, module, append(w.watchers, module)
	w.register(module)
	return nil
}

func (w *wiring) wireDocuments(ctx context.Context) error {
	if err := w.openBlobs(ctx); err != nil {
		return err
	}
	pages := w.config.Documents.Reader
	if pages == nil {
		pages = reader.New(filepath.Join(w.config.DataDir, "cache"), reader.DefaultLimits)
		w.closers = append(w.closers, pages.Close)
	}
	module := &documents.Module{
		Store: store.Documents{}, Blobs: w.blobs, Reader: pages, Jobs: w.jobs.queue, Claims: store.Claims{}, Approvals: w.approvals, Events: w.events,
		Index: w.search.Index, Actors: w.Actors, Apps: store.NewSystem(w.db), Runner: w.runner,
		PublicURL: w.config.PublicURL, LinkKey: w.secret.key("document links"),
	}
	w.documents, w.search.Pages = module, module
	w.register(module)
	w.workers = append(w.workers, module.Worker())
	w.chores = append(w.chores, module.Chore())
	files.Links{Documents: module, Log: w.config.Log}.Mount(w.router)
	return nil
}

func (c *DeadlinesConfig) load() (*dates.RuleBook, error) {
	builtIn, err := fs.Sub(configs.Rules, "rules")
	if err != nil {
		return nil, err
	}
	folders := []dates.RuleFolder{{Name: "configs/rules", Files: builtIn}}
	if c.RulesDir != "" {
		folders = append(folders, dates.RuleFolder{Name: c.RulesDir, Files: os.DirFS(c.RulesDir)})
	}
	return dates.LoadRules(folders...)
}

func (w *wiring) wireDates(context.Context) error {
	book, err := w.config.Deadlines.load()
	if err != nil {
		return err
	}
	keeper := &dates.Keeper{Store: store.Dates{}, Rules: book, Money: store.Financials{}, Tasks: w.tasks}
	visits := &inspections.Module{Store: store.Inspections{}, Claims: store.Claims{}, Firms: w.Firms, Watcher: keeper}
	module := &dates.Module{Keeper: keeper, Claims: store.Claims{}, Firms: w.Firms, Inspections: visits, Events: w.events, Runner: w.runner}
	w.deadlines, w.inspections, w.reports.Calendar = keeper, visits, module
	w.ruleBook = book
	w.watchers = append(w.watchers, keeper)
	w.chores = append(w.chores, module.Chores()...)
	w.register(module)
	w.register(visits)
	return nil
}

func (w *wiring) wireFinancials(context.Context) error {
	module := &financials.Module{
		Store: store.Financials{}, Claims: store.Claims{},
		Documents: w.documents, Deadlines: w.deadlines, Approvals: w.approvals, Events: w.events,
	}
	w.financials, w.reports.Money = module, module
	w.watchers = append(w.watchers, module)
	w.register(module)
	return nil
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

func (w *wiring) wireStages(context.Context) error {
	module := &stages.Module{
		Store: store.Stages{}, Claims: w.claims, Documents: w.documents, Inspections: w.inspections, Financials: w.financials, Tasks: w.tasks,
	}
	w.reports.Checklists = module
	w.register(module)
	return nil
}

func (w *wiring) wireReports(context.Context) error {
	w.reports.Store, w.reports.Firms = store.Reports{}, w.Firms
	w.register(&w.reports)
	w.register(w.search)
	return nil
}

func (w *wiring) wireLeads(context.Context) error {
	w.register(&leads.Module{Store: store.Leads{}, Firms: w.Firms, Contacts: w.contacts, Claims: w.claims, Events: w.events, Index: w.search.Index})
	return nil
}

func (w *wiring) wireLetters(context.Context) error {
	typesetter, err := pdf.NewTypesetter()
	if err != nil {
		return err
	}
	w.register(&letters.Module{
		Store: store.Letters{}, Claims: store.Claims{}, Contacts: w.contacts, Carriers: w.carriers, Documents: w.documents,
		Financials: w.financials, Firms: w.Firms, Typesetter: typesetter,
	})
	return nil
}
