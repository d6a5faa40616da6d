package webhooks

import (
	"context"
	"encoding/json"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// testEvent is sent only on request, so no webhook lists it.
const testEvent ports.Event = "webhook.test"

var listDeliveries = op.Spec{
	Name: "list_webhook_deliveries", Title: "List a webhook's deliveries",
	Description: "A webhook's deliveries of the last 30 days, newest first, each with every attempt.",
	Kind:        op.Read, Areas: settings,
	Model: core.NewModel("webhook_deliveries", "Events on their way to a webhook.",
		core.TextField("event"), core.EnumField[Status]("status"), core.TimeField("updated_at"), core.TimeField("next_attempt_at").OrNone()),
}

// Filter chooses deliveries.
type Filter struct {
	webhookRef
	Status Status `json:"status"`
	core.PageQuery
}

func (m *Module) listDeliveries(ctx context.Context, in Filter) (core.Page[Delivery], error) {
	if _, err := m.find(ctx, in.WebhookID); err != nil {
		return core.Page[Delivery]{}, err
	}
	return m.Store.Deliveries(ctx, in)
}

var getDelivery = op.Spec{
	Name: "get_webhook_delivery", Title: "Get a webhook delivery",
	Description: "One delivery, with its attempts and the body that it sends.",
	Kind:        op.Read, Areas: settings,
}

type deliveryRef struct {
	DeliveryID string `json:"delivery_id" is:"required"`
}

type fullDelivery struct {
	Delivery
	Payload json.RawMessage `json:"payload"`
}

func (m *Module) findDelivery(ctx context.Context, id string) (p parcel, err error) {
	if p.delivery, err = m.Store.Delivery(ctx, id); err == nil {
		p.webhook, err = m.find(ctx, p.delivery.WebhookID)
	}
	return p, err
}

func (m *Module) getDelivery(ctx context.Context, in deliveryRef) (fullDelivery, error) {
	p, err := m.findDelivery(ctx, in.DeliveryID)
	return fullDelivery{p.delivery, json.RawMessage(p.delivery.Body)}, err
}

var resendDelivery = op.Spec{
	Name: "resend_webhook_delivery", Title: "Send an event again",
	Description: "Queues a delivery's event once more. The new delivery has its own id, and the same event id and body.",
	Kind:        op.Write, Areas: settings,
}

func (m *Module) resend(ctx context.Context, in deliveryRef) (Delivery, error) {
	p, err := m.findDelivery(ctx, in.DeliveryID)
	if err != nil {
		return Delivery{}, err
	}
	return m.queueByHand(ctx, p.webhook, message{p.delivery.EventID, p.delivery.Event, p.delivery.Body})
}

var sendTest = op.Spec{
	Name: "send_test_webhook", Title: "Send a test event",
	Description: "Queues a signed webhook.test event for one webhook. The delivery shows how it went.",
	Kind:        op.Write, Areas: settings,
}

func (m *Module) sendTest(ctx context.Context, in webhookRef) (Delivery, error) {
	w, err := m.find(ctx, in.WebhookID)
	if err != nil {
		return Delivery{}, err
	}
	message, err := newMessage(ctx, testEvent, webhookRef{w.ID})
	if err != nil {
		return Delivery{}, err
	}
	return m.queueByHand(ctx, w, message)
}

func (m *Module) queueByHand(ctx context.Context, w Webhook, message message) (Delivery, error) {
	if !w.Enabled {
		return Delivery{}, core.Errorf(core.Conflict, "This webhook is off. Switch it on with update_webhook first.")
	}
	return m.queue(ctx, w, message, m.Store.InsertDeliveryByHand)
}
