package policytest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/adapters/authz"
	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/core"
)

var (
	example = regexp.MustCompile("(?s)```csv\n(.*?)```\n\n(.*?)\n\n")
	outcome = regexp.MustCompile("(?m)^\\| (\\w+) \\| `(\\w+)` \\| (Litigation|another team|any team) \\| (?:`(\\w+)`|an answer) \\|$")
)

func guide(s *stage) {
	text, err := os.ReadFile("../../../docs/policies.md")
	examples := example.FindAllStringSubmatch(string(text), -1)
	if err != nil || len(examples) < 5 {
		s.t.Fatalf("found %d examples: %v", len(examples), err)
	}
	for _, e := range examples {
		s.enact(e[1])
		rows := outcome.FindAllStringSubmatch(e[2], -1)
		if len(rows) != strings.Count(e[2], "\n")-1 {
			s.t.Errorf("some rows were not understood:\n%s", e[2])
		}
		for _, row := range rows {
			for _, scene := range map[string][]samples.Scene{"Litigation": {s.litigation}, "another team": {s.other}, "any team": {s.litigation, s.other}}[row[3]] {
				if reply := s.callers[row[1]].Try(row[2], samples.For(row[2])(scene)); string(reply.Code()) != row[4] {
					s.t.Errorf("under\n%s%s: got %.300s", e[1], row[0], reply.Body)
				}
			}
		}
	}
	if s.Owner.SessionToken() == "" {
		s.t.Error("nobody can sign in to a frozen firm")
	}
	for area, operation := range authz.MainReads {
		if declared, err := s.Dispatcher.Catalogue().Find(operation); err != nil || declared.Areas[0] != area || !strings.Contains(string(text), "`"+operation+"`") {
			s.t.Errorf("%s is not a documented read of %s: %v", operation, area, err)
		}
	}
}

func reload(s *stage) {
	listed := func() bool {
		return s.Bot.RPC("tools/list", "{}").Get(`result.tools.#(name=="add_claim_note")`).Exists()
	}
	note := args{"claim": s.other.Claim, "body": "Called."}
	if !listed() {
		s.t.Fatal("the tool is not listed to begin with")
	}
	write(s.t, s.Config.PolicyFile, s.fill("p, FIRM_ID, *, notes, write, *, *, deny"))
	for tick, giveUp := time.Tick(50*time.Millisecond), time.After(time.Minute); listed(); {
		select {
		case <-tick:
		case <-giveUp:
			s.t.Fatal("the server did not notice the change")
		}
	}
	s.Bot.MCP().Do("whoami", nil).Want("access.notes", "read", "access.tasks", "write", "limited_areas", "<absent>")
	s.Bot.Refused("add_claim_note", note, core.ForbiddenArea, "server's policy")

	write(s.t, s.Config.PolicyFile, "# fine\np, *, *, *, *, add_claim_not, *, deny\np, *, *, nots, *, *, *, deny\n")
	if err := fmt.Sprint(s.ReloadPolicy(s.t.Context())); !strings.Contains(err, "line 2: there is no operation") || !strings.Contains(err, "line 3: there is no area") {
		s.t.Errorf("a bad file: %s", err)
	}
	if _, err := app.Open(s.t.Context(), s.Config); !strings.Contains(fmt.Sprint(err), "line 2") {
		s.t.Errorf("starting with a bad file: %v", err)
	}
	if err := os.Remove(s.Config.PolicyFile); err != nil || s.ReloadPolicy(s.t.Context()) == nil {
		s.t.Errorf("a missing file was not refused: %v", err)
	}
	s.Bot.Refused("add_claim_note", note, core.ForbiddenArea)

	config := s.Config
	config.Data, config.PolicyFile = app.AnyData, ""
	admin, err := app.Open(s.t.Context(), config)
	if err != nil {
		s.t.Fatal(err)
	}
	defer admin.Close()
	s.Owner.At(&apptest.Server{App: admin}).Refused("add_claim_note", note, core.ForbiddenArea, "server's policy")

	s.enact()
	s.Bot.Do("add_claim_note", note)
}

func reports(s *stage) {
	asReply := func(report any, err error) apptest.Reply {
		s.t.Helper()
		body, _ := json.Marshal(report) //nolint:errchkjson // an empty body fails the checks
		if err != nil {
			s.t.Fatal(err)
		}
		return apptest.Reply{Body: string(body)}
	}
	want := func(reply apptest.Reply, path, value string) {
		s.t.Helper()
		if got := reply.Str(path); got != value {
			s.t.Errorf("%s is %s, want %s, in %.2000s", path, got, value, reply.Body)
		}
	}
	s.enact("p, FIRM_ID, role:office, *, *, list_leads, *, deny")
	lines := []string{
		"# proposed", "p, *, bot:BOT_ID, notes, *, *, LITIGATION_TEAM_ID, deny",
		"p, *, bot:BOT_ID, *, *, create_task, *, deny", "p, FIRM_ID, role:admin, *, *, list_bots, *, allow",
	}
	draft := filepath.Join(s.t.TempDir(), "draft.csv")
	write(s.t, draft, s.fill(lines...))
	check := asReply(s.CheckPolicy(s.t.Context(), draft, true))
	of := func(role string) string { return fmt.Sprintf("changes.#(caller.id==%q).", s.callers[role].ID) }
	want(check, "changes.#", "3")
	want(check, of("office")+"gains", `["list_leads"]`)
	want(check, of("admin")+"gains", `["list_bots"]`)
	want(check, of("bot")+"loses", `["create_task","bulk_create_tasks"]`)
	want(check, of("bot")+`fewer_teams.#(=="add_claim_note")`, "add_claim_note")
	s.Bot.Do("create_task", samples.For("create_task")(s.other)) // checking changes nothing

	s.enact(lines...)
	reader := s.NewBot(args{"preset": "read_only"})
	const summary = "[allowed,rulings.#.allowed,rulings.#.line.file,rulings.#.team,rulings.@reverse.0.why]"
	file := fmt.Sprintf("%q", s.Config.PolicyFile)
	for _, c := range []struct{ caller, operation, want string }{
		{s.Bot.ID, "create_task", `[false,[false],[` + file + `],[],"this line denies it"]`},
		{s.Bot.ID, "bulk_create_tasks", `[false,[true,false],["built-in",` + file + `],[],"this line denies it"]`},
		{"bot:" + s.Bot.ID, "add_claim_note", `[true,[true,false],["built-in",` + file + `],["` + s.litigation.Team + `"],"this line denies it"]`},
		{reader.ID, "add_claim_note", `[false,[false],[],[],"the firm has not granted it"]`},
		{s.callers["office"].Email, "list_bots", `[false,[false],[],[],"no line allows it"]`},
		{s.callers["admin"].ID, "list_bots", `[true,[true],[` + file + `],[],"this line allows it, and none denies it"]`},
	} {
		want(asReply(s.ExplainPolicy(s.t.Context(), c.caller, c.operation)), summary, c.want)
	}
	want(asReply(s.ExplainPolicy(s.t.Context(), s.Bot.ID, "create_task")), "rulings.0.line.number", "3")
	want(asReply(s.ExplainPolicy(s.t.Context(), s.Bot.ID, "delete_document")), "[allowed,refusal]", `[false,"Only a person can do this (delete_document)."]`)
}
