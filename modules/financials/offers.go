package financials

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// OfferKind is who named the figure: the firm, the carrier, or an appraisal panel or court.
type OfferKind string

// Values implements core.Enum.
func (OfferKind) Values() []string { return []string{"demand", "offer", "award"} }

// Offer is a step in the negotiation. The accepted one is the settlement.
type Offer struct {
	core.Record
	ports.OnClaim
	Kind       OfferKind  `json:"kind"`
	Amount     core.Money `json:"amount"`
	Date       core.Date  `json:"date"`
	Note       string     `json:"note"`
	DocumentID *string    `json:"document_id"`
	AcceptedAt *core.Date `json:"accepted_at"`
	Author     core.Party `json:"author" gorm:"serializer:json"`
	Voided     *ports.Act `json:"voided" gorm:"serializer:json"`
}

func accepted(offers []Offer) *Offer {
	for _, offer := range offers {
		if offer.AcceptedAt != nil && offer.Voided == nil {
			return &offer
		}
	}
	return nil
}

var recordOffer = op.Spec{
	Name: "record_offer", Title: "Record a demand, offer or award",
	Description: "Adds a figure to the claim's negotiation log. Only a person can accept it.",
	Kind:        op.Write, Areas: inClaims, Audience: op.Bots, Route: op.Create("/claims/{claim}/offers"),
}

type offerInput struct {
	ports.ClaimRef
	Kind       OfferKind  `json:"kind" is:"required" doc:"The firm's demand, the carrier's offer, or an appraisal or court award."`
	Amount     core.Money `json:"amount" is:"required,positive"`
	Date       *core.Date `json:"date" is:"past" doc:"Today if not given."`
	Note       string     `json:"note" is:"multiline,max=2000"`
	DocumentID *string    `json:"document_id" doc:"One of this claim's documents."`
}

func (m *Module) recordOffer(ctx context.Context, in offerInput) (Offer, error) {
	claim, err := m.Claims.Find(ctx, in.Claim)
	if err != nil {
		return Offer{}, err
	}
	offers, err := m.Store.Offers().OfClaim(ctx, claim.ID)
	if err := core.Gather(err, m.checkDocument(ctx, "document_id", claim.ID, in.DocumentID),
		refuseFull("offers", len(keep(offers, func(o Offer) bool { return o.Voided == nil })))); err != nil {
		return Offer{}, err
	}
	offer := Offer{
		OnClaim: ports.On(claim), Kind: in.Kind, Amount: in.Amount, Date: orToday(ctx, in.Date), Note: in.Note,
		DocumentID: in.DocumentID, Author: core.ActorOf(ctx).Party,
	}
	err = m.Store.Offers().Save(ctx, &offer)
	return offer, err
}

type offerRef struct {
	OfferID string `json:"offer_id" is:"required"`
}

// changeOffer applies a change to an offer that is not void.
func (m *Module) changeOffer(ctx context.Context, ref offerRef, change func(*Offer) error) (Offer, error) {
	offer, err := m.Store.Offers().Get(ctx, ref.OfferID)
	if err != nil {
		return offer, err
	}
	if err := refuseVoid("offer", offer.Voided); err != nil {
		return offer, err
	}
	if err := change(&offer); err != nil {
		return offer, err
	}
	if err := m.Store.Offers().Save(ctx, &offer); err != nil {
		return offer, err
	}
	claim, err := m.Claims.Find(ctx, offer.ClaimID)
	if err != nil {
		return offer, err
	}
	return offer, m.Deadlines.Refigure(ctx, claim)
}

var acceptOffer = op.Spec{
	Name: "accept_offer", Title: "Accept an offer",
	Description: "Makes a demand, offer or award the claim's settlement, in place of any that was accepted before.",
	Kind:        op.Write, Areas: inMoney, Reads: inClaims, Overwrites: true,
}

type acceptInput struct {
	offerRef
	AcceptedAt *core.Date `json:"accepted_at" is:"past" doc:"Today if not given."`
}

func (m *Module) acceptOffer(ctx context.Context, in acceptInput) (Offer, error) {
	return m.changeOffer(ctx, in.offerRef, func(offer *Offer) error {
		if in.AcceptedAt != nil || offer.AcceptedAt == nil {
			offer.AcceptedAt = new(orToday(ctx, in.AcceptedAt))
		}
		if offer.AcceptedAt.Before(offer.Date) {
			return core.Invalidf("accepted_at", "cannot be before the %s was made, on %s", offer.Kind, offer.Date)
		}
		offers, err := m.Store.Offers().OfClaim(ctx, offer.ClaimID)
		earlier := accepted(offers)
		if err != nil || earlier == nil || earlier.ID == offer.ID {
			return err
		}
		earlier.AcceptedAt = nil
		return m.Store.Offers().Save(ctx, earlier)
	})
}

var voidOffer = op.Spec{
	Name: "void_offer", Title: "Void an offer",
	Description: "Sets a mistaken demand, offer or award aside. Voiding the accepted one undoes the settlement, and needs the money area.",
	Kind:        op.Write, Areas: inClaims,
}

type voidOfferInput struct {
	offerRef
	why
}

func (m *Module) voidOffer(ctx context.Context, in voidOfferInput) (Offer, error) {
	return m.changeOffer(ctx, in.offerRef, func(offer *Offer) error {
		if offer.Voided = in.act(ctx); offer.AcceptedAt == nil {
			return nil
		}
		claim, err := m.Claims.Find(ctx, offer.ClaimID)
		if err != nil {
			return err
		}
		return core.RequireOn(ctx, claim.TeamID, core.AreaMoney, core.Write)
	})
}
