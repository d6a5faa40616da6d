package samples

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
)

// WebhookAllow is the range that a server must allow (--webhook-allow) for the webhook samples to work.
const WebhookAllow = "127.0.0.0/8"

// receiver is on loopback and belongs to this process, so that a sample can reach nobody else.
var receiver = sync.OnceValue(func() *httptest.Server {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	server.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError) // no sample needs its certificate trusted
	server.StartTLS()
	return server
})

func init() {
	// A firm can have only ten, so each sample clears away the webhooks of those before it.
	newWebhook := func(s Scene) Args {
		for _, id := range s.Owner("list_webhooks", Args{}).Get("data.#.id").Array() {
			s.Owner("delete_webhook", Args{"webhook_id": id.Str})
		}
		return Args{"url": receiver().URL + "/" + Unique(), "events": []string{"email.bounced"}}
	}
	// Samples that leave a webhook in place share one.
	onWebhook := func(s Scene) Args {
		id := s.Owner("list_webhooks", Args{}).Get("data.#(enabled==true).id").Str
		if id == "" {
			id = s.id("create_webhook")
		}
		return Args{"webhook_id": id}
	}
	onDelivery := func(s Scene) Args { return Args{"delivery_id": s.id("send_test_webhook")} }
	add(map[string]Sample{
		"list_webhooks":  nothing,
		"create_webhook": newWebhook,
		"update_webhook": func(s Scene) Args {
			return Args{"webhook_id": onWebhook(s)["webhook_id"], "description": "Ledger " + Unique()}
		},
		"rotate_webhook_secret":   onWebhook,
		"delete_webhook":          onWebhook,
		"send_test_webhook":       onWebhook,
		"list_webhook_deliveries": onWebhook,
		"get_webhook_delivery":    onDelivery,
		"resend_webhook_delivery": onDelivery,
	})
}
