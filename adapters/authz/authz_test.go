package authz_test

import (
	"fmt"
	"testing"

	"github.com/claimdesk/claimdesk/adapters/authz"
	"github.com/claimdesk/claimdesk/configs"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

func TestDecisions(t *testing.T) {
	bot := func(level core.Level, teams ...string) *core.Actor {
		return &core.Actor{
			Party: core.Party{Kind: core.Bot, ID: "b"}, Firm: core.Firm{ID: "f"},
			Access: core.Access{core.AreaClaims: level}, AllTeams: len(teams) == 0, TeamIDs: teams,
		}
	}
	member := func(role core.Role) *core.Actor {
		return &core.Actor{Party: core.Party{Kind: core.Member, ID: "m"}, Role: role, AllTeams: true, TeamIDs: []string{"own"}}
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
		"an owner manages bots":     {"", member(core.Owner), spec(op.Write, core.AreaBots), "{true []}"},
		"an admin does not":         {"", member(core.Admin), spec(op.Read, core.AreaBots), "forbidden_area"},
		"office handles no money":   {"", member(core.Office), spec(op.Write, core.AreaMoney), "forbidden_area"},
		"accounting reads claims":   {"", member(core.Accounting), read, "{true []}"},
		"but does not change them":  {"", member(core.Accounting), write, "forbidden_area"},
		"unless on an allowed team": {"p, *, role:accounting, claims, write, *, a, allow", member(core.Accounting), write, "{false [a]}"},
	} {
		policy, err := authz.New(configs.Model, configs.Policy+c.lines)
		if err != nil {
			t.Fatal(err)
		}
		scope, err := policy.Authorize(c.actor, c.spec)
		got := fmt.Sprint(scope)
		if err != nil {
			got = string(core.AsError(err).Code)
		}
		if got != c.want {
			t.Errorf("%s: got %s (%v), want %s", name, got, err, c.want)
		}
	}
}
