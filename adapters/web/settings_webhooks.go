package web

import (
	"encoding/json"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/webhooks"
	"github.com/claimdesk/claimdesk/ports"
)

func init() {
	show("/settings/webhooks", "settings_webhooks", webhookSettings)
	show("/settings/webhooks/:webhook", "settings_webhook", oneWebhookSettings)
	show("/settings/webhooks/:webhook/:delivery", "settings_delivery", webhookDelivery)
}

// webhookSecretShown has no Secret when the form was sent a second time.
type webhookSecretShown struct {
	webhooks.Webhook
	Secret string `json:"secret"`
}

type webhookSettingsView struct {
	Webhooks []webhooks.Webhook
	Made     *webhookSecretShown
}

func webhookSettings(r *request) (v webhookSettingsView) {
	openSettings(r, "Webhooks")
	v.Webhooks = r.read[core.Page[webhooks.Webhook]]("list_webhooks", nil).Data
	v.Made = r.outcome[webhookSecretShown]("create_webhook")
	return v
}

func openWebhook(r *request) webhooks.Webhook {
	return r.settingsRow("webhook", webhookSettings(r).Webhooks, func(w webhooks.Webhook) string { return w.ID })
}

type oneWebhookView struct {
	Webhook    webhooks.Webhook
	Deliveries core.Page[webhooks.Delivery]
	Rotated    *webhookSecretShown
}

func oneWebhookSettings(r *request) (v oneWebhookView) {
	v.Webhook = openWebhook(r)
	v.Deliveries = r.read[core.Page[webhooks.Delivery]]("list_webhook_deliveries",
		args{"webhook_id": v.Webhook.ID, "status": r.Query("status"), "cursor": r.Query("cursor")})
	v.Rotated = r.outcome[webhookSecretShown]("rotate_webhook_secret")
	return v
}

type webhookDeliveryView struct {
	webhooks.Delivery
	Payload json.RawMessage  `json:"payload"`
	Webhook webhooks.Webhook `json:"-"`
}

func webhookDelivery(r *request) webhookDeliveryView {
	webhook := openWebhook(r)
	v := r.read[webhookDeliveryView]("get_webhook_delivery", args{"delivery_id": r.c.Param("delivery")})
	if v.Webhook = webhook; r.err == nil && v.WebhookID != webhook.ID {
		r.err = core.NoSuch("delivery")
	}
	return v
}

// Indented is the event's body, laid out to be read.
func (v webhookDeliveryView) Indented() (string, error) {
	body, err := json.MarshalIndent(v.Payload, "", "  ")
	return string(body), err
}

// WebhookEvent puts an event into words.
func (*request) WebhookEvent(event ports.Event) string {
	return words(strings.ReplaceAll(string(event), ".", " "))
}

// WebhookEvents are the choices of what to listen for.
func (r *request) WebhookEvents() (options []option) {
	for _, event := range ports.ClaimCreated.Values() {
		options = append(options, option{event, r.WebhookEvent(ports.Event(event))})
	}
	return options
}
