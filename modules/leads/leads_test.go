package leads_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func munoz() args {
	return args{
		"first_name": "José", "last_name": "Muñoz", "email": "jose@example.com", "phone": "(239) 555-0142",
		"source": "Roofer", "preferred_contact_method": "text", "property_type": "Duplex", "loss_type": "Wind",
		"estimated_loss_date": "2026-10-09T00:00:00Z", "state_of_loss": "florida", "address_line1": "418 Heron Court", "city": "Cape Coral",
		"postal_code": "33904", "damage_description": "Shingles gone", "notes": "Has a dog", "follow_up_at": "2027-01-18T10:00:00",
	}
}

func TestEditAndFind(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		f.Bot.Refused("create_lead", args{"notes": "?", "assigned_to_user_id": "x"}, core.BadRequest, "first_name", "assigned_to_user_id")
		id := f.Bot.Do("create_lead", munoz()).Want("status", "new", "state_of_loss", "FL", "estimated_loss_date", "2026-10-09",
			"follow_up_at", "2027-01-18T15:00:00Z", "claim_id", "null", "possible_duplicates", "<absent>").ID()
		lost := f.Bot.Do("create_lead", args{"first_name": "Dana", "follow_up_at": "2027-01-10"}).ID()
		f.Bot.Refused("update_lead", args{"lead_id": lost, "changes": args{"first_name": nil}}, core.BadRequest, "first_name")
		f.Bot.Refused("set_lead_status", args{"lead_id": lost, "status": "converted"}, core.BadRequest, "status")
		f.Bot.Do("set_lead_status", args{"lead_id": lost, "status": "lost", "note": "Hired another firm"}).Want("status_note", "Hired another firm")
		f.Bot.Do("update_lead", args{"lead_id": id, "changes": args{"last_name": "Núñez", "assigned_to_user_id": f.Owner.ID}}).
			Want("assignee_name", "Olive Owner", "notes", "Has a dog")

		f.Bot.Do("list_leads", args{"status": "lost"}).Want("data.#.first_name", `["Dana"]`)
		for _, filter := range []args{
			{"query": "nunez jose"}, {"query": "239.555.0142"}, {"query": "heron", "status": "new,lost"}, {"query": "41", "status": "new,lost"},
			{"assigned_to_user_id": f.Owner.ID}, {"follow_up_by": "2027-01-18"},
		} {
			f.Bot.Do("search_leads", filter).Want("data.#.first_name", `["José"]`)
		}
		f.Bot.Do("search_leads", args{"query": "munoz"}).Want("data", "[]")
		f.Bot.Do("search_leads", args{"follow_up_by": "2027-01-17"}).Want("data", "[]")
	})
}

func TestPossibleDuplicates(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		id := f.Bot.Do("create_lead", munoz()).ID()
		f.Bot.Do("create_lead", args{"first_name": "munoz", "last_name": "JOSE", "phone": "+1 239 555 0142"}).
			Want("possible_duplicates.0.id", id, "possible_duplicates.#.reason", `["same name and phone"]`)
		f.Bot.Do("create_lead", args{"first_name": "Ana", "address_line1": "418 heron ct.", "city": "Tampa"}).Want("possible_duplicates", "<absent>")
		f.Bot.Do("create_lead", args{"first_name": "Ana", "address_line1": "418 heron ct.", "city": "Cape Coral"}).
			Want("possible_duplicates.#.reason", `["same address"]`)
	})
}

