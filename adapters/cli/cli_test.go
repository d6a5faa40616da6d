package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

func TestMain(m *testing.M) { apptest.Main(m) }

func TestCommands(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	claim := f.NewClaim(apptest.Args{"description": "Roof", "policyholder_last_name": "Muñoz"})
	file := filepath.Join(t.TempDir(), "note.txt")
	if err := os.WriteFile(file, []byte("hello"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ line, stdin, want string }{
		{line: "get_claim " + claim + " --fields status", want: `{"status":"intake"}`},
		{line: "search-claims --query munoz --status intake,closed --limit 1 --fields policyholder_name", want: "Muñoz"},
		{line: "update_claim " + claim + " --loss_city 007 --contract-emergency --fields property.city,contract.emergency", want: `"city":"007"},"contract":{"emergency":true}`},
		{line: "update_claim " + claim + " --description= --fields loss.description", want: `{"description":""}`},
		{line: "upload_document " + claim + " --file-name note.txt --mime-type text/plain --document-type other --content-base64 @" + file, want: `:5,`},
		{line: "call add_claim_note -", stdin: "\uFEFF" + `{"claim":"` + claim + `","body":"Hi"}`, want: `"body":"Hi"`},
		{line: "list_claim_activity " + claim + " --limit 1 --fields via", want: `{"via":"cli"}`},
		{line: "create_task --help", want: "--due-at"},
		{line: "help create_task", want: "(required)"},
		{line: "__complete search_c", want: "search_claims\t"},
		{line: "__complete call who", want: "whoami\t"},
		{line: "__complete search_claims --status in", want: "intake\n"},
		{line: "__complete aggregate fe", want: "fees\n"},
		{line: "search_claims --help", want: "From 1 to 100. (default 25)"},

		{line: "get_clam", want: "error: No such operation. Did you mean get_claim?"},
		{line: "cal whoami", want: "did you mean call?"},
		{line: "plugin:storm:check_in", want: "An owner enables a plugin"},
		{line: "get_claim", want: "error: claim is required"},
		{line: "search_claims --limit many", want: "error: limit must be a whole number"},
		{line: "search_claims --limit 1 --limit 2", want: "already given"},
		{line: "search_claims --carier x", want: "error: unknown flag: --carier"},
		{line: "bulk_create_notes --rows [{}]", want: "error: some rows failed"},
	} {
		got, err := f.Bot.Command(c.stdin, strings.Fields(c.line)...)
		if err != nil {
			got = "error: " + err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: want %q, got %.1000s", c.line, c.want, got)
		}
	}
}

func TestStdioAnswersRefusalsAndCarriesOn(t *testing.T) {
	t.Parallel()
	f := apptest.NewServer(t, apptest.SQLite, func(c *app.Config) { c.RateLimit = 6 }).NewFirm(t)
	const list = `{"jsonrpc":"2.0","id":7,"method":"tools/list"}` + "\r\n"
	replies := func(lines string, args ...string) apptest.Reply {
		t.Helper()
		out, err := f.Bot.Command(lines, append([]string{"mcp"}, args...)...)
		if err != nil {
			t.Fatal(err)
		}
		return apptest.Reply{Body: "[" + strings.ReplaceAll(strings.TrimSpace(out), "\n", ",") + "]"}
	}

	f.Owner.Do("update_firm_settings", apptest.Args{"mcp_http_enabled": false})
	if got := replies(`{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n\n"+list, "--tools", "compact"); got.Str("#") != "1" || got.Get("0.result.tools.#").Int() > 10 || got.Str("0.result.tools.0.name") != "whoami" {
		t.Errorf("with only stdio on: %.500s", got.Body)
	}
	if status := f.Bot.RPC("tools/list", "{}").Status; status != 404 {
		t.Errorf("HTTP is off but answers %d", status)
	}
	f.Owner.Do("update_firm_settings", apptest.Args{"mcp_stdio_enabled": false})
	got := replies(strings.Repeat(list, 5))
	if got.Str("#.id") != "[7,7,7,7,7]" || got.Str(`#(error.data.error.code=="not_found")#|#`) != "3" || got.Str(`#(error.data.error.code=="rate_limited")#|#`) != "2" {
		t.Errorf("with stdio off: %s", got.Body)
	}
}
