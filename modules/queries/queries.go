// Package queries answers questions across records: what can be asked of each
// model, and totals by group.
package queries

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Store figures aggregates over the rows in reach.
type Store interface {
	// Tally returns up to Limit groups, and how many there are in all. With no GroupBy there is exactly one.
	Tally(ctx context.Context, question Question) (groups []Tally, all int, err error)
}

// Module holds the operations on models.
type Module struct {
	store  Store
	models []*core.Model
	// lists names, by model, the operations that take its filters.
	lists map[string][]string
}

// New gathers the models of the operations, and any that no list has.
func New(store Store, operations []*op.Operation, unlisted ...*core.Model) (*Module, error) {
	m := &Module{store: store, models: unlisted, lists: map[string][]string{}}
	for _, operation := range operations {
		model := operation.Model
		if model == nil {
			continue
		}
		if known := m.model(model.Name); known == nil {
			m.models = append(m.models, model)
		} else if !reflect.DeepEqual(known, model) {
			return nil, fmt.Errorf("operation %q has a second model called %s", operation.Name, model.Name)
		}
		m.lists[model.Name] = append(m.lists[model.Name], operation.Name)
	}
	slices.SortFunc(m.models, func(a, b *core.Model) int { return strings.Compare(a.Name, b.Name) })
	return m, nil
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	totals := op.New(aggregate, m.aggregate)
	// The choices are known only now that the other modules have declared theirs.
	choice := totals.Input.Field("model")
	choice.Type = op.Choice
	for _, model := range m.models {
		if model.TotalledAs != "" {
			choice.Choices = append(choice.Choices, model.Name)
			totals.Sources = append(totals.Sources, model.TotalledAs)
		}
	}
	return []*op.Operation{totals, op.New(getModelSchema, m.describe), op.New(listModels, m.list)}
}

func (m *Module) model(name string) *core.Model {
	if i := slices.IndexFunc(m.models, func(model *core.Model) bool { return model.Name == name }); i >= 0 {
		return m.models[i]
	}
	return nil
}
