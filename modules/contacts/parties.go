package contacts

import (
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Role is a contact's part in a claim.
type Role string

// policyholder is set through the claim itself, so it is not among the Values.
const policyholder Role = "policyholder"

// Values implements core.Enum.
func (Role) Values() []string {
	return []string{"co_insured", "mortgagee", "desk_adjuster", "field_adjuster", "contractor", "attorney", "appraiser", "umpire", "other"}
}

// Party is a contact in a role on a claim.
type Party struct {
	core.Record
	ports.OnClaim
	ContactID string `json:"contact_id"`
	Role      Role   `json:"role"`
}

// Involvement is a claim as seen from one of its parties.
type Involvement struct {
	ID          string      `json:"id"`
	ClaimNumber string      `json:"claim_number"`
	Status      ports.Stage `json:"status"`
	Role        Role        `json:"role"`
}

type partyView struct {
	Party
	Contact ports.Contact `json:"contact"`
}

// SetPolicyholder implements ports.Contacts.
func (m *Module) SetPolicyholder(ctx context.Context, claim ports.Claim, contactID string) (err error) {
	var parties []Party
	if claim.Version > 1 { // a new claim has none
		if parties, err = m.Store.PartiesOfClaim(ctx, claim.ID); err != nil {
			return err
		}
	}
	if i := slices.IndexFunc(parties, func(p Party) bool { return p.Role == policyholder }); i >= 0 {
		if err := m.Store.RemoveParty(ctx, &parties[i]); err != nil {
			return err
		}
	}
	return m.Store.InsertParty(ctx, &Party{OnClaim: ports.On(claim), ContactID: contactID, Role: policyholder})
}

var listParties = op.Spec{
	Name: "list_claim_parties", Title: "List a claim's parties",
	Description: "Everyone on a claim, with their role and contact details.",
	Kind:        op.Read, Areas: op.In(core.AreaClaims, core.AreaContacts), Audience: op.Bots, Route: op.Get("/claims/{claim}/parties"),
	Snapshot: true,
	Model:    partyModel,
}

type partiesInput struct {
	ports.ClaimRef
	core.ShortQuery
}

func (m *Module) listParties(ctx context.Context, in partiesInput) (page core.Page[partyView], err error) {
	claim, err := m.Claims.Locate(ctx, in.Claim)
	if err != nil {
		return page, err
	}
	parties, err := m.Store.PartiesOfClaim(ctx, claim.ClaimID)
	if err != nil {
		return page, err
	}
	contacts, err := m.Store.ContactsOfClaim(ctx, claim.ClaimID)
	if err != nil {
		return page, err
	}
	views := make([]partyView, len(parties))
	for i, party := range parties {
		views[i] = partyView{party, contacts[slices.IndexFunc(contacts, func(c ports.Contact) bool { return c.ID == party.ContactID })]}
	}
	return partyReaders.Page(ctx, core.PageQuery(in.ShortQuery), partyModel.Name, oldestFirst, views)
}

var addParty = op.Spec{
	Name: "add_claim_party", Title: "Add a party to a claim",
	Description: "Puts an existing contact on a claim in a role. The policyholder is set with update_claim instead.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims), Reads: op.In(core.AreaContacts),
	Audience: op.Bots, Route: op.Create("/claims/{claim}/parties"),
}

type addPartyInput struct {
	ports.ClaimRef
	contactRef
	Role Role `json:"role" is:"required"`
}

func (m *Module) addParty(ctx context.Context, in addPartyInput) (view partyView, err error) {
	claim, err := m.Claims.Find(ctx, in.Claim)
	if err != nil {
		return view, err
	}
	if view.Contact, err = m.Store.Get(ctx, in.ContactID); err != nil {
		return view, err
	}
	view.Party = Party{OnClaim: ports.On(claim), ContactID: in.ContactID, Role: in.Role}
	if err = m.Store.InsertParty(ctx, &view.Party); core.Is(err, core.Conflict) {
		err = core.Errorf(core.Conflict, "That contact is already on this claim as %s.", in.Role)
	}
	return view, err
}

var removeParty = op.Spec{
	Name: "remove_claim_party", Title: "Take a party off a claim",
	Description: "Ends a contact's role on a claim. The contact stays.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims),
}

type partyRef struct {
	PartyID string `json:"party_id" is:"required"`
}

func (m *Module) removeParty(ctx context.Context, in partyRef) (Party, error) {
	party, err := m.Store.Party(ctx, in.PartyID)
	if err != nil {
		return party, err
	}
	if party.Role == policyholder {
		return party, core.Errorf(core.Conflict, "A policyholder cannot be removed, only replaced: send policyholder_contact_id to update_claim.")
	}
	return party, m.Store.RemoveParty(ctx, &party)
}
