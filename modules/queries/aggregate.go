package queries

import (
	"context"
	"encoding/json"
	"fmt"
	"math/big"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

var aggregate = op.Spec{
	Name: "aggregate", Title: "Count and total",
	Description: "Counts or totals by group. Fees earned by carrier: model fees, measure amount, group_by carrier_name, filters on date.",
	Kind:        op.Read, Audience: op.Tool, Route: op.Get("/aggregate/{model}"), Snapshot: true, Weight: 3,
}

type aggregateInput struct {
	Model   string         `json:"model" is:"required"`
	GroupBy string         `json:"group_by" doc:"Up to 3 fields, as a,b."`
	Bucket  Bucket         `json:"bucket" doc:"For dates in group_by."`
	Measure string         `json:"measure" doc:"A field. Without one, counts."`
	Fn      Fn             `json:"fn" doc:"Default sum."`
	Filters op.OpenFilters `json:"filters" doc:"field_predicate: value; see get_model_schema."`
	Limit   int            `json:"limit" is:"min=1,max=500,default=50"`
}

type answer struct {
	Model   string `json:"model"`
	Fn      Fn     `json:"fn"`
	Measure string `json:"measure,omitempty"`
	Bucket  Bucket `json:"bucket,omitempty"`
	// Overall is of all the rows that pass the filters, in groups that were cut too.
	Overall figure  `json:"overall"`
	Groups  []group `json:"groups"`
	// Truncated says what the limit cut, and is absent when every group is shown.
	Truncated string `json:"truncated,omitempty"`
}

type figure struct {
	Value json.RawMessage `json:"value"`
	Count int             `json:"count"`
}

type group struct {
	Key map[string]json.RawMessage `json:"key"`
	figure
}

func (m *Module) aggregate(ctx context.Context, in aggregateInput) (answer, error) {
	model := m.model(in.Model)
	ctx, err := op.As(ctx, model.TotalledAs)
	if err != nil {
		return answer{}, err
	}
	q, err := in.question(ctx, model)
	if err != nil {
		return answer{}, err
	}
	whole := q
	whole.GroupBy = nil
	overall, _, err := m.store.Tally(ctx, whole)
	if err != nil {
		return answer{}, err
	}
	out := answer{Model: model.Name, Fn: q.Fn, Measure: in.Measure, Bucket: q.Bucket, Overall: q.figure(overall[0]), Groups: []group{}}
	if len(q.GroupBy) == 0 {
		return out, nil
	}

	tallies, all, err := m.store.Tally(ctx, q)
	left := out.Overall.Count
	for _, tally := range tallies {
		key := map[string]json.RawMessage{}
		for i, field := range q.GroupBy {
			if field.Dated() {
				field.Type = core.DateType
			}
			key[field.Name] = field.JSON(tally.Keys[i])
		}
		out.Groups, left = append(out.Groups, group{key, q.figure(tally)}), left-tally.Rows
	}
	if all > len(tallies) {
		which := "with the lowest values"
		if q.Dated() {
			which = "that come last"
		}
		out.Truncated = fmt.Sprintf("Not shown: %d of %d groups, those %s, holding %d of %d records. overall includes them. Raise limit or add filters.",
			all-len(tallies), all, which, left, out.Overall.Count)
	}
	return out, err
}

func (q Question) figure(t Tally) figure {
	field, value := q.Measure, t.Value
	switch {
	case q.Fn == Count:
		field.Type, value = core.IntegerType, core.NumberValue(t.Measured)
	case q.Fn == Sum:
		value.Set = true // of nothing, it is zero
	case q.Fn == Average && t.Measured > 0:
		if field.Type == core.IntegerType { // to two decimals, as cents are written
			field.Type, value.Number = core.MoneyType, value.Number*100
		}
		// FloatString rounds a half away from zero, and no float is involved.
		rounded, _ := new(big.Int).SetString(big.NewRat(value.Number, int64(t.Measured)).FloatString(0), 10)
		value.Number = rounded.Int64()
	}
	return figure{Value: field.JSON(value), Count: t.Rows}
}
