package store

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/contacts"
	"github.com/claimdesk/claimdesk/ports"
)

var (
	contactTable = table[ports.Contact]{name: "contacts", noun: "contact", reach: byParty}
	partyTable   = table[contacts.Party]{name: "parties", noun: "party", reach: byClaim, area: core.AreaClaims}
)

// Contacts implements contacts.Store.
type Contacts struct{}

func (Contacts) Get(ctx context.Context, id string) (ports.Contact, error) {
	return contactTable.get(ctx, id)
}

func (Contacts) Search(ctx context.Context, query string, page core.PageQuery) (core.Page[ports.Contact], error) {
	return contactTable.page(ctx, listing{page: page, order: changedFirst, search: query})
}

func (Contacts) Insert(ctx context.Context, c *ports.Contact) error {
	return contactTable.insert(ctx, c)
}
func (Contacts) Update(ctx context.Context, c *ports.Contact) error {
	return contactTable.update(ctx, c)
}

func (Contacts) SharingKeys(ctx context.Context, c ports.Contact) ([]ports.Contact, error) {
	return contactTable.sharing(ctx, c.ID,
		key{"email_key", []string{c.EmailKey}}, key{"phone_key", []string{c.PhoneKey}}, key{"name_key", []string{c.NameKey}})
}

func (Contacts) ReindexClaims(ctx context.Context, contact ports.Contact) error {
	// Other teams' claims hold a copy of the name too. Nothing read here reaches the caller.
	everyClaim := table[ports.Claim]{name: claimTable.name, noun: claimTable.noun, reach: wholeFirm, unaudited: true}
	held, err := everyClaim.list(ctx, where("policyholder_id = ?", contact.ID))
	for i := 0; i < len(held) && err == nil; i++ {
		held[i].Index(&contact)
		err = everyClaim.update(ctx, &held[i])
	}
	return err
}

func (Contacts) Party(ctx context.Context, id string) (contacts.Party, error) {
	return partyTable.get(ctx, id)
}

func (Contacts) PartiesOfClaim(ctx context.Context, claimID string) ([]contacts.Party, error) {
	return partyTable.list(ctx, where("claim_id = ?", claimID), orderBy("created_at, id"))
}

func (Contacts) ContactsOfClaim(ctx context.Context, claimID string) ([]ports.Contact, error) {
	onClaim, err := partyTable.query(ctx, where("claim_id = ?", claimID))
	if err != nil {
		return nil, err
	}
	return contactTable.list(ctx, where("contacts.id IN (?)", onClaim.Select("contact_id")))
}

func (Contacts) Involvements(ctx context.Context, contactID string) ([]contacts.Involvement, error) {
	q, err := partyTable.query(ctx, where("contact_id = ?", contactID))
	if err != nil {
		return nil, err
	}
	found := []contacts.Involvement{}
	err = q.Joins("JOIN claims c ON c.firm_id = parties.firm_id AND c.id = parties.claim_id").
		Select("c.id, c.claim_number, c.status, parties.role").Order("parties.claim_id DESC").Find(&found).Error
	return found, err
}

func (Contacts) InsertParty(ctx context.Context, p *contacts.Party) error {
	return partyTable.insert(ctx, p)
}
func (Contacts) RemoveParty(ctx context.Context, p *contacts.Party) error {
	return partyTable.remove(ctx, p)
}
