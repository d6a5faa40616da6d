package webhooks_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/core"
)

func theGuardHoldsAtSaveAndAtEachConnection(t *testing.T, s scene) {
	webhook := s.listen(s.receiver)
	s.Firm.Config.Webhooks.Allow = nil
	s.Restart(t)

	for url, reason := range map[string]string{
		s.receiver.URL: "public address",
		strings.Replace(s.receiver.URL, "127.0.0.1", "localhost", 1):          "public address",
		strings.Replace(s.receiver.URL, "127.0.0.1", "[::ffff:127.0.0.1]", 1): "public address",
		strings.Replace(s.receiver.URL, "https", "http", 1):                   "https",
	} {
		s.Owner.Refused("create_webhook", Args{"url": url, "events": []string{"note.created"}}, core.BadRequest, "url must", reason)
		s.Owner.Refused("update_webhook", Args{"webhook_id": webhook.ID(), "url": url}, core.BadRequest, "url must", reason)
	}
	s.Owner.Do("update_webhook", Args{"webhook_id": webhook.ID(), "url": webhook.Str("url"), "description": "Ledger"})

	s.addNotes(1)
	s.after(0, 0)
	if reason := s.deliveries(webhook).Str("data.0.attempts.0.error"); !strings.Contains(reason, "public address") || s.connections.Load() > 0 {
		t.Errorf("%d connections, and the error %q", s.connections.Load(), reason)
	}
}

func anUntrustedCertificateOrAnotherServerSecretFailsWithTheReason(t *testing.T, s scene) {
	webhook := s.listen(s.receiver)
	s.Firm.Config.Webhooks.CAFile = ""
	s.Restart(t)
	s.addNotes(1)
	s.after(0, 0)
	s.LoseSecret(t)
	s.after(2*time.Minute, 0)
	if history := s.deliveries(webhook); !strings.Contains(history.Str("data.0.attempts.0.error"), "certificate") ||
		!strings.Contains(history.Str("data.0.attempts.1.error"), "rotate the secret") {
		t.Error(history.Body)
	}
}

func badSettingsStopTheStart(t *testing.T, s scene) {
	for flag, webhooks := range map[string]app.WebhooksConfig{
		"--webhook-allow":   {Allow: []string{"office"}},
		"--webhook-ca-file": {CAFile: "manage_test.go"},
	} {
		config := s.Firm.Config
		config.Webhooks = webhooks
		if _, err := app.Open(t.Context(), config); err == nil || !strings.Contains(err.Error(), flag) {
			t.Errorf("%s: %v", flag, err)
		}
	}
}

func aFirmHasTenWebhooksHoweverManyAskAtOnce(t *testing.T, s scene) {
	var refused atomic.Int32
	var group sync.WaitGroup
	for range 14 {
		group.Go(func() {
			if s.Owner.Try("create_webhook", Args{"url": s.receiver.URL, "events": []string{"note.created", "note.created"}}).Code() == core.Conflict {
				refused.Add(1)
			}
		})
	}
	group.Wait()
	all := s.Owner.Do("list_webhooks", nil).Want("data.#", "10", "data.0.events", `["note.created"]`)
	if refused.Load() != 4 {
		t.Errorf("%d were refused, want 4", refused.Load())
	}
	s.addNotes(1)
	s.after(0, 10)

	for i, id := range all.Get("data.#.id").Array() {
		if i%2 == 0 {
			group.Go(func() { s.Owner.Try("delete_webhook", Args{"webhook_id": id.Str}).Want("id", id.Str) })
		} else {
			group.Go(func() {
				s.Owner.Try("update_webhook", Args{"webhook_id": id.Str, "enabled": false}).Want("disabled_reason", "Switched off by Olive Owner.")
			})
		}
	}
	group.Wait()
	s.wantFlag(false)
}

func onlyOwnersAndAdminsManageWebhooksAndADeletedOneIsSilent(_ *testing.T, s scene) {
	s.wantFlag(false)
	webhook := s.listen(s.receiver)
	s.wantFlag(true)
	s.NewMember(Args{"role": "adjuster"}).Refused("list_webhooks", nil, core.ForbiddenArea)
	admin := s.NewMember(Args{"role": "admin"})
	admin.Refused("update_webhook", Args{"webhook_id": webhook.ID(), "events": []string{}}, core.BadRequest, "events")

	s.status.Store(500)
	s.addNotes(1)
	s.after(0, 1)
	delivery := s.deliveries(webhook).Str("data.0.id")
	admin.Do("delete_webhook", Args{"webhook_id": webhook.ID()})
	s.wantFlag(false)
	s.after(time.Hour, 1)
	admin.Refused("resend_webhook_delivery", Args{"delivery_id": delivery}, core.NotFound)
}

func theSecretIsShownOnceAndKeptNowhereInTheClear(t *testing.T, s scene) {
	args := Args{"url": s.receiver.URL, "events": []string{"note.created"}, "idempotency_key": "once"}
	secret := s.Owner.Do("create_webhook", args).Str("secret")
	s.addNotes(1)
	s.after(0, 1)
	trail := s.Owner.Do("list_audit_entries", nil).Want("data.0.operation", "add_claim_note", "data.1.operation", "create_webhook")
	places := map[string]string{"a replay": s.Owner.Do("create_webhook", args).Body, "the list": s.Owner.Do("list_webhooks", nil).Body, "the trail": trail.Body}
	for _, name := range []string{app.DatabaseFile, app.DatabaseFile + "-wal"} {
		file, err := os.ReadFile(filepath.Join(s.Firm.Config.DataDir, name))
		if err != nil {
			t.Fatal(err)
		}
		places[name] = string(file)
	}
	for place, text := range places {
		if strings.Contains(text, secret) {
			t.Errorf("%s holds the secret %q", place, secret)
		}
	}
}
