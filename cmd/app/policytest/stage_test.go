package policytest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

// stage is a firm with a caller of each role, and a claim on each of two teams.
type stage struct {
	*apptest.Firm
	t                 *testing.T
	callers           map[string]*apptest.Caller
	litigation, other samples.Scene
}

// The parts share a server, and so its one policy file, and run in turn.
func TestPolicyFile(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, database string) {
		server := apptest.NewServer(t, database, func(c *app.Config) {
			c.PolicyFile, c.Mail.Outbox = filepath.Join(c.DataDir, "policy.csv"), true
			write(t, c.PolicyFile, "")
		})
		for name, part := range map[string]func(*stage){
			"guide": guide, "reload": reload, "spanning": spanning, "approvals": approvals, "operations": operations, "reports": reports,
			"personal": personal,
			"gathered": gathered,
		} {
			t.Run(name, func(t *testing.T) {
				write(t, server.Config.PolicyFile, "")
				if err := server.ReloadPolicy(t.Context()); err != nil {
					t.Fatal(err)
				}
				part(newStage(t, server))
			})
		}
	})
}

func newStage(t *testing.T, server *apptest.Server) *stage {
	s := &stage{Firm: server.NewFirm(t), t: t}
	s.callers = map[string]*apptest.Caller{"owner": s.Owner, "bot": s.Bot}
	for _, role := range []string{"admin", "adjuster", "office", "accounting"} {
		s.callers[role] = s.NewMember(args{"role": role})
	}
	as := func(c *apptest.Caller) func(string, args) gjson.Result {
		return func(operation string, in args) gjson.Result { return gjson.Parse(c.Do(operation, in).Body) }
	}
	for name, scene := range map[string]*samples.Scene{"Litigation": &s.litigation, "Storm": &s.other} {
		*scene = samples.Scene{Team: s.NewTeam(name), Member: s.callers["adjuster"].ID, Today: core.DateOf(apptest.Start), Owner: as(s.Owner), Bot: as(s.Bot)}
		scene.Claim = scene.NewClaim()
	}
	return s
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func (s *stage) fill(lines ...string) string {
	return strings.NewReplacer("FIRM_ID", s.ID, "BOT_ID", s.Bot.ID, "LITIGATION_TEAM_ID", s.litigation.Team).Replace(strings.Join(lines, "\n"))
}

// enact puts a policy in force.
func (s *stage) enact(lines ...string) {
	s.t.Helper()
	write(s.t, s.Config.PolicyFile, s.fill(lines...))
	if err := s.ReloadPolicy(s.t.Context()); err != nil {
		s.t.Fatal(err)
	}
}

// shows checks whether a reply holds a text.
func (s *stage) shows(want bool, reply apptest.Reply, text string) {
	s.t.Helper()
	if strings.Contains(reply.Body, text) != want {
		s.t.Errorf("holds %q: want %t, in %.1500s", text, want, reply.Body)
	}
}
