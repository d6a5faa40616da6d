package webhooks

import (
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

var settings = op.In(core.AreaSettings)

type webhookRef struct {
	WebhookID string `json:"webhook_id" is:"required"`
}

// checkReach keeps webhooks, which carry every team's claims and every area's records, from someone who may see only some.
func checkReach(ctx context.Context) error {
	if !core.CallOf(ctx).Scope.Unlimited() {
		return core.Errorf(core.Forbidden, "Webhooks carry the claims of every team, so only someone who reaches every team can see or change them.")
	}
	for _, area := range core.BotAreas {
		if !core.Can(ctx, area, core.Read) {
			return core.Errorf(core.Forbidden, "Webhooks carry records of every area, so they are only for someone who can read all of the %s area too.", area)
		}
	}
	return nil
}

func (m *Module) find(ctx context.Context, id string) (Webhook, error) {
	if err := checkReach(ctx); err != nil {
		return Webhook{}, err
	}
	return m.Store.Get(ctx, id)
}

func (m *Module) checkURL(ctx context.Context, url string) error {
	if err := checkReach(ctx); err != nil {
		return err
	}
	if err := m.Sender.CheckURL(ctx, url); err != nil {
		return core.Invalidf("url", "%s", err)
	}
	return nil
}

func distinct(events []ports.Event) []ports.Event {
	return slices.Compact(slices.Sorted(slices.Values(events)))
}

var listWebhooks = op.Spec{
	Name: "list_webhooks", Title: "List webhooks",
	Description: "The firm's webhooks, newest first, with the reason for any that is off. Secrets are never shown again.",
	Kind:        op.Read, Areas: settings,
}

func (m *Module) list(ctx context.Context, _ op.None) (core.Page[Webhook], error) {
	if err := checkReach(ctx); err != nil {
		return core.Page[Webhook]{}, err
	}
	all, err := m.Store.All(ctx)
	return core.Whole(all), err
}

var createWebhook = op.Spec{
	Name: "create_webhook", Title: "Create a webhook",
	Description: "Starts posting events to a URL, and returns the secret that signs them, this once. A firm can have 10.",
	Kind:        op.Write, Areas: settings,
}

type createInput struct {
	URL         string        `json:"url" is:"required,max=2000" doc:"An https URL at a public address, on port 443 or from 1024 up."`
	Events      []ports.Event `json:"events" is:"required"`
	Description string        `json:"description" doc:"What the webhook is for."`
}

func (m *Module) checkNewURL(ctx context.Context, in createInput) (op.None, error) {
	return op.None{}, m.checkURL(ctx, in.URL)
}

func (m *Module) create(ctx context.Context, in createInput, _ op.None) (out signingWebhook, err error) {
	if err := m.Store.LockFirm(ctx); err != nil {
		return out, err
	}
	all, err := m.Store.All(ctx)
	if err != nil {
		return out, err
	}
	if len(all) >= maxWebhooks {
		return out, core.Errorf(core.Conflict, "A firm can have %d webhooks, on or off. Delete one to make room.", maxWebhooks)
	}
	out = m.withNewSecret(Webhook{
		ID: core.NewID(), URL: in.URL, Description: in.Description, Events: distinct(in.Events), Enabled: true,
	})
	if err := m.Store.Insert(ctx, &out.Webhook); err != nil {
		return out, err
	}
	return out, m.Store.MarkFirm(ctx)
}

var updateWebhook = op.Spec{
	Name: "update_webhook", Title: "Change a webhook",
	Description: "Changes a webhook's URL, events or description, or switches it off or back on.",
	Kind:        op.Write, Areas: settings, Overwrites: true,
}

type updateInput struct {
	webhookRef
	URL         core.Optional[string]        `json:"url" is:"keep,max=2000"`
	Events      core.Optional[[]ports.Event] `json:"events" is:"keep" doc:"Replaces the webhook's events."`
	Description core.Optional[string]        `json:"description"`
	Enabled     core.Optional[bool]          `json:"enabled" is:"keep" doc:"True also sends the deliveries that were waiting when it went off."`
}

// checkChangedURL passes over a URL that a form sends back as it was, so that a webhook whose host has gone can still be switched off.
func (m *Module) checkChangedURL(ctx context.Context, in updateInput) (op.None, error) {
	w, err := m.find(ctx, in.WebhookID)
	if err != nil || !in.URL.Sent || in.URL.Value == w.URL {
		return op.None{}, err
	}
	return op.None{}, m.checkURL(ctx, in.URL.Value)
}

func (m *Module) update(ctx context.Context, in updateInput, _ op.None) (Webhook, error) {
	w, err := m.find(ctx, in.WebhookID)
	if err != nil {
		return w, err
	}
	if in.URL.Sent && in.URL.Value != w.URL {
		w.URL = in.URL.Value
		w.forgetFailures()
	}
	in.Description.Apply(&w.Description)
	in.Events.Apply(&w.Events)
	if w.Events = distinct(w.Events); len(w.Events) == 0 {
		return w, core.Invalidf("events", "needs at least one item; to stop the webhook, send enabled false")
	}
	switch {
	case !in.Enabled.Sent || in.Enabled.Value == w.Enabled:
	case w.Enabled:
		w.switchOff("Switched off by " + core.ActorOf(ctx).Name + ".")
	default:
		w.switchOn()
		if err := m.resume(ctx, w); err != nil {
			return w, err
		}
	}
	if err := m.Store.Update(ctx, &w); err != nil {
		return w, err
	}
	return w, m.Store.MarkFirm(ctx)
}

var rotateSecret = op.Spec{
	Name: "rotate_webhook_secret", Title: "Replace a webhook's secret",
	Description: "Returns a new secret, this once. It signs every request from now on, retries too.",
	Kind:        op.Write, Areas: settings,
}

func (m *Module) rotate(ctx context.Context, in webhookRef) (signingWebhook, error) {
	w, err := m.find(ctx, in.WebhookID)
	if err != nil {
		return signingWebhook{}, err
	}
	out := m.withNewSecret(w)
	err = m.Store.Update(ctx, &out.Webhook)
	return out, err
}

var deleteWebhook = op.Spec{
	Name: "delete_webhook", Title: "Delete a webhook",
	Description: "Removes a webhook for good. Deliveries that are waiting are not sent, and its history can no longer be read.",
	Kind:        op.Write, Areas: settings, Overwrites: true,
}

func (m *Module) remove(ctx context.Context, in webhookRef) (Webhook, error) {
	w, err := m.find(ctx, in.WebhookID)
	if err != nil {
		return w, err
	}
	if err := m.Store.Remove(ctx, &w); err != nil {
		return w, err
	}
	return w, m.Store.MarkFirm(ctx)
}
