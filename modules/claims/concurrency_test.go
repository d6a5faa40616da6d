package claims_test

import (
	"fmt"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

// atOnce makes n calls together and returns the distinct values of a path in their replies.
func atOnce(n int, path string, call func(i int) apptest.Reply) []string {
	values := make([]string, n)
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() { reply := call(i); values[i] = reply.Str(path) + string(reply.Code()) })
	}
	calls.Wait()
	slices.Sort(values)
	return slices.Compact(values)
}

func TestFiftyCallsWithOneKeyMakeOneClaim(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		bots := []*apptest.Caller{f.Bot, f.Bot.MCP()}
		numbers := atOnce(50, "claim_number", func(i int) apptest.Reply {
			return bots[i%2].Try("create_claim", args{"policyholder_last_name": "Reyes", "idempotency_key": "one"})
		})
		if !slices.Equal(numbers, []string{"CC-202701-0001"}) {
			t.Errorf("replies: %v", numbers)
		}
		f.Bot.Do("search_claims", nil).Want("data.#", "1")
		f.Bot.Do("search_contacts", nil).Want("data.#", "1")
	})
}

func TestFiftyKeysMakeFiftyNumbers(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		numbers := atOnce(50, "claim_number", func(i int) apptest.Reply {
			return f.Bot.Try("create_claim", args{"carrier_name": "Harbor Mutual", "idempotency_key": strconv.Itoa(i)})
		})
		var want []string
		for i := range 50 {
			want = append(want, fmt.Sprintf("CC-202701-%04d", i+1))
		}
		if !slices.Equal(numbers, want) {
			t.Errorf("numbers: %v", numbers)
		}
	})
}

func TestConcurrentEditsAreAllKept(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := f.Bot.Do("create_claim", args{"policyholder_last_name": "Reyes"})
		fields := []string{"loss_type", "loss_city", "policy_number", "description", "policyholder_first_name", "policyholder_middle_name"}
		failures := atOnce(len(fields)+1, "error.message", func(i int) apptest.Reply {
			if i == len(fields) {
				return f.Bot.Try("update_contact", args{"contact_id": claim.Str("policyholder.id"), "changes": args{"last_name": "Z"}})
			}
			return f.Bot.Try("update_claim", args{"claim": claim.ID(), "changes": args{fields[i]: "X"}})
		})
		if !slices.Equal(failures, []string{""}) {
			t.Errorf("failures: %q", failures)
		}
		f.Bot.Do("get_claim", args{"claim": claim.ID()}).Want("loss.type", "X", "property.city", "X", "policy.number", "X", "loss.description", "X")
		f.Bot.Do("search_claims", nil).Want("data.0.policyholder_name", "X X Z")
	})
}

func TestIdempotencyKeys(t *testing.T) {
	apptest.EachAlone(t, nil, func(t *testing.T, f *apptest.Firm) {
		gulf, atlantic := f.NewTeam("Gulf"), f.NewTeam("Atlantic")
		bot := f.NewBot(args{"preset": "full_access", "team_ids": []string{gulf}})
		open := func(state string) args { return args{"loss_state": state, "idempotency_key": "k"} }

		bot.Refused("create_claim", open("Atlantis"), core.BadRequest, "loss_state")
		first := bot.MCP().Do("create_claim", open("FL"))
		f.Restart(t)
		if again := bot.Do("create_claim", open(" florida ")); !again.Replayed || again.Status != 201 || again.Body != first.Body {
			t.Errorf("the replay was %d, replayed %v: %s", again.Status, again.Replayed, again.Body)
		}
		bot.Refused("create_claim", open("TX"), core.IdempotencyKeyReused)
		bot.Refused("create_contact", args{"last_name": "Reyes", "idempotency_key": "k"}, core.IdempotencyKeyReused)
		f.Bot.Do("create_claim", open("TX")).Want("claim_number", "CC-202701-0002")

		f.Owner.Do("assign_claim", args{"claim": first.ID(), "assigned_to_team_id": atlantic})
		bot.Refused("create_claim", open("FL"), core.NotFound)

		f.Clock.Advance(24*time.Hour + time.Minute)
		bot.Do("create_claim", open("TX")).Want("claim_number", "CC-202701-0003")

		f.Owner.Do("update_firm_settings", args{"require_idempotency_key": true})
		bot.Refused("create_claim", nil, core.BadRequest, "Idempotency-Key")
	})
}
