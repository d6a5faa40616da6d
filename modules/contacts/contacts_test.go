package contacts_test

import (
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func TestContacts(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		f.Bot.Refused("create_contact", args{"city": "Naples"}, core.BadRequest, "first_name", "email")
		lee := f.Bot.Do("create_contact", args{"last_name": "Lee", "email": "J.Lee@Example.com", "phone": "239-555-0119", "state": "texas"}).
			Want("state", "TX", "claims", "[]", "possible_duplicates", "<absent>").ID()
		f.Bot.Do("create_contact", args{"email": "j.lee@example.com", "phone": "+1 239 555 0119", "state": "Ontario"}).
			Want("state", "Ontario", "possible_duplicates.0.id", lee, "possible_duplicates.0.reason", "same email and phone")
		f.Bot.Do("search_contacts", args{"query": "(239) 555-0119 j.lee@"}).Want("data.#", "2")
		f.Bot.Refused("update_contact", args{"contact_id": lee, "changes": args{"last_name": "", "email": "", "phone": nil}}, core.BadRequest)
		f.Bot.Do("get_contact", args{"contact_id": lee}).Want("last_name", "Lee")
	})
}

func TestAContactIsInReachThroughItsClaims(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		gulf := f.NewTeam("Gulf")
		bot := f.NewBot(args{"preset": "full_access", "team_ids": []string{gulf}})
		contact := f.Owner.Do("create_contact", args{"last_name": "Reyes"}).ID()
		ref := args{"contact_id": contact}
		bot.Do("get_contact", ref)

		theirs := f.NewClaim(args{"policyholder_contact_id": contact})
		bot.Refused("get_contact", ref, core.NotFound)
		bot.Do("search_contacts", args{"query": "reyes"}).Want("data", "[]")
		bot.Refused("create_claim", args{"policyholder_contact_id": contact}, core.BadRequest, "policyholder_contact_id")

		ours := f.NewClaim(args{"assigned_to_team_id": gulf})
		party := args{"claim": ours, "contact_id": contact, "role": "co_insured"}
		added := f.Owner.Do("add_claim_party", party)
		f.Owner.Refused("add_claim_party", party, core.Conflict, "co_insured")
		bot.Do("get_contact", ref).Want("claims.#", "1", "claims.0.id", ours, "claims.0.role", "co_insured")
		bot.Do("list_claim_parties", args{"claim": ours}).Want("data.#.contact.last_name", `["Reyes"]`)

		bot.Do("update_contact", args{"contact_id": contact, "changes": args{"last_name": "Ortega"}})
		f.Bot.Do("search_claims", args{"query": "ortega"}).Want("data.#", "1", "data.0.id", theirs)

		f.Owner.Do("remove_claim_party", args{"party_id": added.ID()})
		bot.Refused("get_contact", ref, core.NotFound)
	})
}

func TestAreasAreKeptApart(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claimsOnly, contactsOnly := f.NewBot(args{"access": args{"claims": "write"}}), f.NewBot(args{"access": args{"contacts": "read"}})
		claim := claimsOnly.Do("create_claim", args{"policyholder_last_name": "Reyes"})
		contact := claim.Str("policyholder.id")
		claimsOnly.Refused("create_claim", args{"policyholder_contact_id": contact}, core.ForbiddenArea, "contacts")
		contactsOnly.Do("get_contact", args{"contact_id": contact}).Want("claims", "<absent>", "omitted_areas", `["claims"]`)

		other := f.Owner.Do("create_contact", args{"company": "Heron Court LLC"}).ID()
		f.Bot.Do("update_claim", args{"claim": claim.ID(), "changes": args{"policyholder_contact_id": other}})
		f.Bot.Do("get_contact", args{"contact_id": contact}).Want("claims", "[]")
		f.Bot.Do("search_claims", nil).Want("data.0.policyholder_name", "Heron Court LLC")
	})
}

func TestAReplayIsRefusedOnceItsPersonIsAnotherTeamsClient(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		bot := f.NewBot(args{"preset": "full_access", "team_ids": []string{f.NewTeam("Gulf")}})
		person := func(key string) args { return args{"last_name": "Reyes", "idempotency_key": key} }
		contact, lead := bot.Do("create_contact", person("contact")).ID(), bot.Do("create_lead", person("lead")).ID()
		bot.Do("create_contact", person("contact")).Want("id", contact)
		bot.Do("create_lead", person("lead")).Want("id", lead)

		f.Owner.Do("convert_lead", args{"lead_id": lead, "policyholder_contact_id": contact})
		bot.Refused("create_contact", person("contact"), core.NotFound)
		bot.Refused("create_lead", person("lead"), core.NotFound)
	})
}
