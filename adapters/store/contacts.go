package store

import (
	"context"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/contacts"
	"github.com/claimdesk/claimdesk/ports"
)

var (
	contactTable = table[ports.Contact]{name: "contacts", noun: "contact", reach: byParty, area: core.AreaContacts}
	partyTable   = table[contacts.Party]{name: "parties", noun: "party", reach: byClaim, area: core.AreaClaims}
	// heldClaims is for a change to a policyholder, which reaches other teams' claims too. Nothing read from it is shown to the caller.
	heldClaims = table[ports.Claim]{derived: claimTable.derived, name: claimTable.name, noun: claimTable.noun, reach: wholeFirm, unaudited: true}
)

// Contacts implements contacts.Store.
type Contacts struct{}

func (Contacts) Get(ctx context.Context, id string) (ports.Contact, error) {
	return contactTable.get(ctx, id)
}

// Lock takes claims before the contact, as an edit of a claim does, so that the two cannot deadlock.
func (Contacts) Lock(ctx context.Context, id string) (ports.Contact, error) {
	h, err := writeHandle(ctx)
	if err == nil && h.dialect.rowLock() != "" {
		err = h.scoped(heldClaims.name, heldClaims.reach, where("policyholder_id = ?", id)).
			Clauses(clause.Locking{Strength: h.dialect.rowLock()}).Order("id").Pluck("id", new([]string)).Error
	}
	if err != nil {
		return ports.Contact{}, err
	}
	return contactTable.get(ctx, id)
}

func (Contacts) Search(ctx context.Context, query string, page core.PageQuery) (core.Page[ports.Contact], error) {
	return contactTable.page(ctx, listing{page: page, order: changedFirst, search: query})
}

func (Contacts) Insert(ctx context.Context, c *ports.Contact) error {
	return contactTable.insert(ctx, c)
}

func (Contacts) Update(ctx context.Context, c *ports.Contact) ([]ports.Claim, error) {
	h, err := writeHandle(ctx)
	if err != nil {
		return nil, err
	}
	mark, version := h.journal.mark(), c.Version
	if err := contactTable.update(ctx, c); err != nil || c.Version == version {
		return nil, err
	}
	held, err := heldClaims.list(ctx, where("policyholder_id = ?", c.ID))
	if err != nil || len(held) == 0 {
		return nil, err
	}
	ids := make([]string, len(held))
	for i := range held {
		ids[i] = held[i].ID
		if err := followPolicyholder(ctx, h, &held[i], c); err != nil {
			return nil, err
		}
	}
	h.journal.fileUnder(mark, ids)
	return held, nil
}

// followPolicyholder refreshes a claim's copy of the name. A claim includes its
// policyholder, so it counts as changed even when that copy is the same.
func followPolicyholder(ctx context.Context, h *handle, claim *ports.Claim, policyholder *ports.Contact) error {
	version := claim.Version
	claim.Index(policyholder)
	if err := heldClaims.update(ctx, claim); err != nil || claim.Version != version {
		return err
	}
	// Once the claim bears this call's time, update no longer holds it against what a person saw.
	if seen, said := core.SeenVersion(ctx, claim.ID); said && seen != version && !claim.UpdatedAt.Equal(h.call.Now) {
		return errStale
	}
	return h.scoped(heldClaims.name, heldClaims.reach, where("id = ?", claim.ID)).
		Updates(map[string]any{"version": gorm.Expr("version + 1"), "updated_at": h.call.Now}).Error
}

func (Contacts) SharingKeys(ctx context.Context, c ports.Contact) ([]ports.Contact, error) {
	return contactTable.sharing(ctx, c.ID, "TRUE",
		key{"email_key", []string{c.EmailKey}}, key{"phone_key", []string{c.PhoneKey}}, key{"name_key", []string{c.NameKey}})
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
