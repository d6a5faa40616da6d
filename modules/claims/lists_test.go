package claims_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

// The term is common enough that SQLite leaves its index for a scan.
func TestASweepSeesEachUnchangedClaimOnce(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		const claims = 310
		ids := atOnce(claims, "id", func(i int) apptest.Reply {
			return f.Owner.Try("create_claim", args{"loss_city": fmt.Sprint("Palmetto ", i)})
		})
		f.NewClaim(args{"loss_city": "Naples"})
		seen, changed := map[string]int{}, map[string]bool{}
		for cursor, page := "", 0; page == 0 || cursor != ""; page++ {
			reply := f.Bot.Do("search_claims", args{"query": "palmetto", "status": []string{"intake", "closed"}, "limit": 40, "cursor": cursor})
			for _, id := range reply.Get("data.#.id").Array() {
				seen[id.Str]++
			}
			cursor = reply.Str("next_cursor")
			changed[ids[page*37]] = true
			f.Bot.Do("update_claim", args{"claim": ids[page*37], "changes": args{"loss_type": "Hail"}})
		}
		for _, id := range ids {
			if seen[id] != 1 && !changed[id] {
				t.Errorf("claim %s was seen %d times", id, seen[id])
			}
		}
		if len(seen) > claims {
			t.Errorf("the sweep saw %d claims", len(seen))
		}
		f.Bot.Refused("search_claims", args{"cursor": "page2"}, core.BadRequest, "cursor")
	})
}

func TestUpdatedSinceAndStuckClaims(t *testing.T) {
	apptest.EachAlone(t, nil, func(_ *testing.T, f *apptest.Firm) {
		quiet, noted, closed := f.NewClaim(nil), f.NewClaim(nil), f.NewClaim(nil)
		f.Bot.Do("change_claim_status", args{"claim": closed, "status": "closed", "close_reason": "denied"})
		f.Clock.Advance(13 * 24 * time.Hour)
		f.Bot.Do("add_claim_note", args{"claim": noted, "body": "Called."})
		fresh := f.Bot.Do("create_claim", nil)
		f.Bot.Do("list_stuck_claims", nil).Want("data", "[]")
		f.Clock.Advance(2 * 24 * time.Hour)
		f.Bot.Do("list_stuck_claims", nil).Want("data.#", "1", "data.0.id", quiet)

		f.Bot.Do("search_claims", args{"updated_since": "2027-01-28"}).Want("data.#", "1", "data.0.id", fresh.ID())
		f.Bot.Do("search_claims", args{"updated_since": fresh.Str("updated_at")}).Want("data", "[]")
		f.Bot.Do("search_claims", args{"status": []string{"closed"}}).Want("data.#", "1", "data.0.id", closed)
	})
}

func TestPossibleDuplicates(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		first := f.NewClaim(munoz())
		limited := f.NewBot(args{"preset": "full_access", "team_ids": []string{f.NewTeam("Gulf")}})
		limited.Do("create_claim", munoz()).Want("possible_duplicates", "<absent>")

		reason := `possible_duplicates.#(id=="` + first + `").reason`
		for want, input := range map[string]args{
			"same carrier claim number":                       {"carrier_claim_number": "100771203"},
			"same address, with a date of loss within a week": {"loss_address_line1": "418 heron ct.", "date_of_loss": "2026-10-11"},
			"same policyholder; a date of loss is missing":    {"policyholder_first_name": "munoz", "policyholder_last_name": "JOSE"},
			"<absent>": {"loss_address_line1": "418 Heron Ct", "date_of_loss": "2026-06-01", "policyholder_phone": "2395550142"},
		} {
			f.Bot.Do("create_claim", input).Want(reason, want)
		}
	})
}
