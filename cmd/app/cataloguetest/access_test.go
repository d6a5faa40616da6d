package cataloguetest

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/firms"
)

// lacking names, for each area that some role cannot write, such a role, and whether it can still read it.
var lacking = map[core.Area]struct {
	role  core.Role
	reads bool
}{
	core.AreaClaims: {core.Accounting, true}, core.AreaContacts: {core.Accounting, true}, core.AreaCarriers: {core.Accounting, true},
	core.AreaLeads: {core.Accounting, false}, core.AreaEmail: {core.Accounting, false},
	core.AreaMoney: {core.Office, false}, core.AreaSignoffs: {core.Office, false},
	core.AreaSettings: {core.Adjuster, false}, core.AreaBots: {core.Admin, false},
}

// limitedBot can write everywhere but in one area.
type limitedBot struct {
	*apptest.Caller
	tools string
}

func (s *stage) limitedBots() map[op.Need]limitedBot {
	bots := map[op.Need]limitedBot{}
	for _, area := range core.BotAreas {
		for _, level := range []core.Level{core.Off, core.Read} {
			access := core.Access{}
			for _, other := range core.BotAreas {
				access[other] = core.Write
			}
			access[area] = level
			bot := s.NewBot(args{"access": access})
			bots[op.Need{Area: area, Level: level}] = limitedBot{bot, bot.RPC("tools/list", "{}").Get("result.tools.#.name").Raw}
		}
	}
	return bots
}

// limitedCallers each lack something: an area, a role's rights, or a true key.
type limitedCallers struct {
	s        *stage
	bots     map[op.Need]limitedBot
	members  map[core.Role]*apptest.Caller
	impostor apptest.Caller
}

func (s *stage) withoutAccess() *limitedCallers {
	c := &limitedCallers{s, s.limitedBots(), map[core.Role]*apptest.Caller{}, *s.Bot}
	for _, l := range lacking {
		if c.members[l.role] == nil {
			c.members[l.role] = s.NewMember(args{"role": l.role})
		}
	}
	c.impostor.Key += "x"
	return c
}

func (c *limitedCallers) isRefused(t *testing.T, o *op.Operation, input args) {
	t.Helper()
	for _, need := range o.Needs() {
		if l, some := lacking[need.Area]; some && (need.Level == core.Write || !l.reads) {
			c.members[l.role].In(t).Refused(o.Name, input, core.ForbiddenArea)
		}
		for _, held := range []core.Level{core.Off, core.Read} {
			if o.Audience != op.People && !held.Covers(need.Level) {
				c.bots[op.Need{Area: need.Area, Level: held}].isRefused(t, o, input, need.Area)
			}
		}
	}
	c.s.refusesBots(t, o, input)
	if o.Audience != op.People {
		refused(t, o, c.impostor.In(t), input, core.Unauthorized, http.StatusUnauthorized)
	}
}

func (b limitedBot) isRefused(t *testing.T, o *op.Operation, input args, area core.Area) {
	t.Helper()
	refused(t, o, b.In(t), input, core.ForbiddenArea, http.StatusForbidden, string(area))
	if strings.Contains(b.tools, `"`+o.Name+`"`) {
		t.Errorf("it is listed to a bot that lacks %s", area)
	}
}

// refusesBots checks that only tools answer over MCP, and that even the dispatcher keeps a bot from what is for people.
func (s *stage) refusesBots(t *testing.T, o *op.Operation, input args) {
	t.Helper()
	if o.Audience != op.Tool {
		s.Bot.In(t).MCP().Try(o.Name, input).Want("error.code", "-32602")
	}
	if o.Audience == op.People {
		actor, err := s.Actors.ByKey(t.Context(), s.Bot.Key)
		must(t, err)
		raw, err := op.ArgsOf(input)
		must(t, err)
		if _, err := s.Dispatcher.Call(t.Context(), actor, o.Name, raw, op.Exact); !core.Is(err, core.Forbidden) {
			t.Errorf("a bot got %v", err)
		}
	}
}

// refused checks a refusal on each surface, and its status in REST.
func refused(t *testing.T, o *op.Operation, caller *apptest.Caller, input args, code core.Code, status int, words ...string) {
	t.Helper()
	for i, surface := range surfaces(o, caller) {
		if reply := surface.Refused(o.Name, input, code, words...); i == 0 && caller.Key != "" && reply.Status != status {
			t.Errorf("%s came with the status %d, want %d", code, reply.Status, status)
		}
	}
}

func TestLapsedFirmsChangeNothing(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		inputs := map[string]args{}
		// Reads come last, so that no later sample takes away what one is about.
		s.changesThenReads(t, func(t *testing.T, o *op.Operation) { inputs[o.Name] = s.sample(t, o) })
		walk := func(state core.Subscription, test func(t *testing.T, o *op.Operation)) {
			_, err := s.Firms.SetSubscription(t.Context(), firms.Subscribe{FirmID: s.ID, State: state})
			must(t, err)
			t.Run(string(state), func(t *testing.T) {
				s.unchanged(t, "a read or a refused call", func() { s.each(t, everything, test) })
			})
		}

		walk(core.ReadOnly, func(t *testing.T, o *op.Operation) {
			if reads(o) {
				s.caller(t, o).Do(o.Name, inputs[o.Name])
			} else if o.Name != "rotate_bot_key" && o.Name != "disable_plugin" && !slices.Contains(o.Areas, core.AreaAccount) { // a leaked key or password can still be changed
				refused(t, o, s.caller(t, o), inputs[o.Name], core.FirmReadOnly, http.StatusPaymentRequired)
			}
		})
		walk(core.Inactive, func(t *testing.T, o *op.Operation) {
			refused(t, o, s.caller(t, o), inputs[o.Name], core.SubscriptionInactive, http.StatusPaymentRequired)
		})

		_, err := s.Firms.SetSubscription(t.Context(), firms.Subscribe{FirmID: s.ID, State: core.Active})
		must(t, err)
		s.Owner.Do("update_firm_settings", args{"mcp_read_only": true})
		s.unchanged(t, "read-only MCP", func() {
			s.each(t, tools, func(t *testing.T, o *op.Operation) {
				if model := s.Bot.In(t).MCP(); reads(o) {
					model.Do(o.Name, inputs[o.Name])
				} else {
					model.Refused(o.Name, inputs[o.Name], core.MCPReadOnly)
				}
			})
		})
	})
}
