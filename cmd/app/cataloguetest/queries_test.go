package cataloguetest

import (
	"maps"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// probe is a filter that uses a field's value and drops no row.
func probe(field core.ModelField) args {
	return args{field.Name + "_not_eq": map[core.FieldType]any{
		core.IDType: core.NewID(), core.TextType: "né%", core.LongTextType: "né%", core.IntegerType: 987654, core.MoneyType: "0.01",
		core.PercentType: 99.9, core.DateType: "1999-01-01", core.TimeType: "1999-01-01",
	}[field.Type]}
}

func TestEveryDeclaredFieldCanBeQueried(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		for _, name := range []string{"create_task", "add_claim_note", "convert_lead", "add_key_date", "schedule_inspection", "record_cost", "request_payment_record"} {
			for range 2 {
				s.Owner.Do(name, samples.For(name)(s.scene(t)))
			}
		}
		s.each(t, func(o *op.Operation) bool { return o.Model != nil }, func(t *testing.T, o *op.Operation) {
			sample, caller := s.sample(t, o), s.Owner.In(t)
			call := func(more args) (rest string, total int64) {
				input := maps.Clone(sample)
				maps.Copy(input, more)
				if o.Input.Field("page") == nil {
					delete(input, "page")
					delete(input, "limit")
				}
				reply := caller.Do(o.Name, input)
				return reply.Str("next_cursor"), reply.Get("total").Int()
			}
			_, all := call(args{"page": 1})
			for _, field := range o.Model.Fields {
				query := args{"filters": probe(field), "limit": 1}
				if field.Sorts() {
					query["sort"] = "-" + field.Name
				}
				switch { // nothing has a value beyond those declared, and only an optional field has none
				case field.Type == core.BooleanType && field.Optional, field.Type == core.ChoiceType && field.Optional:
					query["filters"] = nil
				case field.Type == core.BooleanType:
					query["filters"] = args{field.Name + "_in": []bool{true, false}}
				case field.Type == core.ChoiceType:
					query["filters"] = args{field.Name + "_in": field.Choices}
				}
				query["page"] = 1
				cursor, total := call(query)
				if total != all {
					t.Errorf("%v kept %d rows of %d", query, total, all)
				}
				if delete(query, "page"); cursor != "" {
					query["cursor"] = cursor
					call(query)
				}
			}
		})

		for _, model := range s.Owner.Do("list_models", nil).Get("data.#(aggregate==true)#.model").Array() {
			all := s.Owner.Do("aggregate", args{"model": model.Str}).Str("overall.count")
			for _, field := range s.Owner.Do("get_model_schema", args{"model": model.Str, "full": true}).Get("fields").Array() {
				name := field.Get("name").Str
				asked := args{"model": model.Str, "measure": name, "fn": field.Get("measure.0").Str}
				if field.Get("group").Bool() {
					asked["group_by"] = name
				}
				if !field.Get("optional").Bool() {
					asked["filters"] = args{name + "_present": true}
				}
				s.Owner.Do("aggregate", asked).Want("overall.count", all)
			}
		}
	})
}
