package dates

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// KeyDate is an appointment on a claim. One with an InspectionID only reflects
// that inspection, and is changed through it.
type KeyDate struct {
	core.Record
	ports.OnClaim
	Title        string                  `json:"title"`
	Kind         ports.KeyDateKind       `json:"kind"`
	ScheduledAt  time.Time               `json:"scheduled_at"`
	Status       ports.AppointmentStatus `json:"status"`
	Notes        string                  `json:"notes"`
	CompletedAt  *time.Time              `json:"completed_at"`
	CancelReason string                  `json:"cancel_reason,omitempty"`
	InspectionID *string                 `json:"inspection_id"`
	AddedBy      core.Party              `json:"added_by" gorm:"serializer:json" audit:"-"`

	ByCarrier bool `json:"-" audit:"-"`
	// Watched key dates are those that the firm's lists show.
	Watched bool `json:"-" audit:"-"`
}

var addKeyDate = op.Spec{
	Name: "add_key_date", Title: "Add a key date",
	Description: "Puts an appointment, such as a mediation, on a claim's calendar. schedule_inspection adds its own, so do not add that again.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims), Audience: op.Tool, Route: op.Create("/claims/{claim}/key-dates"),
}

type addKeyDateInput struct {
	ports.ClaimRef
	Title       string            `json:"title" is:"required,max=300"`
	ScheduledAt time.Time         `json:"scheduled_at" is:"required" doc:"Firm's time if no offset."`
	Kind        ports.KeyDateKind `json:"kind" is:"default=custom"`
	Notes       string            `json:"notes" is:"multiline,max=5000"`
}

func (m *Module) addKeyDate(ctx context.Context, in addKeyDateInput) (KeyDate, error) {
	claim, err := m.Claims.Find(ctx, in.Claim)
	if err != nil {
		return KeyDate{}, err
	}
	date := KeyDate{
		Title: in.Title, Kind: in.Kind, ScheduledAt: in.ScheduledAt, Notes: in.Notes, Status: ports.Scheduled, AddedBy: core.ActorOf(ctx).Party,
	}
	err = m.saveKeyDate(ctx, claim, &date)
	return date, err
}

func (m *Module) complete(ctx context.Context, claim ports.Claim, id string) (KeyDate, error) {
	date, err := m.Store.KeyDate(ctx, id)
	switch {
	case core.Is(err, core.NotFound) || date.InspectionID != nil: // an inspection with no time has no key date yet
		if err := m.Inspections.Complete(ctx, claim.ID, id); core.Is(err, core.NotFound) {
			return date, core.NoSuch("key date")
		} else if err != nil {
			return date, err
		}
		return m.Store.KeyDate(ctx, id)
	case err != nil:
		return date, err
	case date.ClaimID != claim.ID:
		return date, core.NoSuch("key date")
	case date.Status == ports.Completed:
		return date, nil
	case date.Status == ports.Cancelled:
		return date, over(date)
	}
	date.Status, date.CompletedAt = ports.Completed, new(core.Now(ctx))
	err = m.saveKeyDate(ctx, claim, &date)
	return date, err
}

func over(date KeyDate) error {
	return core.Errorf(core.Conflict, "This key date is %s. If it is to happen again, add another with add_key_date.", date.Status)
}

type keyDateRef struct {
	KeyDateID string `json:"key_date_id" is:"required"`
}

var updateKeyDate = op.Spec{
	Name: "update_key_date", Title: "Move or edit a key date",
	Description: "Changes a key date's time, title, kind or notes. Moving an inspection's key date moves the inspection.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims), Audience: op.Bots, Route: op.Patch("/key-dates/{key_date_id}"), Overwrites: true,
}

type updateKeyDateInput struct {
	keyDateRef
	Changes struct {
		Title       core.Optional[string]            `json:"title" is:"keep,max=300"`
		ScheduledAt core.Optional[time.Time]         `json:"scheduled_at" is:"keep"`
		Kind        core.Optional[ports.KeyDateKind] `json:"kind" is:"keep"`
		Notes       core.Optional[string]            `json:"notes" is:"multiline,max=5000"`
	} `json:"changes" is:"required"`
}

func (m *Module) updateKeyDate(ctx context.Context, in updateKeyDateInput) (KeyDate, error) {
	date, err := m.Store.KeyDate(ctx, in.KeyDateID)
	if err != nil {
		return date, err
	}
	changed := date
	in.Changes.Title.Apply(&changed.Title)
	in.Changes.Kind.Apply(&changed.Kind)
	in.Changes.Notes.Apply(&changed.Notes)
	in.Changes.ScheduledAt.Apply(&changed.ScheduledAt)
	moved := !changed.ScheduledAt.Equal(date.ScheduledAt)
	switch {
	case date.InspectionID != nil && (changed.Title != date.Title || changed.Kind != date.Kind):
		return date, core.Errorf(core.Conflict, "This key date takes its title and kind from an inspection. Change its inspection_type with update_inspection.")
	case moved && date.Status != ports.Scheduled:
		return date, over(date)
	}
	if err := m.Store.UpdateKeyDate(ctx, &changed); err != nil || !moved || date.InspectionID == nil {
		return changed, err
	}
	return changed, m.Inspections.Move(ctx, date.ID, changed.ScheduledAt)
}

var cancelKeyDate = op.Spec{
	Name: "cancel_key_date", Title: "Cancel a key date",
	Description: "Calls off a key date, and its inspection if it has one. It stays on the claim as cancelled.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims), Audience: op.Bots, Route: op.Post("/key-dates/{key_date_id}/cancel"), Overwrites: true,
}

type cancelKeyDateInput struct {
	keyDateRef
	Reason string `json:"reason" is:"multiline,max=2000"`
}

func (m *Module) cancelKeyDate(ctx context.Context, in cancelKeyDateInput) (KeyDate, error) {
	date, err := m.Store.KeyDate(ctx, in.KeyDateID)
	switch {
	case err != nil || date.Status == ports.Cancelled:
		return date, err
	case date.InspectionID != nil:
		if err := m.Inspections.Cancel(ctx, date.ID, in.Reason); err != nil {
			return date, err
		}
		return m.Store.KeyDate(ctx, date.ID)
	case date.Status == ports.Completed:
		return date, over(date)
	}
	date.Status, date.CancelReason, date.Watched = ports.Cancelled, in.Reason, false
	err = m.Store.UpdateKeyDate(ctx, &date)
	return date, err
}
