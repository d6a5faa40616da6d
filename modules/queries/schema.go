package queries

import (
	"context"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

var listModels = op.Spec{
	Name: "list_models", Title: "List models",
	Description: "The kinds of record that you can filter, sort or aggregate, and the lists that take each.",
	Kind:        op.Read, Audience: op.Bots, Route: op.Get("/models"), Weight: op.Free,
}

// summary is a model as one caller can use it.
type summary struct {
	Model       string   `json:"model"`
	Description string   `json:"description"`
	Lists       []string `json:"lists"`
	Aggregate   bool     `json:"aggregate"`
}

func (m *Module) list(ctx context.Context, _ op.None) (core.Page[summary], error) {
	open, err := m.open(ctx)
	return core.Whole(open), err
}

// open leaves out the models that the caller can neither list nor aggregate.
func (m *Module) open(ctx context.Context) (open []summary, err error) {
	offered, err := op.Offered(ctx)
	may := func(name string) bool {
		return slices.ContainsFunc(offered, func(o *op.Operation) bool { return o.Name == name })
	}
	for _, model := range m.models {
		lists := slices.DeleteFunc(slices.Clone(m.lists[model.Name]), func(name string) bool { return !may(name) })
		if totalled := may(aggregate.Name) && may(model.TotalledAs); totalled || len(lists) > 0 {
			open = append(open, summary{Model: model.Name, Description: model.Description, Lists: core.NonNil(lists), Aggregate: totalled})
		}
	}
	return open, err
}

var getModelSchema = op.Spec{
	Name: "get_model_schema", Title: "Get a model's fields",
	Description: "The fields and predicates for a list's filters and sort, and for aggregate.",
	Kind:        op.Read, Audience: op.Tool, Route: op.Get("/models/{model}"), Weight: op.Free,
}

type schemaInput struct {
	Model string `json:"model" is:"required,max=60" doc:"A model, such as claims, or a list tool's name."`
	Full  bool   `json:"full" doc:"Adds predicates and uses by field."`
}

type schema struct {
	summary
	HowTo  string        `json:"how_to"`
	Fields []fieldSchema `json:"fields"`
}

type fieldSchema struct {
	Name        string         `json:"name"`
	Type        core.FieldType `json:"type"`
	Choices     []string       `json:"choices,omitempty"`
	Description string         `json:"description,omitempty"`
	*uses
}

// uses follow from a field's type, so the compact form says them once, in how_to.
type uses struct {
	Optional   bool     `json:"optional"`
	Predicates []string `json:"predicates"`
	Sort       bool     `json:"sort"`
	Group      bool     `json:"group"`
	// Measure lists the values of fn that take the field.
	Measure []Fn `json:"measure"`
}

const (
	filterUsage = `filters: {"FIELD_PREDICATE": value}, all must hold. Any field: eq, not_eq, in, not_in, null, not_null, present, blank. ` +
		"Text, numbers and dates: lt, lteq, gt, gteq. Text: cont, start, end, and not_ before each. Booleans: true, false. " +
		"Text ignores case and accents. A date given for a time is that whole day in the firm's zone. " +
		"sort: up to 3 fields, as a,-b; not long_text. page adds a total."
	aggregateUsage = " aggregate: group_by any field but id, money and long_text; measure a number, or a date with min or max."
)

func (m *Module) describe(ctx context.Context, in schemaInput) (schema, error) {
	open, err := m.open(ctx)
	if err != nil {
		return schema{}, err
	}
	name := strings.ToLower(in.Model)
	i := slices.IndexFunc(open, func(s summary) bool { return s.Model == name || slices.Contains(s.Lists, name) })
	if i < 0 {
		return schema{}, noSuchModel(name, open)
	}
	out := schema{summary: open[i], HowTo: filterUsage, Fields: []fieldSchema{}}
	if out.Aggregate {
		out.HowTo += aggregateUsage
	}
	for _, field := range m.model(out.Model).Fields {
		if core.RequireFields(ctx, field) != nil {
			continue
		}
		described := fieldSchema{Name: field.Name, Type: field.Type, Choices: field.Choices, Description: field.Description}
		if in.Full {
			described.uses = &uses{
				Optional: field.Optional, Predicates: field.Predicates(), Sort: field.Sorts(), Group: out.Aggregate && field.Groups(),
				Measure: slices.DeleteFunc(slices.Clone(fns), func(fn Fn) bool { return !out.Aggregate || !fn.takes(field) }),
			}
		}
		out.Fields = append(out.Fields, described)
	}
	return out, nil
}

func noSuchModel(name string, open []summary) error {
	if len(open) == 0 {
		return core.Errorf(core.NotFound, "No model is open to you.")
	}
	names := make([]string, len(open))
	for i, s := range open {
		names[i] = s.Model
	}
	return core.Errorf(core.NotFound, "No such model is open to you. Did you mean %s? You can use %s.", op.Nearest(name, names), strings.Join(names, ", "))
}
