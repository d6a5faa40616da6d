// Package leads keeps prospective claims, until they are converted or given up.
package leads

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Status is where a lead stands.
type Status string

// A lead is Converted by converting it, or arrives so in an import. That is final.
const (
	New                 Status = "new"
	Contacted           Status = "contacted"
	InspectionScheduled Status = "inspection_scheduled"
	ContractSent        Status = "contract_sent"
	Converted           Status = "converted"
	Lost                Status = "lost"
	Unqualified         Status = "unqualified"
)

// pursued lists the statuses of a lead that the firm is still after.
var pursued = []Status{New, Contacted, InspectionScheduled, ContractSent}

// Values implements core.Enum.
func (Status) Values() []string {
	return core.Names(append(slices.Clone(pursued), Converted, Lost, Unqualified)...)
}

// Pursued reports whether the firm is still after a lead in this status.
func (s Status) Pursued() bool { return slices.Contains(pursued, s) }

// Lead is someone with a loss who may become a client.
type Lead struct {
	core.Record
	Status Status `json:"status"`
	// StatusNote is what was said with the last change of status.
	StatusNote string `json:"status_note"`

	FirstName              string `json:"first_name"`
	LastName               string `json:"last_name"`
	Email                  string `json:"email"`
	Phone                  string `json:"phone"`
	Source                 string `json:"source"`
	PreferredContactMethod string `json:"preferred_contact_method"`

	PropertyType      string     `json:"property_type"`
	LossType          string     `json:"loss_type"`
	EstimatedLossDate *core.Date `json:"estimated_loss_date"`
	StateOfLoss       string     `json:"state_of_loss"`
	AddressLine1      string     `json:"address_line1"`
	City              string     `json:"city"`
	PostalCode        string     `json:"postal_code"`
	DamageDescription string     `json:"damage_description"`

	Notes        string     `json:"notes"`
	FollowUpAt   *time.Time `json:"follow_up_at"`
	AssigneeID   *string    `json:"assigned_to_user_id"`
	AssigneeName *string    `json:"assignee_name" gorm:"->"`
	Author       core.Party `json:"author" gorm:"embedded;embeddedPrefix:author_"`

	// ClaimID and ClaimNumber are of the claim that the lead became.
	ClaimID     *string `json:"claim_id"`
	ClaimNumber *string `json:"claim_number"`
	// OmittedAreas names what was left out for lack of access.
	OmittedAreas []core.Area `json:"omitted_areas,omitempty" gorm:"-"`

	// index sets these: the search text, and the keys that find duplicates.
	ports.PersonKeys
	AddressKey string `json:"-" audit:"-"`
	SearchText string `json:"-" audit:"-"`
}

// OwningClaim files the conversion under the claim in the audit trail.
func (l *Lead) OwningClaim() string {
	if l.ClaimID == nil {
		return ""
	}
	return *l.ClaimID
}

func (l *Lead) name() string { return core.JoinWords(" ", l.FirstName, l.LastName) }

func (l *Lead) property() ports.Address {
	return ports.Address{AddressLine1: l.AddressLine1, City: l.City, State: l.StateOfLoss, PostalCode: l.PostalCode}
}

func (l *Lead) index() error {
	if l.name()+l.Email+l.Phone == "" {
		return core.Invalidf("first_name", "or last_name, email or phone is required: a lead needs something to be known by")
	}
	l.PersonKeys, l.AddressKey = ports.KeysOf(l.FirstName, l.LastName, l.Email, l.Phone), l.property().Key()
	l.SearchText = core.SearchText(l.name(), l.Email, core.PhoneDigits(l.Phone), l.property().OneLine())
	return nil
}

// withhold takes out the claim for a caller who may not read claims.
func (l *Lead) withhold(ctx context.Context) {
	if l.ClaimID != nil && !core.Can(ctx, core.AreaClaims, core.Read) {
		l.ClaimID, l.ClaimNumber, l.OmittedAreas = nil, nil, []core.Area{core.AreaClaims}
	}
}

// Store keeps leads. They are open to every team until converted, and are then
// in reach only when their claim is, like the contact that they became.
type Store interface {
	Get(ctx context.Context, id string) (Lead, error)
	Search(ctx context.Context, filter Filter) (core.Page[Lead], error)
	// SharingKeys returns a few other leads that have one of this one's keys, newest first.
	SharingKeys(ctx context.Context, lead Lead) ([]Lead, error)
	Insert(ctx context.Context, lead *Lead) error
	Update(ctx context.Context, lead *Lead) error
}

// Module holds the operations on leads.
type Module struct {
	Store    Store
	Firms    ports.Firms
	Contacts ports.Contacts
	Claims   ports.Claims
	Events   ports.Events
	Index    ports.SemanticIndex
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{
		op.New(listLeads, m.list),
		op.New(searchLeads, m.search),
		op.New(getLead, m.get),
		op.New(createLead, m.create),
		op.New(updateLead, m.update),
		op.New(setLeadStatus, m.setStatus),
		op.New(convertLead, m.convert),
		op.New(importLead, m.importOne),
	}
}

// unconverted locks a lead that may still change.
func (m *Module) unconverted(ctx context.Context, id string) (Lead, error) {
	lead, err := m.Store.Get(ctx, id)
	if err == nil && lead.Status == Converted {
		err = core.Errorf(core.Conflict, "This lead has already been converted. Work on its claim instead; get_lead names it.")
	}
	return lead, err
}

const maxDuplicates = 5

func (m *Module) duplicates(ctx context.Context, lead Lead) ([]ports.Duplicate, error) {
	others, err := m.Store.SharingKeys(ctx, lead)
	var found []ports.Duplicate
	for _, other := range others {
		shared := lead.Shared(other.PersonKeys)
		if sameProperty(lead, other) {
			shared = append(shared, "address")
		}
		if len(shared) > 0 && len(found) < maxDuplicates {
			op.NamesOthers(ctx)
			found = append(found, ports.Duplicate{
				ID: other.ID, Reason: "same " + strings.Join(shared, " and "),
				Label: core.JoinWords(", ", other.name(), other.Email, other.Phone) + " (" + string(other.Status) + ")",
			})
		}
	}
	return found, err
}

// sameProperty allows for a town that is missing, or that goes by two names within one postal code.
func sameProperty(a, b Lead) bool {
	sameTown := a.City == "" || b.City == "" || core.MatchKey(a.City) == core.MatchKey(b.City) ||
		(a.PostalCode != "" && a.PostalCode == b.PostalCode)
	return a.AddressKey != "" && a.AddressKey == b.AddressKey && sameTown
}
