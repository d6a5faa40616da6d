package op

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/claimdesk/claimdesk/core"
)

// Any filters and sort are refused by name, or come out as conditions that a store can run, with none skipped.
func FuzzSelection(f *testing.F) {
	model := core.NewModel("things", "Things.", core.TextField("name"), core.LongTextField("name_not"), core.StateField("state"), core.MoneyField("amount"),
		core.PercentField("rate"), core.IntegerField("pages"), core.BooleanField("done"), core.DateField("day"), core.ChoiceField("status", "open", "shut"))
	for _, seed := range [][2]string{
		{`{"name_not_cont":"50%_","state_in":["Florida","x"],"amount_lt":"-$1,200.50"}`, "name,-amount"},
		{`{"created_at_in":["2027-03-14","2027-01-01T10:00"],"done_true":1,"pages_gteq":"3","rate_eq":12.5}`, "day desc"},
		{`"{\"status_not_in\":\"[\\\"open\\\"]\",\"day_blank\":false}"`, " -id "},
		{`{"name":"x","_eq":1,"":null,"id_in":[[]],"name_eq":"\u0000","pages_eq":1e400}`, ",,-"},
		{`[1]`, "name_not"}, {"{\"\xff_eq\":\"\xff\"}", "\xff"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, filters, sort string) {
		args, err := ParseArgs([]byte(`{"filters":` + filters + `}`))
		if err != nil || len(args) != 1 {
			t.Skip("no surface passes on what is not JSON")
		}
		args["sort"] = Quote(sort)
		input := &Field{Type: Object, Fields: []*Field{{Name: "filters", Type: Filters, model: model}, {Name: "sort", Type: Sort, model: model}}}
		check := checker{style: Loose, zone: time.UTC}
		canonical := check.object(input, "", args)
		for _, problem := range check.problems {
			if !utf8.ValidString(problem.Field+problem.Message) || (!strings.HasPrefix(problem.Field, "filters") && problem.Field != "sort") {
				t.Errorf("the refusal is %+q", problem)
			}
		}
		if len(check.problems) > 0 {
			return
		}
		var selection core.Selection
		if err := json.Unmarshal(canonical.JSON(), &selection); err != nil {
			t.Fatal(err)
		}
		if written, _ := ParseArgs(unwrap(args["filters"])); len(written) != len(selection.Filters) || len(selection.Sort) > core.MaxSortKeys {
			t.Errorf("%s and %q came out as %+v", filters, sort, selection)
		}
		for _, c := range selection.Filters {
			unfit := func(s core.Span) bool {
				return !s.First.Set || s.Last.Compare(s.First) < 0 || strings.Contains(s.First.Text, "\x00")
			}
			if _, declared := model.Field(c.Field.Name); !declared || (len(c.Operands) == 0) != (c.Test == core.Missing) || slices.ContainsFunc(c.Operands, unfit) {
				t.Errorf("%s came out as %+v", filters, c)
			}
		}
	})
}
