package app

import (
	"context"
	"io/fs"
	"os"

	"github.com/spf13/pflag"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/configs"
	"github.com/claimdesk/claimdesk/modules/dates"
	"github.com/claimdesk/claimdesk/modules/inspections"
)

// DeadlinesConfig says where the operator's own rule packs are.
type DeadlinesConfig struct {
	RulesDir string
}

func (c *DeadlinesConfig) flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.RulesDir, "rules", "", "folder of deadline rule packs (YAML) that add to or replace the built-in ones")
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
	keeper := &dates.Keeper{Store: store.Dates{}, Rules: book, Money: store.Financials{}}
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
