// Package claims opens, finds, changes and assigns claims, and tells the
// modules that keep something in step with them.
package claims

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Filter narrows the list of claims.
type Filter struct {
	Query        string        `json:"query" doc:"Any part of a claim, carrier claim or policy number, or of the policyholder's name, phone or address."`
	Status       []ports.Stage `json:"status" doc:"Keep only these stages."`
	UpdatedSince *time.Time    `json:"updated_since" is:"startofday" doc:"Changed after this time."`
	AssigneeID   string        `json:"assigned_to_user_id"`
	TeamID       string        `json:"assigned_to_team_id"`
	core.PageQuery
}

// Whole is what one query gives of all that a claim's view shows. It lacks what Index derives, so it cannot be saved.
type Whole struct {
	ports.Claim
	// Policyholder may be nil.
	Policyholder  *ports.Contact      `gorm:"-"`
	CarriersStamp ports.CarriersStamp `gorm:"->"`
}

// Store keeps claims.
type Store interface {
	ports.ClaimLookup
	// Read takes no lock.
	Read(ctx context.Context, idOrNumber string) (*Whole, error)
	Search(ctx context.Context, filter Filter) (core.Page[Summary], error)
	// Quiet is Search, kept to claims on which no member or bot has done anything since a time.
	Quiet(ctx context.Context, filter Filter, since time.Time) (core.Page[Summary], error)
	// WithActivity returns some claims in full, with when a member or bot last did anything on each.
	WithActivity(ctx context.Context, ids []string) ([]ports.StuckClaim, error)
	// Resembling returns some other claims that share the claim's policyholder or one of its keys.
	// For a claim with a file number it leaves out others with one, which their old system kept apart.
	Resembling(ctx context.Context, claim ports.Claim, policyholderIDs []string) ([]ports.Claim, error)
	NextNumber(ctx context.Context) (int64, error)
	Insert(ctx context.Context, claim *ports.Claim) error
	Update(ctx context.Context, claim *ports.Claim) error
}

// Module implements ports.Claims and the operations on claims.
type Module struct {
	Store    Store
	Firms    ports.Firms
	Contacts ports.Contacts
	Carriers ports.Carriers
	Events   ports.Events
	Money    ports.OpeningBooks
	// Watchers are told of each change, in order.
	Watchers []ports.ClaimWatcher
	Viewer   Viewer
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{
		op.New(searchClaims, m.search),
		op.New(listStuckClaims, m.listStuck),
		op.New(getClaim, m.get),
		op.New(createClaim, m.create),
		op.New(updateClaim, m.update),
		op.New(assignClaim, m.assign),
		op.New(importClaim, m.importOne),
	}
}

// Find implements ports.ClaimLookup.
func (m *Module) Find(ctx context.Context, idOrNumber string) (ports.Claim, error) {
	return m.Store.Find(ctx, idOrNumber)
}

// Locate implements ports.ClaimLookup.
func (m *Module) Locate(ctx context.Context, idOrNumber string) (ports.OnClaim, error) {
	return m.Store.Locate(ctx, idOrNumber)
}

// Open implements ports.Claims.
func (m *Module) Open(ctx context.Context, in ports.NewClaim) (ports.ClaimView, error) {
	claim := ports.Claim{Loss: in.Loss, Property: in.Property}
	if in.PolicyholderID != "" {
		claim.PolicyholderID = &in.PolicyholderID
	}
	if err := m.place(ctx, &claim, in.AssigneeID, in.TeamID); err != nil {
		return ports.ClaimView{}, err
	}
	return m.commit(ctx, nil, claim)
}

// Save implements ports.Claims.
func (m *Module) Save(ctx context.Context, before, after ports.Claim) (ports.ClaimView, error) {
	return m.commit(ctx, &before, after)
}

// open places a new claim and gives it its details.
func (m *Module) open(ctx context.Context, claim ports.Claim, assigneeID, teamID string, d details) (ports.ClaimView, error) {
	misplaced := m.place(ctx, &claim, assigneeID, teamID)
	policyholder, err := m.apply(ctx, d, &claim)
	if err := core.Gather(misplaced, err); err != nil {
		return ports.ClaimView{}, err
	}
	return m.commitWith(ctx, nil, claim, policyholder)
}

// commit is commitWith for a caller that does not hold the policyholder.
func (m *Module) commit(ctx context.Context, before *ports.Claim, claim ports.Claim) (ports.ClaimView, error) {
	policyholder, err := m.policyholder(ctx, claim)
	if err != nil {
		return ports.ClaimView{}, err
	}
	return m.commitWith(ctx, before, claim, policyholder)
}

// commitWith is the one way that a claim is written. Before is nil for a new one.
func (m *Module) commitWith(ctx context.Context, before *ports.Claim, claim ports.Claim, policyholder *ports.Contact) (view ports.ClaimView, err error) {
	store, event := m.Store.Update, ports.ClaimUpdated
	if before == nil {
		store, event = m.Store.Insert, ports.ClaimCreated
		n, err := m.Store.NextNumber(ctx)
		if err != nil {
			return view, err
		}
		claim.Status, claim.Number = cmp.Or(claim.Status, ports.Intake), fmt.Sprintf("CC-%s-%04d", core.Today(ctx).Format("200601"), n)
	}
	claim.Index(policyholder)
	claim.Policy.DeductibleAmount = deductibleAmount(claim.Policy)
	if err := store(ctx, &claim); err != nil {
		return view, err
	}
	if policyholder != nil && (before == nil || before.PolicyholderID == nil || *before.PolicyholderID != policyholder.ID) {
		if err := m.Contacts.SetPolicyholder(ctx, claim, policyholder.ID); err != nil {
			return view, err
		}
	}
	if view, err = m.Viewer.View(ctx, claim, policyholder); err != nil || (before != nil && claim.Version == before.Version) {
		return view, err
	}
	if err := m.Events.Publish(ctx, event, view); err != nil {
		return view, err
	}
	for _, watcher := range m.Watchers {
		if err := watcher.ClaimChanged(ctx, before, claim); err != nil {
			return view, err
		}
	}
	return view, nil
}

func (m *Module) policyholder(ctx context.Context, claim ports.Claim) (*ports.Contact, error) {
	if claim.PolicyholderID == nil {
		return nil, nil //nolint:nilnil // a claim need not have one yet
	}
	contact, err := m.Contacts.Get(ctx, *claim.PolicyholderID)
	return &contact, err
}
