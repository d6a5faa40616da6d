package ports

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
)

// Event is something that a firm's webhooks can listen for.
type Event string

// Each event's data is the record as the API returns it.
const (
	ClaimCreated        Event = "claim.created"
	ClaimUpdated        Event = "claim.updated"
	DocumentUploaded    Event = "document.uploaded"
	NoteCreated         Event = "note.created"
	TaskCreated         Event = "task.created"
	TaskCompleted       Event = "task.completed"
	LeadCreated         Event = "lead.created"
	ContactCreated      Event = "contact.created"
	EmailBounced        Event = "email.bounced"
	ApprovalDecided     Event = "approval.decided"
	PaymentRecorded     Event = "payment.recorded"
	DeadlineApproaching Event = "deadline.approaching"
)

// Values implements core.Enum.
func (Event) Values() []string {
	return core.Names(ClaimCreated, ClaimUpdated, DocumentUploaded, NoteCreated, TaskCreated, TaskCompleted,
		LeadCreated, ContactCreated, EmailBounced, ApprovalDecided, PaymentRecorded, DeadlineApproaching)
}

// Events queues deliveries in the caller's transaction.
type Events interface {
	// Publish takes a record that encodes as JSON. It costs nothing in a firm
	// with no webhooks; check core.Firm.HasWebhooks before building a costly record.
	Publish(ctx context.Context, event Event, record any) error
}
