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
}

func contactList(r *request) core.Page[ports.Contact] {
	r.Title = "Contacts"
	return r.read[core.Page[ports.Contact]]("search_contacts", args{"query": r.Query("q"), "cursor": r.Query("cursor"), "limit": "50"})
}

type contactView struct {
	ports.Contact
	Claims []contacts.Involvement `json:"claims"`
}

func contact(r *request) contactView {
	found := r.read[contactView]("get_contact", args{"contact_id": r.c.Param("id")})
	r.nameClaims(found.Claims, func(on contacts.Involvement) string { return on.ID })
	r.Title = cmp.Or(found.Name(), found.Email, found.Phone)
	return found
}
