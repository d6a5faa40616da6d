package queries_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

func TestMain(m *testing.M) {
	// Defaults that keep the property tests quick and repeatable. The command line overrides them.
	for name, value := range map[string]string{"rapid.seed": "7", "rapid.checks": "100", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	apptest.Main(m)
}

var (
	words = []string{
		"", "", "Muñoz", "munoz", "MUNOZ Jr", "Ångström", "angel", "Zoë", "zebra", "100%", "100 x", "a_b", "aXb", `back\slash`,
		"O’Neal", "o'neal", "Øre", "Straße", "Жук", "жук", "李", "Smith, Jones", "?", "@x",
	}
	// These lie about midnight in New York, the ends of weeks and months, and both changes of the clocks.
	times = []string{
		"", "2026-11-01T03:59:59Z", "2026-11-01T04:00:01Z", "2026-11-02T04:30:00Z", "2026-11-02T05:00:00Z", "2026-11-02T05:00:00.5Z",
		"2027-01-01T04:59:59Z", "2027-01-01T05:00:00Z", "2027-03-14", "2027-03-15T04:00:00Z", "2027-03-15T03:59:59.999999Z",
	}
	days = []string{"", "2026-10-31", "2026-11-01", "2026-11-02", "2026-12-31", "2027-01-01", "2027-01-03"}
)

// list is an operation, and all its records in its own order.
type list struct {
	operation, model string
	input            args
	columns          []column
	records          []gjson.Result
}

func columns(kind core.FieldType, namesAndPaths ...string) (all []column) {
	for _, each := range namesAndPaths {
		name, path, _ := strings.Cut(each, "=")
		all = append(all, column{name, path, kind})
	}
	return all
}

// fill gives a firm records that tie, differ only by case or accent, and lack values.
func fill(f *apptest.Firm) []list {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	members := []string{"", f.NewMember(args{"name": "Émile"}).ID, f.NewMember(args{"name": "dana"}).ID}
	var claim string
	for range 14 {
		claim = f.NewClaim(args{
			"policyholder_last_name": pick(words...), "loss_type": pick(words...), "loss_city": pick(words...), "loss_state": pick("", "GA"),
			"date_of_loss": pick(days...), "pa_fee_percent": pick("", "10", "12.5", "7.125"), "policy_type": pick("", "commercial", "nfip"),
			"contract_emergency": []any{nil, true, false}[random.IntN(3)], "contract_signed_at": pick(slices.Concat(times[:8], days)...),
			"assigned_to_user_id": pick(members...),
		})
		f.Owner.Do("create_task", args{
			"claim": claim, "title": pick(words[2:]...), "description": pick(words...), "due_at": pick(times...), "assignee_user_id": pick(members...),
		})
		f.Owner.Do("add_key_date", args{"claim": claim, "title": pick(words[2:]...), "kind": "custom", "scheduled_at": pick(times[1:]...)})
		f.Owner.Do("add_deadline", args{"claim": claim, "title": pick(words[2:]...), "due_at": pick(times[1:]...)})
		f.Owner.Do("save_carrier_contact", args{"carrier_name": "Mutual " + core.NewID()[24:], "claims_fax": pick(words[2:]...), "notes": pick(words...)})
		amount := core.Money(1 + random.IntN(5)*33333)
		f.Owner.Do("record_payment", args{
			"claim": claim, "total_amount": amount, "check_date": pick(days...), "label": pick(words...),
			"allocations": []args{{"payee_type": "client", "amount": amount}},
		})
	}
	lists := []list{
		// The query and the statuses keep every claim, but change how it is found.
		{operation: "search_claims", model: "claims", input: args{"query": "2027", "status": []string{"intake", "closed"}}, columns: slices.Concat(
			columns(core.TextType, "policyholder_name=policyholder.last_name", "loss_type=loss.type", "loss_city=property.city", "assignee_name=assignee.name"),
			columns(core.DateType, "date_of_loss=loss.date"), columns(core.PercentType, "pa_fee_percent=contract.pa_fee_percent"),
			columns(core.ChoiceType, "policy_type=policy.type"), columns(core.BooleanType, "contract_emergency=contract.emergency"),
			columns(core.IDType, "assigned_to_user_id=assignee.id"), columns(core.DateType, "contract_signed_at=contract.signed_at"))},
		{operation: "list_tasks", model: "tasks", input: args{"status": []string{"open", "completed"}}, columns: slices.Concat(columns(core.TextType, "title", "assignee_name"),
			columns(core.LongTextType, "description"), columns(core.TimeType, "due_at", "created_at"), columns(core.ChoiceType, "status"))},
		{operation: "list_undeposited_checks", model: "checks", columns: slices.Concat(columns(core.TextType, "label", "policyholder_name"),
			columns(core.MoneyType, "total_amount"), columns(core.DateType, "check_date"))},
		{operation: "list_calendar", model: "dates", input: args{"from": "2026-01-01", "to": "2040-01-01"}, columns: slices.Concat(
			columns(core.TextType, "title", "assignee_name"), columns(core.TimeType, "due_at"), columns(core.DateType, "due_date"),
			columns(core.ChoiceType, "status", "type", "owed_by"))},
		{operation: "list_firm_carriers", columns: slices.Concat(columns(core.TextType, "claims_fax", "naic_code"),
			columns(core.LongTextType, "notes"), columns(core.BooleanType, "florida"))},
	}
	for i, l := range lists {
		lists[i].records = f.Owner.Do(l.operation, with(l.input, args{"limit": 100})).Want("next_cursor", "null").Get("data").Array()
	}
	for i, row := range lists[0].records {
		lists[0].records[i] = gjson.Parse(f.Owner.Do("get_claim", args{"claim": row.Get("id").Str}).Body)
	}
	return lists
}

func with(base, more args) args {
	all := args{}
	maps.Copy(all, base)
	maps.Copy(all, more)
	return all
}

func toJSON(v any) gjson.Result {
	text, _ := json.Marshal(v) //nolint:errchkjson // the tests' own values
	return gjson.ParseBytes(text)
}

func (l list) drawTests(t *rapid.T) (tests []test) {
	for _, c := range rapid.SliceOfNDistinct(rapid.SampledFrom(l.columns), 0, 2, func(c column) string { return c.name }).Draw(t, "filtered") {
		var values []any
		for _, record := range l.records {
			if v := c.of(record); !none(v) {
				values = append(values, v.Value())
			}
		}
		for _, more := range map[bool][]string{c.text(): {"%", "_", `\`, "UÑ", "ss", "Ж", "e", "'"}, c.dated(): days[1:]}[true] {
			values = append(values, more)
		}
		predicate := rapid.SampledFrom(core.ModelField{Type: c.kind}.Predicates()).Draw(t, "predicate")
		var operand any
		switch {
		case slices.Contains([]string{"null", "not_null", "present", "blank", "true", "false"}, predicate):
			operand = rapid.Bool().Draw(t, "flag")
		case len(values) == 0:
			continue
		case strings.HasSuffix(predicate, "in"):
			operand = rapid.SliceOfN(rapid.SampledFrom(values), 1, 3).Draw(t, "operands")
		default:
			operand = rapid.SampledFrom(values).Draw(t, "operand")
		}
		tests = append(tests, test{c, predicate, toJSON(operand)})
	}
	return tests
}

func (l list) drawColumns(t *rapid.T, most int, drop ...core.FieldType) []column {
	fit := slices.DeleteFunc(slices.Clone(l.columns), func(c column) bool { return slices.Contains(drop, c.kind) })
	return rapid.SliceOfNDistinct(rapid.SampledFrom(fit), 0, min(most, len(fit)), func(c column) string { return c.name }).Draw(t, "columns")
}

func ids(records []gjson.Result) (ids []string) {
	for _, record := range records {
		ids = append(ids, record.Get("id").Str)
	}
	return ids
}

// checkList reads a list forwards, backwards and by number.
func checkList(t *rapid.T, caller *apptest.Caller, l list) {
	tests := l.drawTests(t)
	records := passing(l.records, tests)
	var keys []key
	var written []string
	for _, c := range l.drawColumns(t, 3, core.LongTextType) {
		sign := rapid.SampledFrom([]int{1, -1}).Draw(t, "direction")
		keys, written = append(keys, key{c, sign}), append(written, map[int]string{-1: "-"}[sign]+c.name)
	}
	if keys != nil {
		sortBy(records, keys)
	}
	limit := rapid.IntRange(2, 7).Draw(t, "limit")
	input := with(l.input, args{"filters": asFilters(tests), "sort": strings.Join(written, ","), "limit": limit})
	pages := slices.Collect(slices.Chunk(ids(records), limit))
	read := func(n int, at args) apptest.Reply {
		reply := caller.Try(l.operation, with(input, at))
		var want []string
		if n < len(pages) {
			want = pages[n]
		}
		if got := ids(reply.Get("data").Array()); reply.Code() != "" || !slices.Equal(got, want) ||
			(reply.Str("next_cursor") != "") != (n+1 < len(pages)) || (reply.Str("prev_cursor") != "") != (n > 0 && want != nil) {
			t.Fatalf("%s %s, page %d by %v: want %v of %d pages, got %s", l.operation, toJSON(input), n+1, at, want, len(pages), reply.Body)
		}
		return reply
	}
	reply := read(0, args{"cursor": "1"})
	for n := 1; n < len(pages); n++ {
		reply = read(n, args{"cursor": reply.Str("next_cursor")})
	}
	for n := len(pages) - 2; n >= 0; n-- {
		reply = read(n, args{"cursor": reply.Str("prev_cursor")})
	}
	n := rapid.IntRange(0, len(pages)).Draw(t, "page")
	if reply = read(n, args{"page": n + 1}); reply.Get("total").Raw != fmt.Sprint(len(records)) {
		t.Fatalf("%s %s: want a total of %d, got %s", l.operation, toJSON(input), len(records), reply.Body)
	}
}

func checkAggregate(t *rapid.T, caller *apptest.Caller, l list) {
	tests, by := l.drawTests(t), l.drawColumns(t, 2, core.LongTextType, core.MoneyType)
	input := args{"model": l.model, "filters": asFilters(tests), "limit": 500}
	measure := rapid.SampledFrom(l.columns).Draw(t, "measure")
	fns := []string{"count"}
	if measure.number() {
		fns = []string{"sum", "avg", "min", "max"}
	} else if measure.dated() && measure.name != "contract_signed_at" { // whose record has the time as well
		fns = []string{"min", "max", "count"}
	}
	fn, bucket := rapid.SampledFrom(fns).Draw(t, "fn"), rapid.SampledFrom([]string{"day", "week", "month"}).Draw(t, "bucket")
	input["fn"], input["measure"] = fn, measure.name
	var names []string
	for _, c := range by {
		if names = append(names, c.name); c.dated() {
			input["bucket"] = bucket
		}
	}
	input["group_by"] = strings.Join(names, ",")

	records, groups := passing(l.records, tests), map[string][]gjson.Result{}
	for _, record := range records {
		name := "group"
		for _, c := range by {
			name += "|" + c.groupOf(c.of(record), bucket)
		}
		groups[name] = append(groups[name], record)
	}
	want := map[string]string{"overall": figure(records, fn, measure)}
	for name, members := range groups {
		if len(by) > 0 {
			want[name] = figure(members, fn, measure)
		}
	}

	reply := caller.Try("aggregate", input)
	written := func(g gjson.Result) string { return fmt.Sprint(g.Get("value").Value(), " of ", g.Get("count").Int()) }
	got := map[string]string{"overall": written(reply.Get("overall"))}
	for _, group := range reply.Get("groups").Array() {
		name := "group"
		for _, c := range by {
			name += "|" + c.groupOf(group.Get("key."+c.name), "day")
		}
		got[name] += written(group)
	}
	ordered := slices.IsSortedFunc(reply.Get("groups").Array(), func(a, b gjson.Result) int {
		if by[0].dated() {
			return by[0].noneLast(a.Get("key."+by[0].name), b.Get("key."+by[0].name), 1)
		}
		if fn == "count" {
			return int(b.Get("value").Int() - a.Get("value").Int())
		}
		return measure.noneLast(a.Get("value"), b.Get("value"), -1)
	})
	if !maps.Equal(got, want) || !ordered {
		t.Fatalf("aggregate %s: want, in order, %v\ngot %s", toJSON(input), want, reply.Body)
	}
}

func TestQueriesAgreeWithThePlainAnswer(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		lists := fill(f)
		rapid.Check(t, func(t *rapid.T) {
			i := rapid.IntRange(0, len(lists)-1).Draw(t, "list")
			l, bot := lists[i], f.Bot
			if rapid.Bool().Draw(t, "over MCP") {
				bot = bot.MCP()
			}
			if l.operation == "search_claims" || l.operation == "list_tasks" {
				checkList(t, bot, l)
			} else {
				checkList(t, f.Owner, l)
			}
			if l.model != "" {
				checkAggregate(t, bot, l)
			}
		})
	})
}
