package cataloguetest

import (
	"slices"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Playing a sample costs more than a refusal, so one walk makes every call that must be refused, and then the rightful one.
func TestEveryOperationRefusesOutsidersAndBadInput(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		if text := s.claim + " " + s.member; len(s.ofFirm(t, text)) < 2 || !slices.Equal(s.ofTeam(t, text), []string{s.claim}) {
			t.Fatal("the stage cannot tell its own records, so nothing below could fail")
		}
		firm, team, access := s.anotherFirm(t), s.anotherTeam(), s.withoutAccess()

		s.changesThenReads(t, func(t *testing.T, o *op.Operation) {
			input := s.sample(t, o)
			keyed := input
			if changes(o) {
				keyed = withKey(input)
			}
			named := s.namedOfTeam(t, o, input)
			teamless := changes(o) && len(named) == 0 // what it acts on belongs to no team, so another team may well do it
			s.unchanged(t, "a refused call", func() {
				t.Run("another firm", func(t *testing.T) { firm.reachesNothing(t, o, input) })
				if !teamless {
					t.Run("another team", func(t *testing.T) { team.reachesNothing(t, o, input, named) })
				}
				t.Run("no access", func(t *testing.T) { access.isRefused(t, o, input) })
				t.Run("bad input", func(t *testing.T) { refusesBadInput(t, o, s.caller(t, o).Pinned(), keyed) })
			})
			if teamless && keptOut(t, o, either(t, o, team.bot, team.member), withKey(input), nil, s.ofTeam) {
				key := keyed[op.KeyField]
				keyed = s.sample(t, o) // that one is used up
				keyed[op.KeyField] = key
			}
			if s.caller(t, o).Do(o.Name, keyed).Replayed {
				t.Error("a refused call took the idempotency key")
			}
			firm.seesNoChange(t, o)
		})
	})
}

// otherFirms are two. The onlooker only reads, so nothing that the stage's firm does may alter what it is told.
type otherFirms struct {
	s                 *stage
	meddler, onlooker *apptest.Firm
	inputs            map[string]args
	answers           map[string]string
}

func (s *stage) anotherFirm(t *testing.T) otherFirms {
	t.Helper()
	f := otherFirms{s, s.NewFirm(t), s.NewFirm(t), map[string]args{}, map[string]string{}}
	s.each(t, reads, func(t *testing.T, o *op.Operation) {
		f.inputs[o.Name] = s.sample(t, o)
		f.answers[o.Name] = f.look(t, o)
	})
	return f
}

func (f otherFirms) look(t *testing.T, o *op.Operation) string {
	t.Helper()
	reply := either(t, o, f.onlooker.Bot, f.onlooker.Owner).Try(o.Name, f.inputs[o.Name])
	for _, secret := range secretsOf(o, nil, reply) { // drawn afresh each time
		reply.Body = strings.ReplaceAll(reply.Body, secret, "")
	}
	return fleeting.ReplaceAllString(reply.Body, "")
}

func (f otherFirms) reachesNothing(t *testing.T, o *op.Operation, input args) {
	t.Helper()
	if named := f.s.ofFirm(t, string(encode(t, input))); reads(o) || len(named) > 0 { // any other call would act on the meddler's own firm
		keptOut(t, o, either(t, o, f.meddler.Bot, f.meddler.Owner), input, named, f.s.ofFirm, core.NotFound, core.BadRequest)
	}
}

func (f otherFirms) seesNoChange(t *testing.T, o *op.Operation) {
	t.Helper()
	if before, asked := f.answers[o.Name]; asked {
		if after := f.look(t, o); after != before {
			t.Errorf("another firm was told\n%.1000s\nand later\n%.1000s", before, after)
		}
	}
}

type otherTeam struct {
	s           *stage
	bot, member *apptest.Caller
}

func (s *stage) anotherTeam() otherTeam {
	keys := []string{s.NewTeam("Keys")}
	return otherTeam{s, s.NewBot(args{"preset": "full_access", "team_ids": keys}), s.NewMember(args{"role": "adjuster", "team_ids": keys, "all_teams": false})}
}

// namedOfTeam returns what the input names of the stage's team.
func (s *stage) namedOfTeam(t *testing.T, o *op.Operation, input args) []string {
	t.Helper()
	text := string(encode(t, input))
	named := s.ofTeam(t, text)
	if changes(o) && slices.Contains(o.Areas, core.AreaClaims) && strings.Contains(text, s.team) {
		named = append(named, s.team) // it would put a claim there
	}
	return named
}

func (team otherTeam) reachesNothing(t *testing.T, o *op.Operation, input args, named []string) {
	t.Helper()
	refusals := []core.Code{core.NotFound, core.BadRequest, core.Forbidden, core.ForbiddenArea}
	if o.Audience != op.People {
		keptOut(t, o, team.bot.In(t), input, named, team.s.ofTeam, refusals[:3]...)
	}
	keptOut(t, o, team.member.In(t), input, named, team.s.ofTeam, refusals...)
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
