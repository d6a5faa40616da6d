package web

import (
	"cmp"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/leads"
)

func init() {
	show("/leads", "leads", leadList)
	show("/leads/:id", "lead", lead)
}

type leadRow struct{ leads.Lead }

// Name is what people call the lead.
func (l leadRow) Name() string {
	return cmp.Or(core.JoinWords(" ", l.FirstName, l.LastName), l.Email, l.Phone)
}

// Place is where the loss is.
func (l leadRow) Place() string {
	return core.JoinWords(", ", l.AddressLine1, l.City, core.JoinWords(" ", l.StateOfLoss, l.PostalCode))
}

// Pursued reports whether the firm is still after the lead.
func (l leadRow) Pursued() bool {
	return l.Status != leads.Converted && l.Status != leads.Lost && l.Status != leads.Unqualified
}

type leadsView struct {
	Statuses []option
	Leads    core.Page[leadRow]
}

func leadList(r *request) (v leadsView) {
	r.Title = "Leads"
	v.Statuses = inWords(leads.New.Values())
	v.Leads = r.read[core.Page[leadRow]]("search_leads",
		args{"query": r.Query("q"), "status": r.Query("status"), "assigned_to_user_id": r.Query("adjuster"), "cursor": r.Query("cursor"), "limit": "50"})
	return v
}

func lead(r *request) leadRow {
	found := r.read[leadRow]("get_lead", args{"lead_id": r.c.Param("id")})
	r.Title = found.Name()
	return found
}

func leadLabels(f *form) *form {
	f.groups = []fieldGroup{
		{"Who", []string{"first_name", "last_name", "phone", "email", "preferred_contact_method", "source"}},
		{"Loss", []string{"address_line1", "city", "state_of_loss", "postal_code", "loss_type", "estimated_loss_date", "property_type", "damage_description"}},
		{"Next", []string{"assigned_to_user_id", "follow_up_at", "notes"}},
	}
	f.labels["estimated_loss_date"] = "Date of loss, roughly"
	return f
}
