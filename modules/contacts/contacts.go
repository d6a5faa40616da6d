// Package contacts keeps the people that a firm deals with, and their parts in claims.
package contacts

import (
	"context"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Store keeps contacts and parties.
type Store interface {
	Get(ctx context.Context, id string) (ports.Contact, error)
	// Lock is Get for a change to the contact. It first locks the claims that the change will reach.
	Lock(ctx context.Context, id string) (ports.Contact, error)
	Search(ctx context.Context, query string, page core.PageQuery) (core.Page[ports.Contact], error)
	Insert(ctx context.Context, contact *ports.Contact) error
	// Update is also a change to each claim, on any team, that the contact is the policyholder of, and returns those.
	Update(ctx context.Context, contact *ports.Contact) ([]ports.Claim, error)
	// SharingKeys returns a few other contacts that have one of this one's keys.
	SharingKeys(ctx context.Context, contact ports.Contact) ([]ports.Contact, error)

	Party(ctx context.Context, id string) (Party, error)
	PartiesOfClaim(ctx context.Context, claimID string) ([]Party, error)
	ContactsOfClaim(ctx context.Context, claimID string) ([]ports.Contact, error)
	Involvements(ctx context.Context, contactID string) ([]Involvement, error)
	InsertParty(ctx context.Context, party *Party) error
	RemoveParty(ctx context.Context, party *Party) error
}

// Module implements ports.Contacts and the operations on contacts and parties.
type Module struct {
	Store  Store
	Claims ports.ClaimLookup
	Viewer ports.ClaimViewer
	Events ports.Events
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{
		op.New(searchContacts, m.search),
		op.New(getContact, m.get),
		op.New(createContact, m.create),
		op.New(updateContact, m.update),
		op.New(listParties, m.listParties),
		op.New(addParty, m.addParty),
		op.New(removeParty, m.removeParty),
	}
}

// Get implements ports.Contacts.
func (m *Module) Get(ctx context.Context, id string) (ports.Contact, error) {
	return m.Store.Get(ctx, id)
}

// Add implements ports.Contacts.
func (m *Module) Add(ctx context.Context, contact *ports.Contact) error {
	if err := index(contact); err != nil {
		return err
	}
	if err := m.Store.Insert(ctx, contact); err != nil {
		return err
	}
	return m.Events.Publish(ctx, ports.ContactCreated, contactView{Contact: *contact, Claims: []Involvement{}})
}

// Save implements ports.Contacts.
func (m *Module) Save(ctx context.Context, contact *ports.Contact, savingClaimID string) error {
	if err := index(contact); err != nil {
		return err
	}
	held, err := m.Store.Update(ctx, contact)
	if err != nil || !core.ActorOf(ctx).Firm.HasWebhooks {
		return err
	}
	for _, claim := range held {
		if claim.ID == savingClaimID {
			continue
		}
		view, err := m.Viewer.View(ctx, claim, contact)
		if err == nil {
			err = m.Events.Publish(ctx, ports.ClaimUpdated, view)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func index(c *ports.Contact) error {
	if c.Name()+c.Email+c.Phone == "" {
		return core.Invalidf("first_name", "or last_name, email or phone is required: a contact needs something to be known by")
	}
	c.SearchText = core.SearchText(c.FirstName, c.MiddleName, c.LastName, c.Company, c.Email, core.PhoneDigits(c.Phone))
	c.PersonKeys = ports.KeysOf(c.FirstName, c.LastName, c.Email, c.Phone)
	return nil
}

// Duplicates implements ports.Contacts.
func (m *Module) Duplicates(ctx context.Context, contact ports.Contact) ([]ports.Duplicate, error) {
	others, err := m.Store.SharingKeys(ctx, contact)
	var found []ports.Duplicate
	for _, other := range others {
		op.NamesOthers(ctx)
		found = append(found, ports.Duplicate{
			ID: other.ID, Label: core.JoinWords(", ", other.Name(), other.Email, other.Phone),
			Reason: "same " + strings.Join(contact.Shared(other.PersonKeys), " and "),
		})
	}
	return found, err
}
