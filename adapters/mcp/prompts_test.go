package mcp_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/prompts"
)

func promptText(bot *apptest.Caller, name string) string {
	return bot.RPC("prompts/get", `{"name":"`+name+`"}`).Str("result.messages.0.content.text")
}

func TestPromptsOpenWithWhatTheBotCannotDo(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	for _, prompt := range prompts.All() {
		if text := promptText(f.Bot, prompt.Name); text != prompt.Steps {
			t.Errorf("%s, with full access: %.300s", prompt.Name, text)
		}
	}

	limited := f.NewBot(args{"access": args{"claims": "write", "notes": "write", "documents": "read"}})
	top, _, _ := strings.Cut(promptText(limited, "document_intake"), "\n\n")
	if strings.Count(top, "You cannot") != 1 || !strings.Contains(top, "file the documents. This bot lacks write access to the documents area") {
		t.Errorf("with documents at read: %s", top)
	}
	if top, _, _ = strings.Cut(promptText(limited, "daily_claim_review"), "\n\n"); !strings.Contains(top, "You cannot see tasks") {
		t.Errorf("with tasks off: %s", top)
	}
	f.Owner.Do("update_firm_settings", args{"mcp_read_only": true})
	if top, _, _ = strings.Cut(promptText(f.Bot, "log_carrier_contact"), "\n\n"); !strings.Contains(top, "write the note. The firm has set MCP to read-only") {
		t.Errorf("in read-only mode: %s", top)
	}
}

func TestPromptsNameEveryDateThatAClaimTakes(t *testing.T) {
	t.Parallel()
	update, err := apptest.Shared(t).Dispatcher.Catalogue().Find("update_claim")
	if err != nil {
		t.Fatal(err)
	}
	var all string
	for _, prompt := range prompts.All() {
		all += prompt.Steps
	}
	for _, field := range update.Input.Field("changes").Fields {
		if dated := field.Past || (field.Item != nil && field.Item.Past); dated && !strings.Contains(all, field.Name) {
			t.Errorf("no prompt sets %s", field.Name)
		}
	}
}

const georgia = `id: ga
name: Georgia
state: GA
zones: [America/New_York]
rules:
  - {id: ga.reply, title: Reply to the notice, citation: Example 1, owed_by: carrier, kind: duty, trigger: carrier_notified_at, count: 17 business days}
`

func TestResourcesFollowTheRules(t *testing.T) {
	t.Parallel()
	rules := t.TempDir()
	if err := os.WriteFile(filepath.Join(rules, "georgia.yaml"), []byte(georgia), 0o600); err != nil {
		t.Fatal(err)
	}
	f := apptest.NewServer(t, apptest.SQLite, func(c *app.Config) { c.Deadlines.RulesDir = rules }).NewFirm(t)
	claim := args{"claim": f.NewClaim(args{"loss_state": "FL", "date_of_loss": "2026-12-01", "carrier_notified_at": "2026-12-03", "contract_signed_at": "2026-12-05"})}
	valuesAt := func(operation, path string) (values []string) {
		for _, value := range f.Bot.Do(operation, claim).Get(path).Array() {
			values = append(values, value.Str)
		}
		return values
	}
	want := map[string][]string{
		"conventions": append(core.Names(core.Codes()...), "request_claim_email", "loss.date", "gteq", "prev_cursor", "units_charged", "idempotency_key"),
		"stages":      valuesAt("get_stage_checklist", "stages.#.items.#.label|@flatten"),
		"deadline-rules": append(valuesAt("list_claim_deadlines", "deadlines.#.citation"),
			"`ga.reply`", "Due 17 business days after carrier_notified_at", "from 2022-12-16, 18 months"),
		"fee-rules": {
			"| Nothing | $2,000.00 | 20% on a Non-Emergency claim.", "| contract_emergency is true | $1,000.00", "12 days after the loss | $100.00",
			"## Texas", "2 days after the loss | $0.00", "## Louisiana",
		},
	}
	listed := f.Bot.RPC("resources/list", "{}").Want("result.resources.#", "4")
	for _, resource := range listed.Get("result.resources").Array() {
		name := resource.Get("name").Str
		text := f.Bot.RPC("resources/read", `{"uri":"`+resource.Get("uri").Str+`"}`).Want("result.contents.0.mimeType", "text/markdown").Str("result.contents.0.text")
		if len(want[name]) < 5 || len(text) > 16_000 || strings.Contains(text, "%!") {
			t.Errorf("%s has %d bytes, and %d things to look for", name, len(text), len(want[name]))
		}
		for _, words := range want[name] {
			if !strings.Contains(text, words) {
				t.Errorf("%s lacks %q", name, words)
			}
		}
		for _, operation := range regexp.MustCompile(`\b(?:get|create|update|upload|change|list_claim)_\w+`).FindAllString(text, -1) {
			if _, err := f.Dispatcher.Catalogue().Find(operation); err != nil {
				t.Errorf("%s names %s, which is no operation", name, operation)
			}
		}
	}
	if reply := f.Bot.RPC("resources/read", `{"uri":"claimdesk://reference/secrets"}`); !reply.Get("error.code").Exists() {
		t.Errorf("an unknown resource gave %s", reply.Body)
	}
}

// A prompt spells out some operations' arguments, to save a call to describe_endpoint.
func TestPromptsSpellArgumentsRightly(t *testing.T) {
	t.Parallel()
	catalogue, spelled := apptest.Shared(t).Dispatcher.Catalogue(), 0
	for _, prompt := range prompts.All() {
		for _, call := range regexp.MustCompile(`(\w+_\w+) \{([^}]+)\}`).FindAllStringSubmatch(prompt.Steps, -1) {
			operation, err := catalogue.Find(call[1])
			if err != nil {
				t.Fatal(err)
			}
			var names []string
			for argument := range strings.SplitSeq(call[2], ", ") {
				name, _, _ := strings.Cut(argument, ":")
				if names = append(names, name); operation.Input.Field(name) == nil {
					t.Errorf("%s gives %s an argument %s", prompt.Name, call[1], name)
				}
			}
			for _, field := range operation.Input.Fields {
				if field.Required && !slices.Contains(names, field.Name) {
					t.Errorf("%s leaves %s out of %s", prompt.Name, field.Name, call[1])
				}
			}
			spelled++
		}
	}
	if spelled == 0 {
		t.Error("no prompt spells any out")
	}
}
