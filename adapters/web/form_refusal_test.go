package web_test

import (
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
)

func TestEveryDuplicateLeadsToItsOwnPage(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	const phone, street = "239-555-0177", "77 Pelican Way"
	claim := f.NewClaim(args{"policyholder_last_name": "Reyes", "policyholder_phone": phone, "loss_address_line1": street, "loss_city": "Naples", "loss_state": "FL", "date_of_loss": "2026-09-28"})
	contact := f.Bot.Do("get_claim", args{"claim": claim}).Str("policyholder.id")
	lead := f.Owner.Do("create_lead", args{
		"last_name": "Whitfield", "phone": phone, "address_line1": street, "city": "Naples", "state_of_loss": "FL", "estimated_loss_date": "2026-09-28",
	}).ID()
	client := webtest.NewClient(t, f.Server, f.Owner)
	holds(t, submit(t, client, "/leads/"+lead, "convert_lead"), `<li><a href="/claims/`+claim, `<li><a href="/contacts/`+contact)
	holds(t, submit(t, client, "/leads", "create_lead", "phone", phone), `<li><a href="/leads/`+lead)
	holds(t, submit(t, client, "/contacts", "create_contact", "last_name", "Reyes", "phone", phone), `<li><a href="/contacts/`+contact)
}

func TestARefusalLeadsToWhereItIsPutRight(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	at := "/claims/" + f.NewClaim(args{"policyholder_last_name": "Reyes"})
	owner, adjuster := webtest.NewClient(t, f.Server, f.Owner), webtest.NewClient(t, f.Server, f.NewMember(nil))
	holds(t, submit(t, owner, at+"/email", "generate_letter"),
		"The firm's address is missing.", `"/settings">Go to Settings`, at+`/details">Go to Details`, "!update firm settings", "!update claim")
	holds(t, submit(t, adjuster, at+"/email", "generate_letter"), "The firm's address is missing.", "!Go to Settings")

	holds(t, owner.Get("/"), "Fill in your letterhead")
	holds(t, adjuster.Get("/"), "!Fill in your letterhead")
	estimatedClaim(f)
	holds(t, owner.Get("/"), "!Fill in your letterhead")
}
