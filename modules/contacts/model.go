package contacts

import "github.com/claimdesk/claimdesk/core"

var model = core.NewModel("contacts", "Policyholders and other contacts.",
	core.TimeField("updated_at"), core.TextField("name").Means("The full name, or else the company."),
	core.TextField("first_name"), core.TextField("middle_name"), core.TextField("last_name"), core.TextField("company"),
	core.TextField("email"), core.TextField("phone").Means("As it was typed. The query input ignores punctuation."),
	core.TextField("address_line1"), core.TextField("city"), core.StateField("state"), core.TextField("postal_code"),
).Totalled("search_contacts")

var partyModel = core.NewModel("parties", "The contacts on a claim, by role.",
	core.ChoiceField("role", append([]string{string(policyholder)}, policyholder.Values()...)...), core.IDField("contact_id"),
	core.TextField("name"), core.TextField("company"), core.TextField("email"), core.TextField("phone"),
)

var partyReaders = core.Readers[partyView]{
	"id":         func(p partyView) core.Value { return core.TextValue(p.ID) },
	"created_at": func(p partyView) core.Value { return core.TimeValue(p.CreatedAt) },
	"role":       func(p partyView) core.Value { return core.TextValue(p.Role) },
	"contact_id": func(p partyView) core.Value { return core.TextValue(p.ContactID) },
	"name":       func(p partyView) core.Value { return core.TextValue(p.Contact.Name()) },
	"company":    func(p partyView) core.Value { return core.TextValue(p.Contact.Company) },
	"email":      func(p partyView) core.Value { return core.TextValue(p.Contact.Email) },
	"phone":      func(p partyView) core.Value { return core.TextValue(p.Contact.Phone) },
}

var oldestFirst = core.Sort{core.TimeField("created_at").Ascending(), core.IDField("id").Ascending()}
