package claims_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

func TestBlanksOnANewClaimLeaveItsContactAlone(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		contact := f.Bot.Do("create_contact", args{"last_name": "Reyes", "email": "dana@example.com", "phone": "239-555-0119"}).ID()
		f.Bot.Do("create_claim", args{"policyholder_contact_id": contact, "policyholder_email": nil, "policyholder_phone": "", "policyholder_first_name": "Dana"}).
			Want("policyholder.email", "dana@example.com", "policyholder.phone", "239-555-0119", "policyholder.first_name", "Dana")
	})
}

func TestAModelsEmptyListClearsNothing(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := f.NewClaim(args{"supplemental_notice_dates": []string{"2026-11-01"}})
		const notices = "milestones.supplemental_notice_dates"
		change := args{"claim": claim, "changes": args{"loss_type": "Wind", "supplemental_notice_dates": []string{}}}
		f.Bot.MCP().Do("update_claim", change).Want(notices, `["2026-11-01"]`)
		f.Bot.Do("update_claim", change).Want(notices, "<absent>")
	})
}

func TestAStaleEditIsRefusedThoughItChangesThePolicyholderFirst(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := f.NewClaim(args{"policyholder_last_name": "Reyes"})
		f.Bot.Do("update_claim", args{"claim": claim, "changes": args{"loss_type": "Hail"}})
		owner, err := f.Actors.ByEmail(t.Context(), f.Owner.Email)
		if err != nil {
			t.Fatal(err)
		}
		edit := op.Args{"claim": op.Quote(claim), "changes": []byte(`{"loss_type":"Wind","policyholder_email":"dana@example.com"}`)}
		if _, err := f.Dispatcher.Call(core.WithSeen(t.Context(), core.Seen{claim: 1}), owner, "update_claim", edit, op.Exact); !core.Is(err, core.Conflict) {
			t.Errorf("an edit of version 1 got %v", err)
		}
		if _, err := f.Dispatcher.Call(core.WithSeen(t.Context(), core.Seen{claim: 2}), owner, "update_claim", edit, op.Exact); err != nil {
			t.Errorf("an edit of version 2 got %v", err)
		}
	})
}

func TestEditsOfAClaimAndItsContactTakeTurns(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := f.Bot.Do("create_claim", args{"policyholder_last_name": "Reyes"})
		failures := atOnce(16, "error.message", func(i int) apptest.Reply {
			if i%2 == 0 {
				return f.Bot.Try("update_contact", args{"contact_id": claim.Str("policyholder.id"), "changes": args{"last_name": strconv.Itoa(i)}})
			}
			return f.Bot.Try("update_claim", args{"claim": claim.ID(), "changes": args{"loss_type": strconv.Itoa(i)}})
		})
		if !slices.Equal(failures, []string{""}) {
			t.Errorf("failures: %q", failures)
		}
		f.Bot.Do("get_claim", args{"claim": claim.ID()}).Want("version", "17")
	})
}

func TestAStandInForANumberMakesNoDuplicate(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		unknown := args{"carrier_claim_number": "TBD", "policy_number": "N/A"}
		f.NewClaim(unknown)
		f.Bot.Do("create_claim", unknown).Want("possible_duplicates", "<absent>")
	})
}

func TestTheLatestOfManyLossesAtAnAddressIsADuplicate(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		var loss args
		var latest string
		for year := range 12 {
			loss = args{"loss_address_line1": "1 Marina Towers", "date_of_loss": fmt.Sprintf("%d-09-01", 2015+year)}
			latest = f.NewClaim(loss)
		}
		f.Bot.Do("create_claim", loss).Want("possible_duplicates.#", "1", "possible_duplicates.0.id", latest)
	})
}
