package contacts

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

type contactView struct {
	ports.Contact
	Claims []Involvement `json:"claims,omitzero"`
	// OmittedAreas names what was left out for lack of access.
	OmittedAreas       []core.Area       `json:"omitted_areas,omitempty"`
	PossibleDuplicates []ports.Duplicate `json:"possible_duplicates,omitempty"`
}

func (m *Module) view(ctx context.Context, contact ports.Contact) (view contactView, err error) {
	view.Contact = contact
	ctx, closed := core.Within(ctx, core.AreaClaims, core.Read)
	if closed != nil {
		view.OmittedAreas = []core.Area{core.AreaClaims}
		return view, nil //nolint:nilerr // a closed area is left out and named
	}
	view.Claims, err = m.Store.Involvements(ctx, contact.ID)
	return view, err
}

var searchContacts = op.Spec{
	Name: "search_contacts", Title: "Search contacts",
	Description: "Finds policyholders and other contacts, latest change first.",
	Kind:        op.Read, Areas: op.In(core.AreaContacts), Audience: op.Tool, Route: op.Get("/contacts"),
	Model: model,
}

type searchInput struct {
	Query string `json:"query" doc:"Any part of a name, email or phone."`
	core.PageQuery
}

func (m *Module) search(ctx context.Context, in searchInput) (core.Page[ports.Contact], error) {
	return m.Store.Search(ctx, in.Query, in.PageQuery)
}

var getContact = op.Spec{
	Name: "get_contact", Title: "Get a contact",
	Description: "A contact's details, and their role on each claim that they are part of.",
	Kind:        op.Read, Areas: op.In(core.AreaContacts), Audience: op.Tool, Route: op.Get("/contacts/{contact_id}"),
}

type contactRef struct {
	ContactID string `json:"contact_id" is:"required"`
}

func (m *Module) get(ctx context.Context, in contactRef) (contactView, error) {
	contact, err := m.Store.Get(ctx, in.ContactID)
	if err != nil {
		return contactView{}, err
	}
	return m.view(ctx, contact)
}

type details struct {
	FirstName    core.Optional[string] `json:"first_name" is:"max=100"`
	MiddleName   core.Optional[string] `json:"middle_name" is:"max=100"`
	LastName     core.Optional[string] `json:"last_name" is:"max=100"`
	Company      core.Optional[string] `json:"company"`
	Email        core.Optional[string] `json:"email" is:"email,max=320"`
	Phone        core.Optional[string] `json:"phone" is:"max=40"`
	AddressLine1 core.Optional[string] `json:"address_line1"`
	AddressLine2 core.Optional[string] `json:"address_line2"`
	City         core.Optional[string] `json:"city" is:"max=100"`
	State        core.Optional[string] `json:"state" is:"region,max=50"`
	PostalCode   core.Optional[string] `json:"postal_code" is:"max=20"`
	Notes        core.Optional[string] `json:"notes" is:"multiline,max=10000"`
}

func (d details) apply(c *ports.Contact) {
	d.FirstName.Apply(&c.FirstName)
	d.MiddleName.Apply(&c.MiddleName)
	d.LastName.Apply(&c.LastName)
	d.Company.Apply(&c.Company)
	d.Email.Apply(&c.Email)
	d.Phone.Apply(&c.Phone)
	d.AddressLine1.Apply(&c.AddressLine1)
	d.AddressLine2.Apply(&c.AddressLine2)
	d.City.Apply(&c.City)
	d.State.Apply(&c.State)
	d.PostalCode.Apply(&c.PostalCode)
	d.Notes.Apply(&c.Notes)
}

var createContact = op.Spec{
	Name: "create_contact", Title: "Create a contact",
	Description: "Adds a contact, given at least a name, email or phone. Try search_contacts first; the reply lists any possible_duplicates.",
	Kind:        op.Write, Areas: op.In(core.AreaContacts), Audience: op.Tool, Route: op.Create("/contacts"),
}

func (m *Module) create(ctx context.Context, in details) (view contactView, err error) {
	in.apply(&view.Contact)
	if err := m.Add(ctx, &view.Contact); err != nil {
		return view, err
	}
	view.Claims = []Involvement{}
	view.PossibleDuplicates, err = m.Duplicates(ctx, view.Contact)
	return view, err
}

var updateContact = op.Spec{
	Name: "update_contact", Title: "Update a contact",
	Description: "Changes the given fields of a contact.",
	Kind:        op.Write, Areas: op.In(core.AreaContacts), Audience: op.Tool, Route: op.Patch("/contacts/{contact_id}"), Overwrites: true,
}

type updateInput struct {
	contactRef
	Changes details `json:"changes" is:"required"`
}

func (m *Module) update(ctx context.Context, in updateInput) (contactView, error) {
	contact, err := m.Store.Lock(ctx, in.ContactID)
	if err != nil {
		return contactView{}, err
	}
	in.Changes.apply(&contact)
	if err := m.Save(ctx, &contact, ""); err != nil {
		return contactView{}, err
	}
	return m.view(ctx, contact)
}
