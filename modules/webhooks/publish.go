package webhooks

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// envelope is the body of every delivery.
type envelope struct {
	ID             string      `json:"id"`
	Type           ports.Event `json:"type"`
	CreatedAt      string      `json:"created_at"`
	OrganizationID string      `json:"organization_id"`
	Data           any         `json:"data"`
}

// Publish implements ports.Events.
func (m *Module) Publish(ctx context.Context, event ports.Event, record any) error {
	if firm := core.ActorOf(ctx).Firm; !firm.HasWebhooks || lapsed(firm) || ports.Importing(ctx) {
		return nil
	}
	listeners, err := m.Store.All(ctx)
	listeners = slices.DeleteFunc(listeners, func(w Webhook) bool { return !w.Enabled || !slices.Contains(w.Events, event) })
	if err != nil || len(listeners) == 0 {
		return err
	}
	message, err := newMessage(ctx, event, record)
	if err != nil {
		return err
	}
	for _, w := range listeners {
		if _, err := m.queue(ctx, w, message, m.Store.InsertDelivery); err != nil {
			return err
		}
	}
	return nil
}

func lapsed(firm core.Firm) bool { return firm.Subscription != core.Active }

// message is what all the deliveries of one event share.
type message struct {
	id    string
	event ports.Event
	body  string
}

func newMessage(ctx context.Context, event ports.Event, record any) (message, error) {
	id := "evt_" + core.NewID()
	body, err := json.Marshal(envelope{
		ID: id, Type: event, CreatedAt: core.Now(ctx).Format("2006-01-02T15:04:05.000Z"), OrganizationID: core.ActorOf(ctx).Firm.ID, Data: record,
	})
	return message{id, event, string(body)}, err
}

// queue stores a delivery that is due now, and the job that will send it.
func (m *Module) queue(ctx context.Context, w Webhook, message message, insert func(context.Context, *Delivery) error) (Delivery, error) {
	d := Delivery{
		WebhookID: w.ID, EventID: message.id, Event: message.event, Body: message.body,
		Status: Pending, NextAttemptAt: new(core.Now(ctx)), Attempts: []Attempt{},
	}
	if err := insert(ctx, &d); err != nil {
		return d, err
	}
	return d, sendDue.Enqueue(ctx, m.Jobs, webhookRef{w.ID})
}
