package authz_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/adapters/authz"
	"github.com/claimdesk/claimdesk/configs"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

func compile(t *testing.T, text string) *authz.Policy {
	t.Helper()
	lines, err := authz.Parse("policy.csv", configs.Policy+text)
	if err != nil {
		t.Fatal(err)
	}
	policy, err := authz.New(configs.Model, lines)
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

// The built-in lines name an admin's areas one by one, so a new area could be forgotten.
func TestAnAdminHoldsAllButBots(t *testing.T) {
	policy, admin := compile(t, ""), &core.Actor{Kind: core.Member, Role: core.Admin, AllTeams: true}
	for _, area := range core.Areas {
		if _, _, err := policy.Authorize(admin, &op.Spec{Kind: op.Write, Areas: op.In(area)}); (err != nil) != (area == core.AreaBots) {
			t.Errorf("%s: %v", area, err)
		}
	}
}

func TestANarrowedCopyOfAnActorGetsItsOwnAnswers(t *testing.T) {
	policy, spec := compile(t, ""), &op.Spec{Name: "act", Kind: op.Write, Areas: op.In(core.AreaNotes)}
	for _, level := range []core.Level{core.Write, core.Read, core.Write} {
		bot := &core.Actor{Kind: core.Bot, ID: "b", Access: core.Access{core.AreaNotes: level}, AllTeams: true}
		if _, _, err := policy.Authorize(bot, spec); (err == nil) != (level == core.Write) {
			t.Errorf("with %s: %v", level, err)
		}
	}
}

func TestBadLines(t *testing.T) {
	names := authz.Names{
		Operations: []*op.Spec{{Name: "get_claim", Kind: op.Read, Areas: op.In(core.AreaClaims)}, {Name: "whoami", Kind: op.Read}},
		Firms:      map[string]string{"firm:f": "f", "firm:g": "g", "bot:b": "f", "team:t": "f", "team:u": "g"},
	}
	for line, want := range map[string]string{
		"p, f, bot:b, claims, read, get_claim, t, deny # why": "",
		"p,*,*,*,*,whoami,*,deny":                             "",
		"p, *, *, claims, write, get_claim, *, allow":         "",
		"p, *, *, *, *, *, deny":                              "eight fields",
		"g, *, *, *, *, *, *, deny":                           "eight fields",
		"p, , *, *, *, *, *, deny":                            "eight fields",
		"p, *, office, *, *, *, *, deny":                      "subject must be",
		"p, *, role:ofice, *, *, *, *, deny":                  "did you mean office?",
		"p, *, *, note, *, *, *, deny":                        "did you mean notes?",
		"p, *, *, *, off, *, *, deny":                         `no level "off"`,
		"p, *, *, *, *, *, *, Deny":                           "did you mean deny?",
		"p, *, *, *, *, get_clam, *, deny":                    "did you mean get_claim?",
		"p, *, *, notes, *, get_claim, *, deny":               "never apply",
		"p, *, *, claims, write, get_claim, *, deny":          "never apply",
		"p, h, *, *, *, *, *, deny":                           `no firm on this server has the id "h"`,
		"p, *, member:b, *, *, *, *, deny":                    "no member",
		"p, *, *, *, *, *, Storm, deny":                       "no team",
		"p, *, bot:*, *, *, *, *, deny":                       "no bot",
		"p, g, bot:b, *, *, *, *, deny":                       "another firm",
		"p, *, bot:b, *, *, *, u, deny":                       "another firm",
		"p, *, bot:b, money, write, *, *, allow":              "can only deny",
		"p, *, role:office, settings, *, *, t, allow":         "not divided among teams",
		"p, *, role:office, *, *, *, t, allow":                "name the area",
	} {
		lines, err := authz.Parse("mine.csv", "\ufeff# saved on Windows\r\n\r\n"+line+"\r\n")
		got := fmt.Sprint(errors.Join(err, names.Check(lines)))
		if want == "" && (got != "<nil>" || len(lines) != 1) || want != "" && (!strings.HasPrefix(got, "mine.csv line 3: ") || !strings.Contains(got, want)) {
			t.Errorf("%s: got %s, want %q", line, got, want)
		}
	}
	if _, err := authz.Parse("long.csv", strings.Repeat("p,*,*,*,*,*,*,deny\n", authz.MaxLines+1)); err == nil || !strings.Contains(err.Error(), "at most 5000") {
		t.Errorf("too many rules: %v", err)
	}
}

func TestDecisions(t *testing.T) {
	bot := func(level core.Level, teams ...string) *core.Actor {
		return &core.Actor{
			Kind: core.Bot, ID: "b", Firm: core.Firm{ID: "f"},
			Access: core.Access{core.AreaClaims: level}, AllTeams: len(teams) == 0, TeamIDs: teams,
		}
	}
	member := func(role core.Role) *core.Actor {
		return &core.Actor{Kind: core.Member, ID: "m", Role: role, AllTeams: true, TeamIDs: []string{"own"}}
	}
	spec := func(kind op.Kind, areas ...core.Area) *op.Spec {
		return &op.Spec{Name: "act", Kind: kind, Areas: areas}
	}
	read, write := spec(op.Read, core.AreaClaims), spec(op.Write, core.AreaClaims)

	for name, c := range map[string]struct {
		lines string
		actor *core.Actor
		spec  *op.Spec
		want  string
	}{
		"write includes read":       {"", bot(core.Write), read, "{true []}"},
		"read is not write":         {"", bot(core.Read), write, "forbidden_area"},
		"every area is needed":      {"", bot(core.Write), spec(op.Read, core.AreaClaims, core.AreaNotes), "forbidden_area"},
		"no area still has teams":   {"", bot(core.Off, "a", "b"), spec(op.Read), "{false [a b]}"},
		"no policy widens a grant":  {"p, *, bot:b, *, write, *, c, allow", bot(core.Read, "a"), read, "{false [a]}"},
		"deny a team":               {"p, *, role:bot, *, *, *, a, deny", bot(core.Write), read, "{true [a]}"},
		"deny one of its own teams": {"p, *, bot:b, claims, write, *, a, deny", bot(core.Write, "a", "b"), write, "{false [b]}"},
		"deny an operation":         {"p, f, *, *, *, act, *, deny", bot(core.Write), read, "forbidden"},
		"deny in another firm":      {"p, g, *, *, *, *, *, deny", bot(core.Write), read, "{true []}"},
		"denying read denies write": {"p, *, *, claims, read, *, *, deny", bot(core.Write), write, "forbidden_area"},
		"a role can be given more":  {"p, *, role:adjuster, settings, read, *, *, allow", member(core.Adjuster), spec(op.Read, core.AreaSettings), "{true []}"},
		"but deny wins":             {"p, *, member:m, bots, *, *, *, deny\np, f, member:m, bots, write, *, *, allow", member(core.Admin), spec(op.Read, core.AreaBots), "forbidden_area"},
		"no bot holds money":        {"p, *, *, money, write, *, *, allow", bot(core.Write), spec(op.Read, core.AreaMoney), "forbidden_area"},
		"a write with no area":      {"p, *, *, *, write, *, *, deny", bot(core.Write), spec(op.Write), "forbidden"},
		"each area's teams count":   {"p, *, *, claims, *, *, a, deny\np, *, *, notes, *, *, b, deny", member(core.Owner), spec(op.Read, core.AreaClaims, core.AreaNotes), "{true [a b]}"},
		"* spares the account":      {"p, *, *, *, *, *, *, deny", member(core.Office), spec(op.Write, core.AreaAccount), "{true []}"},
		"unless it is named":        {"p, *, *, account, *, *, *, deny", member(core.Office), spec(op.Write, core.AreaAccount), "forbidden_area"},
		"or the operation is":       {"p, *, *, *, *, act, *, deny", member(core.Office), spec(op.Write, core.AreaAccount), "forbidden"},
		"an owner manages bots":     {"", member(core.Owner), spec(op.Write, core.AreaBots), "{true []}"},
		"an admin does not":         {"", member(core.Admin), spec(op.Read, core.AreaBots), "forbidden_area"},
		"office handles no money":   {"", member(core.Office), spec(op.Write, core.AreaMoney), "forbidden_area"},
		"accounting reads claims":   {"", member(core.Accounting), read, "{true []}"},
		"but does not change them":  {"", member(core.Accounting), write, "forbidden_area"},
		"unless on an allowed team": {"p, *, role:accounting, claims, write, *, a, allow", member(core.Accounting), write, "{false [a]}"},
	} {
		scope, _, err := compile(t, c.lines).Authorize(c.actor, c.spec)
		got := fmt.Sprint(scope)
		if err != nil {
			got = string(core.AsError(err).Code)
		}
		if got != c.want {
			t.Errorf("%s: got %s (%v), want %s", name, got, err, c.want)
		}
	}
}
