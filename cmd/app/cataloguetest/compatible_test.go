package cataloguetest

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core/op"
)

// promise is a tool or route of the agent API: the words of its line, and of each argument's.
type promise struct {
	head      []string
	arguments [][]string
}

func promises(t *testing.T, kind string) (all []promise) {
	t.Helper()
	file, err := os.ReadFile("testdata/agent-api.txt")
	must(t, err)
	for line := range strings.Lines(string(file)) {
		if words := strings.Fields(line); line[0] == ' ' {
			all[len(all)-1].arguments = append(all[len(all)-1].arguments, words)
		} else {
			all = append(all, promise{head: words})
		}
	}
	if all = slices.DeleteFunc(all, func(p promise) bool { return p.head[0] != kind }); len(all) != 40 {
		t.Fatalf("the agent API has 40 of each, but the file has %d %ss", len(all), kind)
	}
	return all
}

func TestCatalogueKeepsTheAgentAPI(t *testing.T) {
	t.Parallel()
	all := apptest.Shared(t).Dispatcher.Catalogue().All()
	find := func(t *testing.T, kind string, match func(*op.Operation) bool) *op.Operation {
		t.Helper()
		i := slices.IndexFunc(all, func(o *op.Operation) bool { return o.Audience == op.Tool && match(o) })
		if i < 0 {
			t.Fatal("no tool has it")
		}
		if string(all[i].Kind) != kind {
			t.Errorf("%s is a %s, want a %s", all[i].Name, all[i].Kind, kind)
		}
		return all[i]
	}

	for _, tool := range promises(t, "tool") {
		name, kind := tool.head[1], tool.head[2]
		t.Run(name, func(t *testing.T) {
			tool.heldBy(t, find(t, kind, func(o *op.Operation) bool { return o.Name == name }).Input, nil)
		})
	}
	for _, route := range promises(t, "route") {
		method, address, kind, status := route.head[1], route.head[2], route.head[3], route.head[4]
		t.Run(method+" "+address, func(t *testing.T) {
			o := find(t, kind, func(o *op.Operation) bool { return o.Route.Method == method && o.Route.Path == address })
			if strconv.Itoa(o.Route.Status) != status {
				t.Errorf("%s answers %d, want %s", o.Name, o.Route.Status, status)
			}
			route.heldBy(t, cmp.Or(o.Input.Field(op.ChangesField), o.Input), o.Route.Params())
		})
	}
}

// heldBy checks that an input takes every promised argument, and requires no others but those in the path.
func (p promise) heldBy(t *testing.T, input *op.Field, inPath []string) {
	t.Helper()
	known := inPath
	for _, argument := range p.arguments {
		name := argument[0]
		if name == "q" {
			name = "query"
		}
		known = append(known, name)
		if field := input.Field(name); field == nil {
			t.Errorf("it does not take %s", name)
		} else if broken := brokenBy(field, argument[1], argument[2:]); len(broken) > 0 {
			t.Errorf("%s differs in %v from %v", name, broken, argument[1:])
		}
	}
	for _, field := range input.Fields {
		if field.Required && !slices.Contains(known, field.Name) {
			t.Errorf("it also requires %s", field.Name)
		}
	}
}

var typesOf = map[string][]op.Type{
	"string": {op.Text, op.Choice, op.Money, op.File}, "time": {op.Date, op.Time, op.Moment},
	"integer": {op.Integer}, "number": {op.Percent}, "boolean": {op.Boolean}, "object": {op.Object},
}

// brokenBy names the facts about an argument that a field does not keep.
func brokenBy(f *op.Field, kind string, facts []string) (broken []string) {
	value := cmp.Or(f.Item, f)
	if !slices.Contains(typesOf[kind], value.Type) {
		broken = append(broken, "type")
	}
	for flag, set := range map[string]bool{"required": f.Required, "nullable": f.Nullable, "list": f.Type == op.List, "email": value.Email} {
		if set != slices.Contains(facts, flag) {
			broken = append(broken, flag)
		}
	}
	ours := map[string]string{"min": strconv.Itoa(f.Min), "max": strconv.Itoa(f.Max), "default": f.Default, "enum": strings.Join(value.Choices, ",")}
	for _, fact := range facts {
		if name, want, valued := strings.Cut(fact, "="); valued && ours[name] != want {
			broken = append(broken, name+"="+ours[name])
		}
	}
	return broken
}
