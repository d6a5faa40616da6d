package cataloguetest

import (
	"encoding/json"
	"log/slog"
	"maps"
	"regexp"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func forSamples(t *testing.T) func(*app.Config) {
	t.Helper()
	configure := apptest.ForSamples(t)
	return func(config *app.Config) {
		configure(config)
		config.Log = slog.New(unsabotaged{config.Log.Handler()})
	}
}

// stage is a firm that samples are played in, and a view of its rows that does not go through the product.
type stage struct {
	*apptest.Firm
	*database
	team, member, claim string
}

// onStage runs a test on each database, on a server of its own.
func onStage(t *testing.T, test func(t *testing.T, s *stage)) {
	t.Helper()
	apptest.EachAlone(t, forSamples(t), func(t *testing.T, firm *apptest.Firm) {
		must(t, samples.Prepare(t.Context(), firm.Plugins))
		firm.Settle(t) // the chores that run at start
		test(t, newStage(t, firm, openDatabase(t, firm.Config)))
	})
}

func newStage(t *testing.T, firm *apptest.Firm, db *database) *stage {
	t.Helper()
	s := &stage{Firm: firm, database: db, team: firm.NewTeam("Gulf Coast"), member: firm.NewMember(nil).ID}
	s.claim = s.scene(t).NewClaim()
	return s
}

func (s *stage) scene(t *testing.T) samples.Scene {
	as := func(caller *apptest.Caller) func(string, args) gjson.Result {
		return func(operation string, input args) gjson.Result {
			t.Helper()
			return gjson.Parse(caller.In(t).Do(operation, input).Body)
		}
	}
	return samples.Scene{Claim: s.claim, Team: s.team, Member: s.member, Today: core.DateOf(apptest.Start), Owner: as(s.Owner), Bot: as(s.Bot)}
}

// sample sets up for a valid call and returns its input, with the firm at rest.
func (s *stage) sample(t *testing.T, o *op.Operation) args {
	t.Helper()
	play := samples.For(o.Name)
	if play == nil {
		t.Fatal("there is no sample of it in cmd/app/samples")
	}
	// As plain JSON values, so that a test can reach into it.
	var input args
	must(t, json.Unmarshal(encode(t, play(s.scene(t))), &input))
	s.settle(t)
	return input
}

// caller is who rightly makes the call: the bot where a bot may, and otherwise the owner.
func (s *stage) caller(t *testing.T, o *op.Operation) *apptest.Caller {
	return either(t, o, s.Bot, s.Owner)
}

func either(t *testing.T, o *op.Operation, bot, member *apptest.Caller) *apptest.Caller {
	if o.Audience == op.People {
		return member.In(t)
	}
	return bot.In(t)
}

// surfaces returns the caller on each surface that the operation has.
func surfaces(o *op.Operation, caller *apptest.Caller) []*apptest.Caller {
	if o.Audience == op.Tool && caller.Key != "" {
		return []*apptest.Caller{caller, caller.MCP()}
	}
	return []*apptest.Caller{caller}
}

// each runs a subtest for every operation that keep accepts.
func (s *stage) each(t *testing.T, keep func(*op.Operation) bool, test func(t *testing.T, o *op.Operation)) {
	t.Helper()
	for _, o := range s.Dispatcher.Catalogue().All() {
		if keep(o) {
			t.Run(o.Name, func(t *testing.T) { test(t, o) })
		}
	}
}

func everything(*op.Operation) bool { return true }
func reads(o *op.Operation) bool    { return o.Kind == op.Read }
func changes(o *op.Operation) bool  { return o.Kind != op.Read }
func tools(o *op.Operation) bool    { return o.Audience == op.Tool }

// unchanged fails if the work leaves any trace in the firm.
func (s *stage) unchanged(t *testing.T, what string, work func()) {
	t.Helper()
	before := s.state(t, s.ID)
	work()
	for table, after := range s.state(t, s.ID) {
		if after != before[table] {
			t.Errorf("%s changed %s: %+v became %+v", what, table, before[table], after)
		}
	}
}

func withKey(input args) args {
	keyed := maps.Clone(input)
	keyed[op.KeyField] = core.NewID()
	return keyed
}

var (
	// identifier matches a record's id or a claim's number.
	identifier = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|CC-\d{6}-\d{4,}`)
	// fleeting matches what differs from one moment to the next: readings of the clock, and signed links.
	fleeting = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+Z|"expires_at":"[^"]*"|"url":"[^"]*"`)
)

func encode(t *testing.T, input args) []byte {
	t.Helper()
	data, err := json.Marshal(input)
	must(t, err)
	return data
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
