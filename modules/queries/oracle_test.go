package queries_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/core"
)

// This file is the plain answer: it works on the JSON of replies, and shares nothing with the product but core.Fold.

var newYork, _ = time.LoadLocation("America/New_York")

// column is a field, and where a record's JSON has it.
type column struct {
	name, path string
	kind       core.FieldType
}

func (c column) text() bool   { return c.kind == core.TextType || c.kind == core.LongTextType }
func (c column) dated() bool  { return c.kind == core.DateType || c.kind == core.TimeType }
func (c column) number() bool { return c.kind == core.MoneyType || c.kind == core.PercentType }

func (c column) of(record gjson.Result) gjson.Result { return record.Get(cmp.Or(c.path, c.name)) }

func none(v gjson.Result) bool {
	return v.Type == gjson.Null || (v.Type == gjson.String && v.Str == "")
}

func localDay(v gjson.Result) string {
	if len(v.Str) == len(time.DateOnly) {
		return v.Str
	}
	return v.Time().In(newYork).Format(time.DateOnly)
}

func (c column) compare(a, b gjson.Result) int {
	switch {
	case c.text():
		return strings.Compare(core.Fold(a.Str), core.Fold(b.Str))
	case c.number():
		return cmp.Compare(a.Num, b.Num)
	case c.kind == core.DateType, c.kind == core.TimeType && len(b.Str) == len(time.DateOnly):
		return strings.Compare(localDay(a), localDay(b))
	case c.kind == core.TimeType:
		return a.Time().Compare(b.Time())
	}
	return strings.Compare(a.String(), b.String())
}

type test struct {
	column
	predicate string
	operand   gjson.Result
}

func (t test) passes(record gjson.Result) bool {
	predicate, negated := strings.CutPrefix(t.predicate, "not_")
	v := t.of(record)
	switch predicate {
	case "null", "blank":
		return (none(v) != negated) == t.operand.Bool()
	case "present":
		return none(v) != t.operand.Bool()
	case "true", "false":
		return (v.Raw == predicate) == t.operand.Bool()
	}
	if none(v) {
		return negated
	}
	text, part, order := core.Fold(v.Str), core.Fold(t.operand.Str), t.compare(v, t.operand)
	return negated != map[string]bool{
		"eq": order == 0, "lt": order < 0, "lteq": order <= 0, "gt": order > 0, "gteq": order >= 0,
		"in":   slices.ContainsFunc(t.operand.Array(), func(item gjson.Result) bool { return t.compare(v, item) == 0 }),
		"cont": strings.Contains(text, part), "start": strings.HasPrefix(text, part), "end": strings.HasSuffix(text, part),
	}[predicate]
}

func passing(records []gjson.Result, tests []test) []gjson.Result {
	return slices.DeleteFunc(slices.Clone(records), func(record gjson.Result) bool {
		return slices.ContainsFunc(tests, func(t test) bool { return !t.passes(record) })
	})
}

func asFilters(tests []test) args {
	filters := args{}
	for _, t := range tests {
		filters[t.name+"_"+t.predicate] = json.RawMessage(t.operand.Raw)
	}
	return filters
}

type key struct {
	column
	sign int
}

// noneLast orders two values of which either may be none.
func (c column) noneLast(a, b gjson.Result, sign int) int {
	if none(a) || none(b) {
		return strings.Compare(fmt.Sprint(none(a)), fmt.Sprint(none(b)))
	}
	return sign * c.compare(a, b)
}

func sortBy(records []gjson.Result, keys []key) {
	slices.SortFunc(records, func(a, b gjson.Result) int {
		for _, k := range keys {
			if order := k.noneLast(k.of(a), k.of(b), k.sign); order != 0 {
				return order
			}
		}
		return keys[len(keys)-1].sign * strings.Compare(a.Get("id").Str, b.Get("id").Str)
	})
}

// groupOf names the group that a value falls in.
func (c column) groupOf(v gjson.Result, bucket string) string {
	switch {
	case none(v):
		return "none"
	case c.text():
		return core.Fold(v.Str)
	case !c.dated():
		return v.String()
	}
	day, _ := time.Parse(time.DateOnly, localDay(v))
	for (bucket == "week" && day.Weekday() != time.Monday) || (bucket == "month" && day.Day() != 1) {
		day = day.AddDate(0, 0, -1)
	}
	return day.Format(time.DateOnly)
}

// figure is an aggregate's value and count, as text.
func figure(records []gjson.Result, fn string, measure column) string {
	var values []gjson.Result
	var sum int64
	scale := map[core.FieldType]float64{core.MoneyType: 100, core.PercentType: 1000}[measure.kind]
	for _, record := range records {
		if v := measure.of(record); !none(v) {
			values, sum = append(values, v), sum+int64(v.Num*scale+0.5)
		}
	}
	var value any
	switch n := int64(len(values)); {
	case fn == "count":
		value = float64(n)
	case fn == "sum":
		value = float64(sum) / scale
	case n == 0:
	case fn == "avg":
		value = float64((2*sum+n)/(2*n)) / scale
	case fn == "min":
		value = slices.MinFunc(values, measure.compare).Value()
	case fn == "max":
		value = slices.MaxFunc(values, measure.compare).Value()
	}
	return fmt.Sprint(value, " of ", len(records))
}
