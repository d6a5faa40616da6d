package op

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"uuid"

	"github.com/claimdesk/claimdesk/core"
)

// FiltersField is the input that holds a list's filters.
const FiltersField = "filters"

const (
	maxFilters  = 20
	maxOperands = 100
	maxOperand  = 500 // characters
)

// predicate is the ending of a filter's name.
type predicate struct {
	test core.Test
	not  bool
}

var predicates = map[string]predicate{
	"eq": {core.OneOf, false}, "not_eq": {core.OneOf, true}, "in": {core.OneOf, false}, "not_in": {core.OneOf, true},
	"lt": {core.Below, false}, "lteq": {core.AtMost, false}, "gt": {core.Above, false}, "gteq": {core.AtLeast, false},
	"cont": {core.Contains, false}, "not_cont": {core.Contains, true},
	"start": {core.Starts, false}, "not_start": {core.Starts, true}, "end": {core.Ends, false}, "not_end": {core.Ends, true},
	"null": {core.Missing, false}, "not_null": {core.Missing, true}, "blank": {core.Missing, false}, "present": {core.Missing, true},
	"true": {core.OneOf, false}, "false": {core.OneOf, false},
}

// OpenFilters is the filters input of an operation that learns its model from another input.
type OpenFilters Args

// For checks the filters against a model.
func (f OpenFilters) For(ctx context.Context, model *core.Model) (core.Filters, error) {
	check := checker{style: Loose, zone: core.Zone(ctx), now: core.Now(ctx)}
	filters := check.conditions(model, FiltersField, Args(f))
	return filters, check.problems.Err()
}

// bindModel gives an input's filters and sort their model. A list that declares none has what every record has.
func (o *Operation) bindModel() error {
	for _, field := range o.Input.Fields {
		if (field.Type == Filters || field.Type == Sort) && !field.open {
			if o.Model == nil {
				o.Model = core.NewModel(strings.TrimPrefix(o.Name, "list_"), o.Description)
			}
			field.model = o.Model
		}
	}
	if filters := o.Input.Field(FiltersField); o.Model != nil && (filters == nil || filters.model == nil) {
		return errors.New("it has a model but takes no filters")
	}
	return nil
}

func (c *checker) filters(f *Field, path string, raw json.RawMessage) json.RawMessage {
	var written Args
	if raw[0] != '{' || json.Unmarshal(raw, &written) != nil {
		return c.refuse(path, `must be an object, such as {"created_at_gteq": "2026-01-01"}`)
	}
	if f.open {
		return raw
	}
	canonical, _ := json.Marshal(c.conditions(f.model, path, written)) //nolint:errchkjson // strings and numbers always encode
	return canonical
}

func (c *checker) conditions(model *core.Model, path string, written Args) core.Filters {
	if len(written) > maxFilters {
		c.refuse(path, "can hold at most %d filters, not %d", maxFilters, len(written))
		return nil
	}
	var filters core.Filters
	for _, name := range slices.Sorted(maps.Keys(written)) {
		condition, err := c.condition(model, name, written[name])
		if err != nil {
			c.refuse(path+"."+shown(name), "%v", err)
			continue
		}
		filters = append(filters, condition)
	}
	return filters
}

// shown makes a caller's text fit to quote in a refusal.
func shown(name string) string { return strings.ToValidUTF8(fmt.Sprintf("%.60s", name), "?") }

func (c *checker) condition(model *core.Model, name string, raw json.RawMessage) (core.Condition, error) {
	field, ending, err := splitFilter(model, name)
	if err != nil {
		return core.Condition{}, err
	}
	condition := core.Condition{Field: field, Test: predicates[ending].test, Not: predicates[ending].not}
	if blank(raw) { // to skip it would be a wrong answer
		return condition, fmt.Errorf("needs a value: leave it out, or find rows that have none with %s_null", field.Name)
	}
	items := []json.RawMessage{raw}
	switch {
	case condition.Test == core.Missing, ending == "true", ending == "false":
		yes, err := yesOrNo(raw)
		if condition.Not = condition.Not == yes; condition.Test == core.OneOf {
			value := core.BooleanValue(ending == "true")
			condition.Operands = []core.Span{{First: value, Last: value}}
		}
		return condition, err
	case ending == "in", ending == "not_in":
		if list := operandList(field, raw); list[0] == '[' {
			items = nil
			if json.Unmarshal(list, &items) != nil || len(items) == 0 || len(items) > maxOperands || slices.ContainsFunc(items, blank) {
				return condition, fmt.Errorf("must be a list of 1 to %d values, none of them empty", maxOperands)
			}
		}
	case raw[0] == '[':
		return condition, fmt.Errorf("takes one value: for any of several, use %s_in", field.Name)
	}
	field.State = field.State && condition.Test == core.OneOf
	for _, item := range items {
		operand, err := c.operand(field, item)
		if err != nil {
			return condition, err
		}
		condition.Operands = append(condition.Operands, operand)
	}
	return condition, nil
}

