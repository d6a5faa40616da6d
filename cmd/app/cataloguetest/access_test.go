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

func TestAnotherFirmReachesNothing(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		// The onlooker only reads, so nothing that this firm does may alter what it is told.
		meddler, onlooker := s.NewFirm(t), s.NewFirm(t)
		inputs, answers := map[string]args{}, map[string]string{}
		look := func(t *testing.T, o *op.Operation) string {
			reply := either(t, o, onlooker.Bot, onlooker.Owner).Try(o.Name, inputs[o.Name])
			for _, secret := range secretsOf(o, nil, reply) { // drawn afresh each time
				reply.Body = strings.ReplaceAll(reply.Body, secret, "")
			}
			return fleeting.ReplaceAllString(reply.Body, "")
		}
		s.each(t, reads, func(t *testing.T, o *op.Operation) {
			inputs[o.Name] = s.sample(t, o)
			answers[o.Name] = look(t, o)
		})

		s.changesThenReads(t, func(t *testing.T, o *op.Operation) {
			input := s.sample(t, o)
			named := s.ofFirm(t, string(encode(t, input)))
			if o.Kind == op.Read || len(named) > 0 { // any other call would act on the meddler's own firm
				s.unchanged(t, "another firm", func() {
					keptOut(t, o, either(t, o, meddler.Bot, meddler.Owner), input, named, s.ofFirm, core.NotFound, core.BadRequest)
				})
			}
			s.caller(t, o).Do(o.Name, input)
			if before, asked := answers[o.Name]; asked {
				if after := look(t, o); after != before {
					t.Errorf("another firm was told\n%.1000s\nand later\n%.1000s", before, after)
				}
			}
		})
	})
}

func TestAnotherTeamReachesNothing(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		keys := []string{s.NewTeam("Keys")}
		bot := s.NewBot(args{"preset": "full_access", "team_ids": keys})
		member := s.NewMember(args{"role": "adjuster", "team_ids": keys, "all_teams": false})

		s.changesThenReads(t, func(t *testing.T, o *op.Operation) {
			input := s.sample(t, o)
			text := string(encode(t, input))
			named := s.ofTeam(t, text)
			if changes(o) && slices.Contains(o.Areas, core.AreaClaims) && strings.Contains(text, s.team) {
				named = append(named, s.team) // it would put a claim there
			}
			if changes(o) && len(named) == 0 { // what it acts on belongs to no team
				if keptOut(t, o, either(t, o, bot, member), withKey(input), nil, s.ofTeam) {
					return
				}
			} else {
				s.unchanged(t, "another team", func() {
					refusals := []core.Code{core.NotFound, core.BadRequest, core.Forbidden, core.ForbiddenArea}
					if o.Audience != op.People {
						keptOut(t, o, bot.In(t), input, named, s.ofTeam, refusals[:3]...)
					}
					keptOut(t, o, member.In(t), input, named, s.ofTeam, refusals...)
				})
			}
			s.caller(t, o).Do(o.Name, input)
		})
	})
}

// changesThenReads leaves the reads for last, when every list has something to give away.
func (s *stage) changesThenReads(t *testing.T, test func(t *testing.T, o *op.Operation)) {
	t.Helper()
	t.Run("changes", func(t *testing.T) { s.each(t, changes, test) })
	t.Run("reads", func(t *testing.T) { s.each(t, reads, test) })
}

// keptOut makes an outsider's call, and reports whether it was carried out. If
// it names hidden records it must get one of the refusals, and no answer may hold one that it did not name.
func keptOut(
	t *testing.T, o *op.Operation, outsider *apptest.Caller, input args,
	named []string, hidden func(*testing.T, string) []string, refusals ...core.Code,
) (done bool) {
	t.Helper()
	for _, caller := range surfaces(o, outsider) {
		reply := caller.Try(o.Name, input)
		if o.Each != nil && reply.Str("succeeded") == "0" { // its rows are refused, not the call
			reply.Body = reply.Get("results.0").Raw
		}
		if code := reply.Code(); code == core.Internal || (len(named) > 0 && !slices.Contains(refusals, code)) {
			t.Errorf("an outsider who named %v got %.1000s", named, reply.Body)
		}
		if shown := slices.DeleteFunc(hidden(t, reply.Body), func(id string) bool { return slices.Contains(named, id) }); len(shown) > 0 {
			t.Errorf("an outsider was shown %v in %.1000s", shown, reply.Body)
		}
		done = reply.Code() == ""
	}
	return done
}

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

func TestCallersWithoutAccessAreRefused(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		bots, members := s.limitedBots(), map[core.Role]*apptest.Caller{}
		for _, role := range core.Owner.Values() {
			members[core.Role(role)] = s.NewMember(args{"role": role})
		}
		impostor := *s.Bot
		impostor.Key += "x"

		s.each(t, everything, func(t *testing.T, o *op.Operation) {
			input := s.sample(t, o)
			s.unchanged(t, "a refused call", func() {
				for _, need := range o.Needs() {
					if l, some := lacking[need.Area]; some && (need.Level == core.Write || !l.reads) {
						members[l.role].In(t).Refused(o.Name, input, core.ForbiddenArea)
					}
					for _, held := range []core.Level{core.Off, core.Read} {
						if o.Audience != op.People && !held.Covers(need.Level) {
							bots[op.Need{Area: need.Area, Level: held}].isRefused(t, o, input, need.Area)
						}
					}
				}
				s.refusesBots(t, o, input)
				if o.Audience != op.People {
					refused(t, o, impostor.In(t), input, core.Unauthorized, http.StatusUnauthorized)
				}
			})
		})
	})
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
