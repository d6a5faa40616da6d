package cataloguetest

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/adapters/manual"
	"github.com/claimdesk/claimdesk/adapters/sdkgen"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/endpoints"
)

// random matches ids, hashes and the unique parts of samples.
var random = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{12,}`)

func masked(body string) string {
	return random.ReplaceAllString(fleeting.ReplaceAllString(apptest.WithoutUsage(strings.TrimSpace(body)), "…"), "…")
}

// Two firms live the same life, one through REST and one through MCP.
func TestRESTAndMCPAgree(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		twin := newStage(t, s.NewFirm(t), s.database)

		s.changesThenReads(t, func(t *testing.T, o *op.Operation) {
			if o.Audience == op.People {
				return
			}
			rest := s.Bot.In(t).Do(o.Name, s.sample(t, o))
			if rest.Status != o.Route.Status {
				t.Errorf("REST answered %d, want %d", rest.Status, o.Route.Status)
			}
			input, mark := twin.sample(t, o), twin.lastAudited(t)
			if o.Audience != op.Tool {
				twin.Bot.In(t).Do(o.Name, input)
				return
			}
			result := twin.Bot.In(t).RPC("tools/call", string(encode(t, args{"name": o.Name, "arguments": input}))).Get("result")
			text := result.Get("content.0.text").Str
			if masked(text) != masked(rest.Body) {
				t.Errorf("REST answered\n%.3000s\nand MCP\n%.3000s", masked(rest.Body), masked(text))
			}
			if structured := result.Get("structuredContent"); !structured.IsObject() || !reflect.DeepEqual(structured.Value(), gjson.Parse(text).Value()) {
				t.Errorf("the text is\n%.1000s\nand the structured content\n%.1000s", text, structured.Raw)
			}
			if changes(o) {
				twin.auditedOnce(t, mark, o, twin.Bot, core.ViaMCP)
			}

			// A refusal is the same on both too: here, of the other firm's records.
			if len(twin.ofFirm(t, string(encode(t, input)))) > 0 {
				if a, b := s.Bot.In(t).Try(o.Name, input), s.Bot.In(t).MCP().Try(o.Name, input); a.Code() == "" || a.Body != b.Body {
					t.Errorf("REST refused with %s\nand MCP with %s", a.Body, b.Body)
				}
			}
		})
	})
}

var update = flag.Bool("update", false, "rewrite the snapshots")

func toolList(t *testing.T) (*apptest.Server, gjson.Result) {
	t.Helper()
	t.Parallel()
	firm := apptest.Shared(t)
	return firm.Server, firm.Bot.RPC("tools/list", "{}").Get("result.tools")
}

func TestSnapshots(t *testing.T) {
	server, list := toolList(t)
	var tools bytes.Buffer
	must(t, json.Indent(&tools, []byte(list.Raw+"\n"), "", " "))
	sdk, err := sdkgen.Render(server.Dispatcher.Catalogue())
	must(t, err)
	for path, now := range map[string]string{
		"../../../plugins/api/api.go": sdk,
		"testdata/tools.json":         tools.String(),
		"../../../docs/reference.md":  manual.Render(server.Dispatcher.Catalogue()),
	} {
		if *update {
			must(t, os.WriteFile(path, []byte(now), 0o644))
		}
		kept, err := os.ReadFile(path)
		must(t, err)
		was, is := append(strings.Split(string(kept), "\n"), "(the end)"), append(strings.Split(now, "\n"), "(the end)")
		for i := range min(len(was), len(is)) {
			if was[i] != is[i] {
				t.Errorf("%s:%d has\n%s\nbut the catalogue gives\n%s\nIf that is meant: go test ./cmd/app/cataloguetest -run Snapshots -update",
					path, i+1, was[i], is[i])
				break
			}
		}
	}
}

// A model pays for the tool list on every turn.
func TestToolListsFitTheirBudgets(t *testing.T) {
	server, list := toolList(t)
	compact := server.NewFirm(t).Bot.HTTP("POST", "/api/mcp?tools=compact", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`).Get("result.tools")
	for _, c := range []struct {
		list          gjson.Result
		tools, budget int
	}{{list, 51, 46_000}, {compact, len(endpoints.CompactTools) + 2, 7_000}} {
		got := fmt.Sprintf("%d tools take %d bytes", len(c.list.Array()), len(c.list.Raw))
		if t.Log(got); len(c.list.Array()) != c.tools || len(c.list.Raw) > c.budget {
			t.Errorf("%s, want %d in at most %d", got, c.tools, c.budget)
		}
	}
}

func TestToolsSuitEveryClient(t *testing.T) {
	_, list := toolList(t)
	if len(list.Array()) == 0 {
		t.Fatal("no tools are listed")
	}
	for _, tool := range list.Array() {
		name := tool.Get("name").Str
		if len("mcp__claimdesk__"+name) > 60 { // Cursor hides longer ones
			t.Errorf("%s: the name is too long", name)
		}
		if !tool.Get("annotations.readOnlyHint").Bool() && !tool.Get("inputSchema.properties."+op.KeyField).Exists() {
			t.Errorf("%s: it takes no idempotency key", name)
		}
		if tool.Get("inputSchema.type").Str != "object" {
			t.Errorf("%s: its input is not an object", name)
		}
		lint(t, name, tool.Get("inputSchema"))
	}
}

// plainKeywords leaves out $ref, oneOf, anyOf and allOf, each of which breaks some client.
var plainKeywords = []string{
	"type", "description", "properties", "required", "additionalProperties", "items", "enum", "format", "default", "nullable",
	"minimum", "maximum", "minLength", "maxLength", "maxItems",
}

func lint(t *testing.T, path string, schema gjson.Result) {
	t.Helper()
	for keyword := range maps.Keys(schema.Map()) {
		if !slices.Contains(plainKeywords, keyword) {
			t.Errorf("%s uses %s", path, keyword)
		}
	}
	switch kind := schema.Get("type"); kind.Str {
	case "string", "integer", "number", "boolean":
		// A name alone does not give a number's unit, or what true means.
		if (kind.Str != "string" || strings.HasSuffix(path, "amount")) && !strings.HasSuffix(path, ".limit") && schema.Get("description").Str == "" {
			t.Errorf("%s is not described", path)
		}
	case "array":
		lint(t, path+"[]", schema.Get("items")) // Copilot fails every request over one array with none
	case "object":
		if strings.HasSuffix(path, "_endpoint.arguments") || strings.HasSuffix(path, ".filters") { // open by nature, and taken as strings too
			return
		}
		properties := schema.Get("properties")
		if !properties.IsObject() || (len(properties.Map()) == 0 && strings.Contains(path, ".")) {
			t.Errorf("%s does not say what it holds", path) // and so it arrives as a string
		}
		for _, name := range schema.Get("required").Array() {
			if !properties.Get(name.Str).Exists() {
				t.Errorf("%s requires %s, which it lacks", path, name)
			}
		}
		for name, property := range properties.Map() {
			lint(t, path+"."+name, property)
		}
	default:
		t.Errorf("%s needs exactly one type, not %q", path, kind.Raw) // Gemini refuses a list of them
	}
}
