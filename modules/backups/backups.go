// Package backups shows a firm when its server was last backed up, and lets it
// decide about the mail and webhooks that a restore has held back.
package backups

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Event is something that happens to the whole server's data.
type Event string

// Attempted and Failed are of nightly backups. RestoredTo is when the restored backup had been taken.
const (
	ByHand     Event = "by_hand"
	Nightly    Event = "nightly"
	Attempted  Event = "attempted"
	Failed     Event = "failed"
	Restored   Event = "restored"
	RestoredTo Event = "restored_to"
)

// Release is one decision about held messages, and how many it moved.
type Release struct {
	core.Record
	Discarded         bool `json:"discarded"`
	Emails            int  `json:"emails"`
	WebhookDeliveries int  `json:"webhook_deliveries"`
}

// Store keeps releases.
type Store interface {
	// Events returns when each last happened. They are the server's, and tell nothing of any firm.
	Events(ctx context.Context) (map[Event]time.Time, error)
	InsertRelease(ctx context.Context, release *Release) error
}

// Module holds the operations.
type Module struct {
	Store  Store
	Mail   ports.HeldMail
	Events ports.HeldEvents
	// Nightly is set when the server takes a backup each night.
	Nightly bool
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{op.New(getStatus, m.status), op.New(ReleaseHeld, m.release)}
}

var getStatus = op.Spec{
	Name: "get_backup_status", Title: "Show the last backup",
	Description: "When the server was last backed up or restored, and the email and webhook deliveries that a restore has held back.",
	Kind:        op.Read, Areas: op.In(core.AreaSettings), Snapshot: true,
}

// Status is the server's last backups, and the firm's held messages.
type Status struct {
	Nightly       bool       `json:"nightly"`
	LastNightlyAt *time.Time `json:"last_nightly_at"`
	LastByHandAt  *time.Time `json:"last_by_hand_at"`
	// FailedAt is set while the latest nightly backup is one that failed.
	FailedAt   *time.Time `json:"failed_at"`
	RestoredAt *time.Time `json:"restored_at"`
	RestoredTo *time.Time `json:"restored_to"`

	HeldEmails            []ports.HeldEmail `json:"held_emails"`
	HeldWebhookDeliveries int               `json:"held_webhook_deliveries"`
	OmittedAreas          []core.Area       `json:"omitted_areas,omitempty"`
}

func (m *Module) status(ctx context.Context, _ op.None) (Status, error) {
	events, err := m.Store.Events(ctx)
	if err != nil {
		return Status{}, err
	}
	last := func(event Event) *time.Time {
		if at, ok := events[event]; ok {
			return &at
		}
		return nil
	}
	s := Status{
		Nightly: m.Nightly, LastNightlyAt: last(Nightly), LastByHandAt: last(ByHand), RestoredAt: last(Restored), RestoredTo: last(RestoredTo),
		HeldEmails: []ports.HeldEmail{},
	}
	if m.Nightly && events[Failed].After(events[Nightly]) {
		s.FailedAt = last(Failed)
	}
	if !core.CallOf(ctx).Scope.Unlimited() || !core.Can(ctx, core.AreaEmail, core.Read) {
		s.OmittedAreas = []core.Area{core.AreaEmail}
	} else if s.HeldEmails, err = m.Mail.Held(ctx); err != nil {
		return s, err
	}
	s.HeldWebhookDeliveries, err = m.Events.CountHeld(ctx)
	return s, err
}

// ReleaseHeld is also what the operator's command calls, for each firm.
var ReleaseHeld = op.Spec{
	Name: "release_held_messages", Title: "Send or discard held messages",
	Description: "Sends, or discards, the email and webhook deliveries that a restore has held back. The earlier server may have sent them already.",
	Kind:        op.Write, Areas: op.In(core.AreaSettings, core.AreaEmail),
}

// Kind is a kind of held message.
type Kind string

// The kinds.
const (
	Emails     Kind = "emails"
	Deliveries Kind = "webhook_deliveries"
)

// Values implements core.Enum.
func (Kind) Values() []string { return core.Names(Emails, Deliveries) }

// ReleaseInput chooses held messages. With nothing set, it sends them all.
type ReleaseInput struct {
	Only    Kind   `json:"only,omitempty" doc:"Leave the other kind held."`
	EmailID string `json:"email_id,omitempty" doc:"Just this email."`
	Discard bool   `json:"discard" doc:"True marks them as not sent."`
}

func (m *Module) release(ctx context.Context, in ReleaseInput) (out Release, err error) {
	if !core.CallOf(ctx).Scope.Unlimited() {
		return out, core.Errorf(core.Forbidden, "Held messages are of every team, so only someone who reaches every team can release them.")
	}
	if in.EmailID != "" && in.Only == Deliveries {
		return out, core.Invalidf("email_id", "cannot be given when only is %s", Deliveries)
	}
	out.Discarded = in.Discard
	if in.Only != Deliveries {
		if out.Emails, err = m.Mail.Release(ctx, in.EmailID, in.Discard); err != nil {
			return out, err
		}
	}
	if in.EmailID != "" && out.Emails == 0 {
		return out, core.NoSuch("held email")
	}
	if in.Only != Emails && in.EmailID == "" {
		if out.WebhookDeliveries, err = m.Events.Release(ctx, in.Discard); err != nil {
			return out, err
		}
	}
	err = m.Store.InsertRelease(ctx, &out)
	return out, err
}
