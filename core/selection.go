package core

import (
	"context"
	"slices"
	"strings"
)

// Selection is embedded in the input of a list whose Spec has a Model. The
// input check turns what the caller wrote into conditions and keys.
type Selection struct {
	Filters Filters `json:"filters,omitempty" doc:"field_predicate: value; see get_model_schema."`
	Sort    Sort    `json:"sort,omitempty" doc:"field or -field."`
}

// Allowed refuses a selection that names a field in an area closed to the caller.
func (s Selection) Allowed(ctx context.Context) error {
	var fields []ModelField
	for _, condition := range s.Filters {
		fields = append(fields, condition.Field)
	}
	for _, key := range s.Sort {
		fields = append(fields, key.Field)
	}
	return RequireFields(ctx, fields...)
}

// RequireFields refuses the first field that is in an area closed to the caller.
func RequireFields(ctx context.Context, fields ...ModelField) error {
	for _, field := range fields {
		if field.Area != "" && !Can(ctx, field.Area, Read) {
			return AreaClosed(ActorOf(ctx), field.Area, Read)
		}
	}
	return nil
}

// Filters are conditions that a row must all meet.
type Filters []Condition

// Test is what a condition asks of a value. Every predicate is one of these or its opposite.
type Test string

// Only Missing is true of a field with no value.
const (
	OneOf    Test = "in"
	Below    Test = "lt"
	AtMost   Test = "lteq"
	Above    Test = "gt"
	AtLeast  Test = "gteq"
	Contains Test = "cont"
	Starts   Test = "start"
	Ends     Test = "end"
	Missing  Test = "null"
)

// Span is the values that one operand stands for. They differ only where a
// date is given for a time, and so means the whole of that day. Text is folded.
type Span struct{ First, Last Value }

// Condition is one checked filter.
type Condition struct {
	Field ModelField
	Test  Test
	// Not keeps exactly the rows that the test would drop, those with no value among them.
	Not      bool
	Operands []Span
}

func (c Condition) holds(v Value) bool {
	if !v.Set || c.Test == Missing {
		return (!v.Set && c.Test == Missing) != c.Not
	}
	return slices.ContainsFunc(c.Operands, func(s Span) bool {
		switch c.Test {
		case Below:
			return v.Compare(s.First) < 0
		case AtMost:
			return v.Compare(s.Last) <= 0
		case Above:
			return v.Compare(s.Last) > 0
		case AtLeast:
			return v.Compare(s.First) >= 0
		case Contains:
			return strings.Contains(v.Text, s.First.Text)
		case Starts:
			return strings.HasPrefix(v.Text, s.First.Text)
		case Ends:
			return strings.HasSuffix(v.Text, s.First.Text)
		default:
			return v.Compare(s.First) >= 0 && v.Compare(s.Last) <= 0
		}
	}) != c.Not
}

// A cursor carries a value for each key, so both their number and their length are bounded.
const (
	MaxSortKeys = 3
	// SortedLetters is how much of a text decides its place.
	SortedLetters = 200
)

// Sort is an order. Rows with no value come last, whichever way a key runs.
type Sort []SortKey

// SortKey is one field of an order.
type SortKey struct {
	Field      ModelField
	Descending bool
}

// Ascending is the field as a key, lowest first.
func (f ModelField) Ascending() SortKey { return SortKey{Field: f} }

// Descending is the field as a key, highest first.
func (f ModelField) Descending() SortKey { return SortKey{Field: f, Descending: true} }

// Place is where a row stands in a Sort: its value for each key.
type Place []Value

// Compare orders two places.
func (s Sort) Compare(a, b Place) int {
	for i, key := range s {
		order := a[i].Compare(b[i])
		if a[i].Set != b[i].Set {
			order = BooleanValue(b[i].Set).Compare(BooleanValue(a[i].Set))
		} else if key.Descending {
			order = -order
		}
		if order != 0 {
			return order
		}
	}
	return 0
}
