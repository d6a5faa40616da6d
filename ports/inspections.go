package ports

import (
	"context"
	"time"
)

// AppointmentStatus is where an inspection or a key date stands.
type AppointmentStatus string

// Only an inspection can be unscheduled.
const (
	Unscheduled AppointmentStatus = "unscheduled"
	Scheduled   AppointmentStatus = "scheduled"
	Completed   AppointmentStatus = "completed"
	Cancelled   AppointmentStatus = "cancelled"
)

// Inspections keeps visits to the property.
type Inspections interface {
	// AnyCompleted reports whether the claim has a completed inspection.
	AnyCompleted(ctx context.Context, claimID string) (bool, error)
	// Complete is NotFound for an inspection that is not the claim's.
	Complete(ctx context.Context, claimID, id string) error
	Move(ctx context.Context, id string, to time.Time) error
	Cancel(ctx context.Context, id, reason string) error
}

// Visit is an inspection as a calendar sees it.
type Visit struct {
	ID    string
	Title string
	// At is nil while the inspection has no time.
	At           *time.Time
	Status       AppointmentStatus
	CompletedAt  *time.Time
	CancelReason string
	// Repeat marks a reinspection, and ByCarrier one that the carrier makes in person.
	Repeat, ByCarrier bool
}

// InspectionWatcher keeps key dates and deadlines in step with inspections.
type InspectionWatcher interface {
	// InspectionChanged runs in the transaction that changed the inspection.
	InspectionChanged(ctx context.Context, claim Claim, visit Visit) error
}
