// Package inspections keeps the visits to a claim's property: when, who attends and what was seen.
package inspections

import (
	"cmp"
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// Type is who inspects, or how.
type Type string

const reinspection Type = "reinspection"

var types = []struct {
	name  Type
	title string
	// byCarrier types meet a carrier's duty to inspect.
	byCarrier bool
}{
	{"field_adjuster", "Field adjuster's inspection", true},
	{"pa_inspection", "Public adjuster's inspection", false},
	{"carrier_inspection", "Carrier's inspection", true},
	{"joint_inspection", "Joint inspection", true},
	{"contractor_inspection", "Contractor's inspection", false},
	{"engineer", "Engineer's inspection", false},
	{"roofer", "Roofer's inspection", false},
	{"plumber", "Plumber's inspection", false},
	{"hygienist", "Hygienist's inspection", false},
	{"virtual", "Virtual inspection", false},
	{reinspection, "Reinspection", true},
}

// Values implements core.Enum.
func (Type) Values() []string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = string(t.name)
	}
	return names
}

// Inspection is one visit to a claim's property.
type Inspection struct {
	core.Record
	ports.OnClaim
	Type                Type                    `json:"inspection_type" gorm:"column:inspection_type"`
	Status              ports.AppointmentStatus `json:"status"`
	ScheduledAt         *time.Time              `json:"scheduled_at"`
	CompletedAt         *time.Time              `json:"completed_at"`
	CarrierAdjusterName string                  `json:"carrier_adjuster_name"`
	AttendeeID          *string                 `json:"pa_assigned_user_id"`
	AttendeeName        string                  `json:"pa_assigned_user_name" gorm:"->"`
	Areas               []string                `json:"areas_to_inspect" gorm:"serializer:json"`
	Documents           []string                `json:"documents_to_have_ready" gorm:"serializer:json"`
	Observations        string                  `json:"observations"`
	CancelReason        string                  `json:"cancel_reason,omitempty"`
	AddedBy             core.Party              `json:"added_by" gorm:"serializer:json" audit:"-"`
}

func (i *Inspection) over() bool { return i.Status == ports.Completed || i.Status == ports.Cancelled }

func (i *Inspection) refuse() error {
	return core.Errorf(core.Conflict, "This inspection is %s. For another visit, use schedule_inspection.", i.Status)
}

// move sets the time, or with nil takes the inspection off the calendar.
func (i *Inspection) move(to *time.Time) error {
	switch {
	case i.over() && (to == i.ScheduledAt || (to != nil && i.ScheduledAt != nil && to.Equal(*i.ScheduledAt))):
		return nil
	case i.over():
		return i.refuse()
	}
	i.ScheduledAt, i.Status = to, ports.Scheduled
	if to == nil {
		i.Status = ports.Unscheduled
	}
	return nil
}

// complete takes the inspection to have happened when it was to, if that time has come.
func (i *Inspection) complete(now time.Time) error {
	switch {
	case i.Status == ports.Cancelled:
		return i.refuse()
	case i.Status == ports.Completed:
	case i.ScheduledAt != nil && i.ScheduledAt.Before(now):
		i.Status, i.CompletedAt = ports.Completed, i.ScheduledAt
	default:
		i.Status, i.CompletedAt = ports.Completed, &now
	}
	return nil
}

// cancel lets a person, but not a bot, take back a completion that was a mistake.
func (i *Inspection) cancel(automated bool, reason string) error {
	if i.Status == ports.Completed && automated {
		return core.Errorf(core.Conflict, "This inspection is completed. If that was a mistake, a person can cancel it.")
	}
	i.Status, i.CompletedAt, i.CancelReason = ports.Cancelled, nil, cmp.Or(reason, i.CancelReason)
	return nil
}

func (i *Inspection) visit() ports.Visit {
	visit := ports.Visit{
		ID: i.ID, At: cmp.Or(i.ScheduledAt, i.CompletedAt), Status: i.Status, CompletedAt: i.CompletedAt,
		CancelReason: i.CancelReason, Repeat: i.Type == reinspection,
	}
	for _, t := range types {
		if t.name == i.Type {
			visit.Title, visit.ByCarrier = t.title, t.byCarrier
		}
	}
	return visit
}

// Store keeps inspections.
type Store interface {
	Get(ctx context.Context, id string) (Inspection, error)
	OfClaim(ctx context.Context, claimID string, page core.PageQuery) (core.Page[Inspection], error)
	AnyCompleted(ctx context.Context, claimID string) (bool, error)
	Insert(ctx context.Context, inspection *Inspection) error
	Update(ctx context.Context, inspection *Inspection) error
}

// Module implements ports.Inspections and the operations on inspections.
type Module struct {
	Store   Store
	Claims  ports.ClaimLookup
	Firms   ports.Firms
	Watcher ports.InspectionWatcher
}

// AnyCompleted implements ports.Inspections.
func (m *Module) AnyCompleted(ctx context.Context, claimID string) (bool, error) {
	return m.Store.AnyCompleted(ctx, claimID)
}

// Complete implements ports.Inspections.
func (m *Module) Complete(ctx context.Context, claimID, id string) error {
	_, err := m.change(ctx, id, func(i *Inspection) error {
		if i.ClaimID != claimID {
			return core.NoSuch("inspection")
		}
		return i.complete(core.Now(ctx))
	})
	return err
}

// Move implements ports.Inspections.
func (m *Module) Move(ctx context.Context, id string, to time.Time) error {
	_, err := m.change(ctx, id, func(i *Inspection) error { return i.move(&to) })
	return err
}

// Cancel implements ports.Inspections.
func (m *Module) Cancel(ctx context.Context, id, reason string) error {
	_, err := m.cancel(ctx, cancelInput{inspectionRef{id}, reason})
	return err
}

// change is the one way that a stored inspection is edited.
func (m *Module) change(ctx context.Context, id string, edit func(*Inspection) error) (Inspection, error) {
	inspection, err := m.Store.Get(ctx, id)
	if err != nil {
		return inspection, err
	}
	if err := edit(&inspection); err != nil {
		return inspection, err
	}
	claim, err := m.Claims.Find(ctx, inspection.ClaimID)
	if err != nil {
		return inspection, err
	}
	return m.save(ctx, claim, inspection, m.Store.Update)
}

func (m *Module) save(ctx context.Context, claim ports.Claim, i Inspection, store func(context.Context, *Inspection) error) (Inspection, error) {
	i.Areas, i.Documents = core.NonNil(i.Areas), core.NonNil(i.Documents)
	if err := store(ctx, &i); err != nil {
		return i, err
	}
	return i, m.Watcher.InspectionChanged(ctx, claim, i.visit())
}
