package queries

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Fn is what is figured for each group.
type Fn string

// Rows with no value for the measure count for none of them.
const (
	Sum     Fn = "sum"
	Average Fn = "avg"
	Least   Fn = "min"
	Most    Fn = "max"
	Count   Fn = "count"
)

var fns = []Fn{Sum, Average, Least, Most, Count}

// Values implements core.Enum.
func (Fn) Values() []string { return core.Names(fns...) }

func (fn Fn) takes(field core.ModelField) bool {
	switch fn {
	case Sum, Average:
		return field.Sums()
	case Least, Most:
		return field.Measures()
	default:
		return true
	}
}

// Bucket is the stretch of days that makes one group. Weeks start on Monday.
type Bucket string

const day Bucket = "day"

// Values implements core.Enum.
func (Bucket) Values() []string { return core.Names(day, "week", "month") }

// MaxGroupBy is how many fields one aggregate can be split by.
const MaxGroupBy = 3

// Question is a checked aggregate.
type Question struct {
	Model   *core.Model
	Filters core.Filters
	GroupBy []core.ModelField
	Bucket  Bucket
	Fn      Fn
	// Measure is the id when rows are only counted.
	Measure core.ModelField
	Limit   int
}

// Dated queries whether the groups run in order of time, rather than largest first.
func (q Question) Dated() bool { return len(q.GroupBy) > 0 && q.GroupBy[0].Dated() }

// Tally is one group's figures.
type Tally struct {
	// Keys has a value for each field of GroupBy: for a date or time, the first day of its bucket.
	Keys []core.Value
	// Rows are all that are in the group, and Measured those that have a value for the measure.
	Rows, Measured int
	// Value is the least or the greatest, or for a sum or an average the sum.
	Value core.Value
}

// question names every bad input at once.
func (in aggregateInput) question(ctx context.Context, model *core.Model) (Question, error) {
	q := Question{Model: model, Fn: cmp.Or(in.Fn, Sum), Measure: core.IDField("id"), Limit: in.Limit}
	var problems core.Problems
	find := func(input, name, use string, fit func(core.ModelField) bool) core.ModelField {
		field, known := model.Field(name)
		switch fitting := model.Names(fit); {
		case len(fitting) == 0:
			problems.Addf(input, "cannot be used so: no field of %s can be %s", model.Name, use)
		case !known:
			problems.Addf(input, "names %q, which is no field of %s. Did you mean %s?", name, model.Name, op.Nearest(name, fitting))
		case !fit(field):
			problems.Addf(input, "names %s, which cannot be %s: use one of %s", name, use, strings.Join(fitting, ", "))
		}
		return field
	}

	switch {
	case in.Measure != "":
		q.Measure = find("measure", in.Measure, "measured with "+string(q.Fn), q.Fn.takes)
	case in.Fn == "" || in.Fn == Count:
		q.Fn = Count
	default:
		problems.Addf("measure", "is required with %s", in.Fn)
	}

	names := strings.FieldsFunc(in.GroupBy, func(r rune) bool { return r == ',' || r == ' ' })
	if len(names) > MaxGroupBy || len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names) {
		problems.Addf("group_by", "can name at most %d fields, each once", MaxGroupBy)
		names = nil
	}
	for _, name := range names {
		q.GroupBy = append(q.GroupBy, find("group_by", name, "grouped by", core.ModelField.Groups))
	}
	if slices.ContainsFunc(q.GroupBy, core.ModelField.Dated) {
		q.Bucket = cmp.Or(in.Bucket, day)
	} else if in.Bucket != "" && len(problems) == 0 {
		problems.Addf("bucket", "needs a date or a time in group_by: one of %s", strings.Join(model.Names(core.ModelField.Dated), ", "))
	}

	var badFilters error
	q.Filters, badFilters = in.Filters.For(ctx, model)
	return q, core.Gather(problems.Err(), badFilters,
		core.Selection{Filters: q.Filters}.Allowed(ctx), core.RequireFields(ctx, q.GroupBy...), core.RequireFields(ctx, q.Measure))
}