func TestConversionLosesNothing(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		input := munoz()
		input["assigned_to_user_id"] = f.Owner.ID
		lead := args{"lead_id": f.Bot.Do("create_lead", input).ID()}
		claim := f.Bot.Do("convert_lead", lead).Want("status", "converted", "claim_number", "CC-202701-0001").Str("claim_id")
		contact := f.Bot.Do("get_claim", args{"claim": claim}).Want(
			"policyholder.last_name", "Muñoz", "policyholder.email", "jose@example.com", "policyholder.phone", "(239) 555-0142",
			"property.address_line1", "418 Heron Court", "property.city", "Cape Coral", "property.state", "FL", "property.postal_code", "33904",
			"loss.type", "Wind", "loss.date", "2026-10-09", "loss.description", "Shingles gone", "assignee.id", f.Owner.ID,
			"loss.adjuster_observations", "From the lead\nSource: Roofer\nPrefers contact by: text\nProperty type: Duplex\n"+
				"Date of loss: 2026-10-09, an estimate. Confirm it, since deadlines run from it.\nFollow up: 2027-01-18 10:00 AM EST\nNotes: Has a dog",
		).Str("policyholder.id")
		f.Bot.Refused("set_lead_status", args{"lead_id": lead["lead_id"], "status": "new"}, core.Conflict, "converted")

		// A returning client, with a new number, a long story, and an adjuster who has left.
		long, gone := strings.Repeat("é", 10000), f.NewMember(nil)
		id := f.Bot.Do("create_lead", args{"phone": "555-0199", "damage_description": long, "state_of_loss": "Fla", "assigned_to_user_id": gone.ID}).ID()
		f.Owner.Do("update_member", args{"user_id": gone.ID, "disabled": true})
		again := args{"lead_id": id, "policyholder_contact_id": contact}
		f.Bot.Refused("convert_lead", again, core.BadRequest, "state_of_loss", "update_lead")
		f.Bot.Do("update_lead", args{"lead_id": id, "changes": args{"state_of_loss": "FL"}})
		f.Bot.Do("convert_lead", again).Want("claim.policyholder.id", contact, "claim.assignee", "null",
			"claim.loss.client_reported_facts", long, "claim.loss.adjuster_observations", "From the lead\nPhone: 555-0199")
		f.Bot.Do("search_contacts", nil).Want("data.#", "1")
	})
}

func TestConversionReportsTheSameLoss(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		convert := func(by *apptest.Caller) apptest.Reply {
			return by.Do("convert_lead", args{"lead_id": by.Do("create_lead", munoz()).ID()})
		}
		first := convert(f.Bot).Want("possible_duplicates", "<absent>")
		convert(f.Bot).Want("possible_duplicates.#", "2", "possible_duplicates.0.claim_number", first.Str("claim_number"),
			"possible_duplicates.0.reason", "same address, with a date of loss within a week", "possible_duplicates.1.id", first.Str("claim.policyholder.id"))
		convert(f.NewBot(args{"preset": "full_access", "team_ids": []string{f.NewTeam("Keys")}})).Want("possible_duplicates", "<absent>")
	})
}

func TestConversionHappensOnce(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		lead := args{"lead_id": f.Bot.Do("create_lead", munoz()).ID()}
		var group sync.WaitGroup
		for range 6 {
			group.Go(func() {
				if reply := f.Bot.Try("convert_lead", lead); reply.Code() != "" && reply.Code() != core.Conflict {
					t.Error(reply.Body)
				}
			})
		}
		group.Wait()
		f.Bot.Do("search_claims", nil).Want("data.#", "1")
		f.Bot.Do("search_contacts", nil).Want("data.#", "1")
	})
}

func TestConvertedLeadGoesWithItsClaim(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		gulf, keys := f.NewTeam("Gulf"), f.NewTeam("Keys")
		ours := f.NewBot(args{"preset": "full_access", "team_ids": []string{gulf}})
		theirs := f.NewBot(args{"preset": "full_access", "team_ids": []string{keys}})
		id := theirs.Do("create_lead", munoz()).ID()
		lead := args{"lead_id": id}

		ours.Refused("convert_lead", args{"lead_id": id, "assigned_to_team_id": keys}, core.Forbidden)
		claim := ours.Do("convert_lead", lead).Want("claim.team.id", gulf).Str("claim_id")
		ours.Do("get_lead", lead).Want("claim_id", claim)

		theirs.Refused("get_lead", lead, core.NotFound)
		theirs.Refused("convert_lead", lead, core.NotFound)
		theirs.Do("search_leads", args{"query": "munoz"}).Want("data", "[]")
		theirs.Do("create_lead", munoz()).Want("possible_duplicates", "<absent>")

		noClaims := f.NewBot(args{"access": args{"leads": "read"}})
		noClaims.Do("get_lead", lead).Want("status", "converted", "claim_id", "null", "claim_number", "null", "omitted_areas", `["claims"]`)
		noClaims.Do("list_leads", nil).Want("data.#.claim_id", "[null,null]")
	})
}
