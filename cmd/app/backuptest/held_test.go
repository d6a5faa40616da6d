package backuptest

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/adapters/mail/mailtest"
	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/backups"
)

func TestMain(m *testing.M) { apptest.Main(m) }

func TestWhatWasWaitingIsHeldUntilReleased(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, database string) {
		through := func(smtp *mailtest.Server) func(*app.Config) {
			return func(c *app.Config) {
				settings(t)(c)
				c.PublicURL, c.Log = "", slog.New(slog.DiscardHandler)
				c.Mail.Outbox, c.Mail.From, c.Mail.SMTP.Host, c.Mail.SMTP.Port = false, "claims@example.com", "127.0.0.1", smtp.Port
				c.Mail.SMTP.User, c.Mail.SMTP.Password = mailtest.User, mailtest.Password
			}
		}
		var secret atomic.Pointer[string]
		var signed atomic.Int32
		receiver := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if secret.Load() == nil {
				w.WriteHeader(http.StatusServiceUnavailable)
				return
			}
			body, _ := io.ReadAll(r.Body)
			at, signature, _ := strings.Cut(strings.TrimPrefix(r.Header.Get("ClaimCompass-Signature"), "t="), ",v1=")
			mac := hmac.New(sha256.New, []byte(*secret.Load()))
			if fmt.Fprintf(mac, "%s.%s", at, body); fmt.Sprintf("%x", mac.Sum(nil)) == signature {
				signed.Add(1)
			}
		}))
		defer receiver.Close()

		down := mailtest.Start(t, mailtest.Options{})
		down.Refuse(451, 451, 451, 451)
		f := apptest.NewServer(t, database, through(down)).NewFirm(t)
		other, claim := f.NewFirm(t), f.NewClaim(nil)
		hook := f.Owner.Do("create_webhook", args{"url": receiver.URL, "events": []string{"note.created"}})
		f.Bot.Do("add_claim_note", args{"claim": claim, "body": "Called."})
		var emails []string
		for _, subject := range []string{"Reinspection dates", "Proof of loss"} {
			emails = append(emails, f.Owner.Do("send_claim_email", args{"claim": claim, "to": "desk@carrier.example", "subject": subject, "body": "Hello."}).ID())
		}
		f.Owner.Do("invite_member", args{"name": "Robin", "email": "robin@example.com"}) // its body is sealed
		other.Owner.Do("send_test_email", nil)
		f.Settle(t)

		data := withTables(t, database)
		restored, err := app.Restore(t.Context(), data, backUp(t, f.Config))
		if err != nil || restored.Held.Emails != 4 || restored.Held.WebhookDeliveries != 1 {
			t.Fatalf("%+v: %v", restored, err)
		}
		up := mailtest.Start(t, mailtest.Options{})
		server := serve(t, data, through(up))
		owner := f.Owner.At(server)
		secret.Store(new(hook.Str("secret")))
		server.Clock.Advance(2 * time.Hour) // past every retry that was due, but not the invitation's life
		server.RunChore(t, "tidy_webhooks")
		owner.Do("send_test_email", nil) // what is new is not held
		server.Settle(t)
		up.Offered(t, 1)
		owner.Do("get_backup_status", nil).Want("held_emails.#", "3", "held_webhook_deliveries", "1")
		other.Owner.At(server).Refused("release_held_messages", args{"email_id": emails[0]}, core.NotFound)
		if signed.Load() != 0 {
			t.Error("a held delivery was sent")
		}

		if database == apptest.SQLite {
			b := webtest.As(t, server, owner)
			b.Go("/settings/backups")
			b.Inspect("settings-backups-held")
			b.Click("Discard", "Proof of loss")
			b.Click("Deliver")
			b.Sees("Deliveries queued: 1", "Reinspection dates")
			b.Lacks("Proof of loss")
		} else {
			owner.Do("release_held_messages", args{"email_id": emails[1], "discard": true}).Want("emails", "1", "webhook_deliveries", "0")
			owner.Do("release_held_messages", args{"only": "webhook_deliveries"}).Want("emails", "0", "webhook_deliveries", "1")
		}
		for _, want := range []int64{2, 0} {
			if released, err := server.ReleaseHeld(t.Context(), f.ID, backups.ReleaseInput{}); err != nil || released.Emails != want {
				t.Errorf("released %+v: %v", released, err)
			}
		}
		server.Settle(t)
		if sent := string(up.Offered(t, 3)[1].Raw) + string(up.Offered(t, 3)[2].Raw); signed.Load() != 1 || !strings.Contains(sent, "Reinspection") || !strings.Contains(sent, f.URL) {
			t.Errorf("%d deliveries were rightly signed, and the mail was:\n%s", signed.Load(), sent)
		}
		owner.Do("list_claim_emails", args{"claim": claim}).Want("data.#.status", `["failed","sent"]`)
		other.Owner.At(server).Do("get_backup_status", nil).Want("held_emails.#", "1")
	})
}
