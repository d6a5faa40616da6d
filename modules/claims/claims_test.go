package claims_test

import (
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func munoz() args {
	return args{
		"policyholder_first_name": " José ", "policyholder_last_name": "Muñoz", "policyholder_phone": "(239) 555-0142",
		"loss_address_line1": "418 Heron Court", "loss_city": "Cape Coral", "loss_state": "florida", "loss_postal_code": "33904",
		"loss_type": "Hurricane", "date_of_loss": "2026-10-09T00:00:00Z", "carrier_claim_number": "001-00-771203",
		"policy_limit": "$385,000", "deductible": "2%", "pa_fee_percent": 12.5, "contract_emergency": false,
		"contract_signed_at": "2026-10-14T15:00:00", "supplemental_notice_dates": []string{"2026-12-01", "2026-11-01"},
	}
}

func TestOpenedClaimReadsBack(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		input := munoz()
		input["assigned_to_user_id"], input["assigned_to_team_id"] = f.Owner.ID, f.NewTeam("Gulf")
		created := f.Bot.Do("create_claim", input).Want(
			"claim_number", "CC-202701-0001", "status", "intake", "phase", "intake",
			"policyholder.first_name", "José", "property.state", "FL", "loss.date", "2026-10-09",
			"contract.pa_fee_percent", "12.5", "contract.emergency", "false", "contract.signed_at", "2026-10-14T19:00:00Z",
			"policy.deductible", "2%", "policy.deductible_amount", "7700.00", "policy.effective_date", "null",
			"milestones.supplemental_notice_dates", `["2026-11-01","2026-12-01"]`, "assignee.name", "Olive Owner", "team.name", "Gulf")
		if read := f.Bot.MCP().Do("get_claim", args{"claim": "cc-202701-0001"}); read.Body != created.Body {
			t.Errorf("created %s\nbut read %s", created.Body, read.Body)
		}
		f.Bot.Do("create_claim", nil).Want("claim_number", "CC-202701-0002", "policyholder", "null", "assignee", "null")
		f.Bot.Refused("get_claim", args{"claim": "CC-202701-0003"}, core.NotFound)
	})
}

func TestSearch(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		f.NewClaim(munoz())
		f.NewClaim(args{"policyholder_first_name": "Dana", "policyholder_last_name": "O’Neal", "loss_address_line1": `50% Off_Ramp "B"`})
		for query, names := range map[string]string{
			"munoz jose": `["José Muñoz"]`, "MUÑ": `["José Muñoz"]`, "239.555.0142": `["José Muñoz"]`, "+1 (239) 555-0142": `["José Muñoz"]`,
			"00100771203": `["José Muñoz"]`, "CC-202701-0001": `["José Muñoz"]`, "fl heron": `["José Muñoz"]`,
			"o'neal": `["Dana O’Neal"]`, "oneal": `["Dana O’Neal"]`, "%": `["Dana O’Neal"]`, "_": `["Dana O’Neal"]`, `"b"`: `["Dana O’Neal"]`,
			"mu_oz": `[]`, "m%z": `[]`, "-": `[]`, `\`: `[]`, "munoz dana": `[]`, "munoz OR dana": `[]`, "": `["Dana O’Neal","José Muñoz"]`,
		} {
			f.Bot.Do("search_claims", args{"query": query}).Want("data.#.policyholder_name", names)
		}
	})
}

func TestUpdate(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := f.NewClaim(munoz())
		change := func(changes args) args { return args{"claim": claim, "changes": changes} }
		model := f.Bot.MCP()

		model.Do("update_claim", change(args{"loss_type": nil, "loss_city": "", "description": "Roof", "pa_fee_percent": nil})).
			Want("loss.type", "Hurricane", "property.city", "Cape Coral", "loss.description", "Roof", "contract.pa_fee_percent", "null")
		model.Do("update_claim", change(args{"clear": "description"})).Want("loss.description", "", "version", "3")
		model.Refused("update_claim", change(args{"loss_type": ""}), core.BadRequest, "at least one field")
		f.Bot.Do("update_claim", change(args{"loss_type": nil, "loss_city": "", "date_of_loss": nil})).
			Want("loss.type", "", "property.city", "", "loss.date", "null", "version", "4")
		f.Bot.Do("update_claim", change(args{"loss_state": "FL"})).Want("version", "4")

		f.Bot.Do("update_claim", change(args{"policyholder_last_name": "Ortega", "loss_type": "Wind"})).
			Want("policyholder.first_name", "José", "policyholder.last_name", "Ortega", "loss.type", "Wind")
		f.Bot.Do("search_claims", args{"query": "ortega"}).Want("data.#.policyholder_name", `["José Ortega"]`)
		f.Bot.Do("search_claims", args{"query": "munoz"}).Want("data.#", "0")
		f.Bot.Do("search_contacts", nil).Want("data.#.last_name", `["Ortega"]`)
	})
}
