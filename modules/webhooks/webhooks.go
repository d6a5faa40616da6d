// Package webhooks tells a firm's other systems what happens in Claimdesk.
//
// Publishing an event stores a delivery for each webhook that listens, in the
// transaction of the change itself. Jobs then send what is due.
package webhooks

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/core/vault"
	"github.com/claimdesk/claimdesk/ports"
)

// Webhook is an address that listens for some events.
type Webhook struct {
	core.Record
	URL         string        `json:"url"`
	Description string        `json:"description"`
	Events      []ports.Event `json:"events" gorm:"serializer:json"`
	Enabled     bool          `json:"enabled"`
	// DisabledReason is empty while the webhook is on.
	DisabledReason string `json:"disabled_reason"`
	// FailuresInARow and FailingSince count from the last success.
	FailuresInARow int        `json:"failures_in_a_row" gorm:"column:failures_in_a_row" audit:"-"`
	FailingSince   *time.Time `json:"failing_since" audit:"-"`
	SealedSecret   string     `json:"-" audit:"secret"`
}

// Status is how far a delivery has got.
type Status string

// Held is for a delivery that was waiting in a backup that has been restored. Skipped is
// for one that was then discarded, or that came due while the firm's subscription had lapsed.
const (
	Pending   Status = "pending"
	Held      Status = "held"
	Sending   Status = "sending"
	Delivered Status = "delivered"
	Failed    Status = "failed"
	Skipped   Status = "skipped"
)

// Values implements core.Enum.
func (Status) Values() []string {
	return core.Names(Pending, Held, Sending, Delivered, Failed, Skipped)
}

// Delivery is one event on its way to one webhook.
type Delivery struct {
	core.Record
	WebhookID string      `json:"webhook_id"`
	EventID   string      `json:"event_id"`
	Event     ports.Event `json:"event"`
	Status    Status      `json:"status"`
	// NextAttemptAt is nil once the delivery has ended. While it is being sent, it is when the sender is given up for dead.
	NextAttemptAt *time.Time `json:"next_attempt_at"`
	Attempts      []Attempt  `json:"attempts" gorm:"serializer:json"`
	// Body is kept as text, so that every attempt sends the same bytes.
	Body string `json:"-" audit:"-"`
}

// Attempt is one request to the receiver.
type Attempt struct {
	At         time.Time `json:"at"`
	DurationMS int64     `json:"duration_ms"`
	// ResponseStatus is nil when no answer came.
	ResponseStatus *int `json:"response_status"`
	// Error is empty when the attempt succeeded.
	Error string `json:"error"`
}

// Store keeps webhooks and their deliveries. A webhook's lock covers its deliveries, and is taken before the firm's.
type Store interface {
	LockFirm(ctx context.Context) error
	// MarkFirm brings core.Firm.HasWebhooks up to date.
	MarkFirm(ctx context.Context) error

	// Get locks the webhook, in a write.
	Get(ctx context.Context, id string) (Webhook, error)
	All(ctx context.Context) ([]Webhook, error)
	Insert(ctx context.Context, webhook *Webhook) error
	Update(ctx context.Context, webhook *Webhook) error
	Remove(ctx context.Context, webhook *Webhook) error

	Delivery(ctx context.Context, id string) (Delivery, error)
	// Deliveries leaves their bodies out.
	Deliveries(ctx context.Context, filter Filter) (core.Page[Delivery], error)
	InsertDelivery(ctx context.Context, delivery *Delivery) error
	// InsertDeliveryByHand is InsertDelivery for one that a person asked for, which the audit trail shows.
	InsertDeliveryByHand(ctx context.Context, delivery *Delivery) error
	UpdateDelivery(ctx context.Context, delivery *Delivery) error
	// NextDue returns the delivery that has been due for longest, or none.
	NextDue(ctx context.Context, webhookID string) ([]Delivery, error)
	// UnderWay counts the deliveries that a live sender holds.
	UnderWay(ctx context.Context, webhookID string) (int, error)
	CountHeld(ctx context.Context) (int, error)
	// MoveHeld makes every held delivery Pending or Skipped, and returns how many.
	MoveHeld(ctx context.Context, to Status) (int, error)
	// Forget deletes some of the deliveries made before a time, and returns how many.
	Forget(ctx context.Context, before time.Time, most int) (int, error)
}

// Sender reaches receivers.
type Sender interface {
	// CheckURL may wait on DNS. Its error continues a sentence that begins with the URL.
	CheckURL(ctx context.Context, url string) error
	// Post returns the receiver's status, whatever it is. Its error is safe to show to the firm.
	Post(ctx context.Context, url string, headers map[string]string, body string) (status int, err error)
}

// Module implements ports.Events, and the operations and jobs behind it.
type Module struct {
	Store  Store
	Sender Sender
	Vault  vault.Vault
	Jobs   ports.Jobs
	Runner *op.Runner
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{
		op.New(listWebhooks, m.list),
		op.NewPrepared(createWebhook, m.checkNewURL, m.create),
		op.NewPrepared(updateWebhook, m.checkChangedURL, m.update),
		op.New(rotateSecret, m.rotate),
		op.New(deleteWebhook, m.remove),
		op.New(sendTest, m.sendTest),
		op.New(listDeliveries, m.listDeliveries),
		op.New(getDelivery, m.getDelivery),
		op.New(resendDelivery, m.resend),
	}
}