// operandList also takes values with commas between, for a type that cannot hold a comma.
func operandList(field core.ModelField, raw json.RawMessage) json.RawMessage {
	list := unwrap(raw)
	if list[0] == '"' && (field.Type == core.ChoiceType || field.Type == core.IDType || field.Type == core.DateType) {
		list, _ = json.Marshal(strings.Split(bare(raw), ",")) //nolint:errchkjson // strings always encode
	}
	return list
}

// splitFilter parts a name such as carrier_name_not_cont into its field and predicate.
func splitFilter(model *core.Model, name string) (field core.ModelField, ending string, err error) {
	for known := range predicates {
		if strings.HasSuffix(name, "_"+known) && len(known) > len(ending) {
			ending = known
		}
	}
	stem := strings.TrimSuffix(name, "_"+ending)
	if field, known := model.Field(stem); known && ending != "" {
		if !slices.Contains(field.Predicates(), ending) {
			err = fmt.Errorf("is not a filter for a field of type %s: %s takes %s", field.Type, stem, strings.Join(field.Predicates(), ", "))
		}
		return field, ending, err
	}
	if _, known := model.Field(name); known {
		return field, "", fmt.Errorf("needs a predicate. Did you mean %s_eq?", name)
	}
	if ending == "" {
		for _, other := range model.Fields {
			if strings.HasPrefix(name, other.Name+"_") && len(other.Name) > len(field.Name) {
				field = other
			}
		}
		if field.Name != "" {
			nearest := nearestPredicate(name[len(field.Name)+1:], field.Predicates())
			return field, "", fmt.Errorf("has no known predicate. Did you mean %s_%s?", field.Name, nearest)
		}
		ending = "eq"
	}
	nearest := Nearest(stem, model.Names(func(core.ModelField) bool { return true }))
	return field, "", fmt.Errorf("names no field of %s. Did you mean %s_%s?", model.Name, nearest, ending)
}

// otherSpellings are predicates of other query languages, for which the fewest edits would suggest the wrong one.
var otherSpellings = map[string]string{
	"gte": "gteq", "ge": "gteq", "lte": "lteq", "le": "lteq", "ne": "not_eq", "neq": "not_eq", "nin": "not_in",
	"like": "cont", "contains": "cont", "matches": "cont", "after": "gt", "before": "lt", "equals": "eq",
}

func nearestPredicate(written string, known []string) string {
	if meant := otherSpellings[written]; slices.Contains(known, meant) {
		return meant
	}
	return Nearest(written, known)
}

// bare is a value without its quotes, since a query string has only text.
func bare(raw json.RawMessage) string {
	if s, err := unquote(raw); err == nil {
		return strings.TrimSpace(s)
	}
	return string(raw)
}

func yesOrNo(raw json.RawMessage) (bool, error) {
	yes, err := strconv.ParseBool(bare(raw))
	if err != nil {
		return false, errors.New("must be true or false")
	}
	return yes, nil
}

// operand reads one value by the same rules as other input of its type.
func (c *checker) operand(field core.ModelField, raw json.RawMessage) (span core.Span, err error) {
	var value core.Value
	switch field.Type {
	case core.BooleanType:
		var yes bool
		yes, err = yesOrNo(raw)
		value = core.BooleanValue(yes)
	case core.MoneyType: // unlike an amount that is paid, one that is compared with may be negative
		var money core.Money
		money, err = core.ParseMoney(bare(raw))
		value = core.NumberValue(money)
	case core.PercentType:
		var percent core.Percent
		percent, err = core.ParsePercent(bare(raw))
		value = core.NumberValue(percent)
	case core.IntegerType:
		if raw, err = c.scalar(&Field{Type: Integer, Max: math.MaxInt32}, unwrap(raw)); err == nil {
			value.Set, err = true, json.Unmarshal(raw, &value.Number)
		}
	case core.DateType, core.TimeType:
		return c.datedOperand(field, bare(raw))
	case core.IDType:
		var id uuid.UUID
		if id, err = uuid.Parse(bare(raw)); err != nil {
			err = errors.New("must be an id, as replies have them")
		}
		value = core.TextValue(id.String())
	case core.ChoiceType:
		if raw, err = c.scalar(&Field{Type: Choice, Choices: field.Choices}, raw); err == nil {
			value = core.TextValue(bare(raw))
		}
	case core.TextType, core.LongTextType:
		if raw, err = c.scalar(&Field{Type: Text, Max: maxOperand, Multiline: true, Region: field.State}, raw); err == nil {
			value = core.TextValue(core.Fold(bare(raw)))
		}
	}
	return core.Span{First: value, Last: value}, err
}

func (c *checker) datedOperand(field core.ModelField, written string) (core.Span, error) {
	stamp, err := core.ParseStamp(written, c.zone)
	if err != nil {
		return core.Span{}, err
	}
	day := stamp.Moment().Date(c.zone)
	switch {
	case field.Type == core.DateType:
		return core.Span{First: core.DateValue(day), Last: core.DateValue(day)}, nil
	case stamp.DateOnly:
		return core.Span{First: core.TimeValue(day.Start(c.zone)), Last: core.NumberValue(day.AddDays(1).Start(c.zone).UnixMicro() - 1)}, nil
	}
	return core.Span{First: core.TimeValue(stamp.Time), Last: core.TimeValue(stamp.Time)}, nil
}
