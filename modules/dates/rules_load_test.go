package dates

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

const sample = `id: ga
name: Georgia
state: Georgia
zones: [America/New_York]
holidays:
  Labor Day: first Monday of September
rules:
  - id: ga.acknowledge
    title: Carrier to acknowledge the claim
    citation: Rule 120-2-52-.03
    owed_by: carrier
    trigger: carrier_notified_at
    count: 15 days
`

func operators(text string) RuleFolder {
	return RuleFolder{"packs", fstest.MapFS{"georgia.yml": {Data: []byte(text)}, "README.md": {}}}
}

func TestBadPackNamesFileAndLine(t *testing.T) {
	const versioned = "dated_by: date_of_loss\n    versions: "
	for _, c := range []struct{ old, new, want string }{
		{"15 days", "15 fortnights", `line 13: "15 fortnights" must be a number`},
		{"15 days", "0 days", `line 13: "0 days" must be`},
		{"count:", "cuont:", "line 13: field cuont not found"},
		{"carrier_notified_at", "notice", `line 12: "notice" must be one of all_items_received_at,`},
		{"carrier_notified_at", "payment", `line 8: rule "ga.acknowledge" needs a trigger`},
		{"owed_by: carrier", "owed_by: insurer", `line 11: "insurer" must be one of firm, client, carrier`},
		{"    owed_by: carrier\n", "", `line 8: rule "ga.acknowledge" needs owed_by`},
		{"    citation: Rule 120-2-52-.03\n", "", `line 8: rule "ga.acknowledge" needs a citation`},
		{"    count: 15 days\n", "", "line 8: rule \"ga.acknowledge\" needs either a count or versions"},
		{"count: 15 days", "versions: [{count: 9 days}]", "line 8: rule \"ga.acknowledge\" needs versions together with dated_by"},
		{"count: 15 days", versioned + "[{count: 9 days}, {since: 2020-01-01, count: 5 days}]", "line 8: rule \"ga.acknowledge\" must list its versions newest first"},
		{"count: 15 days", versioned + "[{since: 2020-02-30, count: 5 days}]", `line 14: "2020-02-30" must be a date`},
		{"15 days", "72 hours\n    roll_forward: true", "line 8: rule \"ga.acknowledge\" counts hours"},
		{"15 days", "15 days\n    extension: {count: 5 days}", "line 8: rule \"ga.acknowledge\" needs a when"},
		{"15 days", "15 days\n    not_after: [{count: 5 days}]", "line 8: rule \"ga.acknowledge\" needs a trigger and a count"},
		{"ga.acknowledge", "fl.acknowledge", `line 8: rule "fl.acknowledge" needs an id that starts with "ga."`},
		{"15 days\n", "15 days\n  - id: ga.acknowledge\n", "line 14: rule \"ga.acknowledge\" has the same id"},
		{"rules:\n", "rules:\n  -\n", "line 8: a value is missing"},
		{"state: Georgia", "state: Atlantis", `line 3: "Atlantis" must be a US state`},
		{"state: Georgia\n", "", "line 1: the pack needs either a state or a policy"},
		{"America/New_York", "Local", `line 4: "Local" must be a time zone`},
		{"first Monday", "fifth Monday", `line 6: "fifth Monday of September" must be like`},
		{" first Monday of September", "", "line 6: a value is missing"},
		{"    title:", "\ttitle:", "line 9: found a tab"},
		{"15 days\n", "15 days\n---\nid: al\n", "line 14: a file can hold only one pack"},
		{sample, "", "line 1: the pack needs an id"},
	} {
		_, err := LoadRules(builtIn, operators(strings.Replace(sample, c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), "packs/georgia.yml") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q for %q: got %v, want %s", c.new, c.old, err, c.want)
		}
	}
}

func TestOperatorsPackAddsOrReplaces(t *testing.T) {
	florida := strings.ReplaceAll(sample, "state: Georgia", "state: FL")
	for _, c := range []struct {
		text, state string
		figures     int
	}{
		{sample, "GA", 1},
		{sample, "FL", 3},
		{florida, "FL", 4},
		{strings.ReplaceAll(florida, "id: ga", "id: fl"), "FL", 1},
	} {
		book := must(LoadRules(builtIn, operators(c.text)))
		got := book.Figure(Facts{State: c.state, CarrierNotifiedAt: on("2026-10-05")}, newYork)
		if len(got.Figures) != c.figures || got.Notice != "" || book.Edition == shipped.Edition {
			t.Errorf("%s in edition %s: got %+v, want %d dates", c.state, book.Edition, got, c.figures)
		}
	}
}

func TestManualCoversEveryRuleAndItsExampleLoads(t *testing.T) {
	manual := string(must(os.ReadFile("../../docs/deadlines.md")))
	for _, p := range shipped.packs {
		for _, r := range p.Rules {
			if !strings.Contains(manual, "| `"+r.ID+"` |") {
				t.Errorf("docs/deadlines.md has no row for %s", r.ID)
			}
		}
	}
	_, example, _ := strings.Cut(manual, "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	if _, err := LoadRules(operators(example)); err != nil {
		t.Error(err)
	}
}
