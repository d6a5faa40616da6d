package web

import (
	"cmp"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/contacts"
	"github.com/claimdesk/claimdesk/ports"
)

func init() {
	show("/contacts", "contacts", contactList)
	show("/contacts/:id", "contact", contact)
	show("/carriers", "carriers", carrierList)
}

func contactList(r *request) core.Page[ports.Contact] {
	r.Title = "Contacts"
	return read[core.Page[ports.Contact]](r, "search_contacts", args{"query": r.Query("q"), "cursor": r.Query("cursor"), "limit": "50"})
}

type contactView struct {
	ports.Contact
	Claims []contacts.Involvement `json:"claims"`
}

func contact(r *request) contactView {
	found := read[contactView](r, "get_contact", args{"contact_id": r.c.Param("id")})
	r.Title = cmp.Or(found.Name(), found.Email, found.Phone)
	return found
}

type carrierRow struct {
	Name        string   `json:"name"`
	FormerNames []string `json:"former_names"`
	NAICCode    string   `json:"naic_code"`
	ports.ClaimsDesk
	Notes string           `json:"notes"`
	Saved ports.ClaimsDesk `json:"saved_by_firm"`
	// RecordID and RecordVersion are those of the firm's own record, if it has one.
	RecordID      string `json:"record_id"`
	RecordVersion int64  `json:"record_version"`
}

// Own is what an edit is held against.
func (c carrierRow) Own() core.Record { return core.Record{ID: c.RecordID, Version: c.RecordVersion} }

func carrierList(r *request) []carrierRow {
	r.Title = "Carriers"
	return read[core.Page[carrierRow]](r, "search_carriers", args{"query": r.Query("q"), "limit": "25"}).Data
}
