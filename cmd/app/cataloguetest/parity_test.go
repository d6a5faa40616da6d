package cataloguetest

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Three firms live the same life: through REST, the meta-tools, and the command line's flags.
func TestMetaToolsAndCommandsAgreeWithREST(t *testing.T) {
	t.Parallel()
	server := apptest.NewServer(t, apptest.SQLite, forSamples(t))
	db := openDatabase(t, server.Config)
	s, meta, shell := newStage(t, server.NewFirm(t), db), newStage(t, server.NewFirm(t), db), newStage(t, server.NewFirm(t), db)
	listed := meta.Bot.MCP().Do("list_endpoints", nil).Get("data.#.name").Raw
	openAPI := s.Bot.HTTP("GET", "/api/v1/openapi.json", "", "Authorization", "")

	s.changesThenReads(t, func(t *testing.T, o *op.Operation) {
		model, forwarder := meta.Bot.In(t).MCP(), "execute_endpoint"
		if open := o.Audience != op.People; open != strings.Contains(listed, `"`+o.Name+`"`) || open != strings.Contains(openAPI.Body, `"operationId":"`+o.Name+`"`) {
			t.Error("it must be listed if, and only if, it is open to bots")
		}
		if o.Audience == op.People {
			for _, tool := range []string{"describe_endpoint", "read_endpoint", "execute_endpoint"} {
				model.Refused(tool, args{"name": o.Name}, core.Forbidden, "Only a person")
			}
			if _, err := shell.Bot.Command("", o.Name); !core.Is(err, core.Forbidden) {
				t.Errorf("the command got %v", err)
			}
			return
		}
		rest := s.Bot.In(t).Do(o.Name, s.sample(t, o))
		described := model.Do("describe_endpoint", args{"name": o.Name}).Want("route.path", o.Route.Path, "input_schema.type", "object")
		holds(t, described.Get("output_schema"), rest.Body)
		route := openAPI.Get("paths").Map()[o.Route.Path].Get(strings.ToLower(o.Route.Method))
		reply := route.Get("responses").Map()[described.Str("route.status")].Get("content.application/json.schema.$ref").Str
		holds(t, openAPI.Get(strings.ReplaceAll(strings.TrimPrefix(reply, "#/"), "/", ".")), rest.Body)

		input := meta.sample(t, o)
		if reads(o) {
			forwarder = "read_endpoint"
		} else {
			meta.unchanged(t, "read_endpoint", func() {
				model.Refused("read_endpoint", args{"name": o.Name, "arguments": input}, core.BadRequest, forwarder)
			})
		}
		if got := model.Do(forwarder, args{"name": o.Name, "arguments": input}); !alike(got.Body, rest.Body) {
			t.Errorf("REST answered\n%.3000s\nand %s\n%.3000s", masked(rest.Body), forwarder, masked(got.Body))
		}

		got, err := shell.Bot.Command("", append([]string{o.Name}, asFlags(gjson.ParseBytes(encode(t, shell.sample(t, o))))...)...)
		if err != nil || !alike(got, rest.Body) {
			t.Errorf("REST answered\n%.3000s\nand the command\n%.3000s %v", masked(rest.Body), masked(got), err)
		}
	})
}

// ownWay matches the surface that a change came through, a cursor, which holds an id, and the size of a letter, which holds random names.
var ownWay = regexp.MustCompile(`"via":"\w+"|_cursor":"[\w-]+"|"size_bytes":\d{5,}`)

func alike(a, b string) bool {
	return ownWay.ReplaceAllString(masked(a), "") == ownWay.ReplaceAllString(masked(b), "")
}

func asFlags(input gjson.Result) (flags []string) {
	fields := input.Map()
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if name == op.ChangesField {
			flags = append(flags, asFlags(fields[name])...)
		} else {
			flags = append(flags, "--"+strings.ReplaceAll(name, "_", "-")+"="+fields[name].String())
		}
	}
	return flags
}

// holds checks a reply against the schema that is published for it.
func holds(t *testing.T, published gjson.Result, body string) {
	t.Helper()
	var schema jsonschema.Schema
	must(t, json.Unmarshal([]byte(published.Raw), &schema))
	resolved, err := schema.Resolve(nil)
	must(t, err)
	if err := resolved.Validate(gjson.Parse(body).Value()); err != nil || len(schema.Properties) == 0 {
		t.Errorf("the reply does not fit its schema: %v\n%.2000s", err, body)
	}
}
