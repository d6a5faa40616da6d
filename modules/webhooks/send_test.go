package webhooks_test

import (
	"context"
	"database/sql"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

func aDeliveryIsSignedAndCanBeResent(t *testing.T, s scene) {
	webhook := s.listen(s.receiver)
	s.NewClaim(Args{"policyholder_last_name": "Unheard"})
	other := s.NewFirm(t)
	other.Bot.Do("add_claim_note", Args{"claim": other.NewClaim(Args{"policyholder_last_name": "Elsewhere"}), "body": "Another firm's."})
	note := s.Bot.Do("add_claim_note", Args{"claim": s.claim, "body": "José's roof: <b>\"torn\"</b>\nand wet 🌧"})
	s.awaitFirst(t)
	s.after(0, 1)

	first := s.got()[0]
	envelope := `^\{"id":"evt_[0-9a-f-]{36}","type":"note.created","created_at":"2027-01-15T17:\d\d:\d\d\.\d{3}Z","organization_id":"` +
		s.ID + `","data":` + regexp.QuoteMeta(note.Body) + `\}$`
	if !regexp.MustCompile(envelope).MatchString(first.body) {
		t.Errorf("the body is %s", first.body)
	}
	if first.header.Get("ClaimCompass-Event") != "note.created" || first.header.Get("Content-Type") != "application/json" ||
		!first.signedWith(webhook.Str("secret"), s.Clock.Now()) {
		t.Errorf("the headers are %v", first.header)
	}
	id := first.header.Get("ClaimCompass-Delivery")
	s.deliveries(webhook).Want("data.#", "1", "data.0.id", id, "data.0.status", "delivered", "data.0.next_attempt_at", "null",
		"data.0.attempts.#.response_status", "[204]", "data.0.attempts.0.error", "")
	s.Owner.Do("get_webhook_delivery", Args{"delivery_id": id}).Want("payload", first.body)

	rotated := s.Owner.Do("rotate_webhook_secret", Args{"webhook_id": webhook.ID()})
	s.Clock.Advance(time.Hour)
	resent := s.Owner.Do("resend_webhook_delivery", Args{"delivery_id": id})
	s.after(0, 2)
	second := s.got()[1]
	if second.body != first.body || second.header.Get("ClaimCompass-Delivery") != resent.ID() || resent.ID() == id {
		t.Errorf("resent as %v: %s", second.header, second.body)
	}
	if !second.signedWith(rotated.Str("secret"), s.Clock.Now()) || second.signedWith(webhook.Str("secret"), s.Clock.Now()) {
		t.Error("the resend is not signed afresh with the new secret")
	}

	s.Owner.Do("send_test_webhook", Args{"webhook_id": webhook.ID()})
	s.after(0, 3)
	if test := s.got()[2]; test.get("type") != "webhook.test" || test.get("data.webhook_id") != webhook.ID() {
		t.Errorf("the test event is %s", test.body)
	}
	trail := s.Owner.Do("list_audit_entries", Args{"limit": 3}).
		Want("data.#.operation", `["send_test_webhook","resend_webhook_delivery","rotate_webhook_secret"]`)
	if !strings.Contains(trail.Body, first.get("id")) || strings.Contains(trail.Body, "torn") {
		t.Errorf("the trail should name the event, and not repeat it: %s", trail.Body)
	}
}

func aChangeThatRollsBackSendsNothing(t *testing.T, s scene) {
	webhook := s.listen(s.receiver)
	driver, source := "pgx", s.Firm.Config.DatabaseURL
	if source == "" {
		driver, source = "sqlite", filepath.Join(s.Firm.Config.DataDir, app.DatabaseFile)+"?_pragma=busy_timeout(10000)"
	}
	db, err := sql.Open(driver, source)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	// The audit trail is written last, after the event has been published.
	execute := func(statement string) {
		if _, err := db.ExecContext(t.Context(), statement); err != nil {
			t.Fatal(err)
		}
	}
	execute("ALTER TABLE audit_entries RENAME TO mislaid")
	defer execute("ALTER TABLE mislaid RENAME TO audit_entries")
	s.Bot.Refused("add_claim_note", Args{"claim": s.claim, "body": "Never saved."}, core.Internal)
	s.after(0, 0)
	s.deliveries(webhook).Want("data", "[]")
}

func aChangeCommittedBeforeAStartIsDelivered(t *testing.T, s scene) {
	s.listen(s.receiver)
	if err := s.Jobs().Stop(t.Context()); err != nil {
		t.Fatal(err)
	}
	s.addNotes(1)
	if len(s.got()) != 0 {
		t.Fatal("sent with no jobs running")
	}
	s.Restart(t)
	s.awaitFirst(t)
}

func aChangeMadeByAnotherProcessIsDelivered(t *testing.T, s scene) {
	s.listen(s.receiver)
	admin, err := app.Open(t.Context(), s.Firm.Config)
	if err != nil {
		t.Fatal(err)
	}
	owner, err := admin.Actors.ByEmail(t.Context(), s.Owner.Email)
	if err == nil {
		_, err = admin.Dispatcher.Call(t.Context(), owner, "add_claim_note", op.Args{"claim": op.Quote(s.claim), "body": op.Quote("Hello")}, op.Exact)
	}
	if closed := admin.Close(); err != nil || closed != nil {
		t.Fatal(err, closed)
	}
	s.awaitFirst(t)
}

func aRequestCutShortByShutdownIsMadeAgainAndNotCounted(t *testing.T, s scene) {
	webhook := s.listen(s.receiver)
	s.status.Store(hang)
	s.addNotes(1)
	s.awaitFirst(t)
	s.status.Store(http.StatusOK)
	expired, cancel := context.WithCancel(t.Context())
	cancel()
	if err := s.Jobs().Stop(expired); err != nil {
		t.Fatal(err)
	}
	s.Restart(t)
	s.after(0, 2)
	s.deliveries(webhook).Want("data.0.status", "delivered", "data.0.attempts.#", "1")
}

func sevenAttemptsOverHoursAndThenThreeDaysOfFailure(t *testing.T, s scene) {
	webhook := s.listen(s.receiver)
	s.status.Store(http.StatusTemporaryRedirect)
	s.addNotes(1)
	s.after(0, 1)
	s.status.Store(http.StatusInternalServerError)
	for i, minutes := range []time.Duration{1, 5, 15, 90, 120, 240} {
		s.after(minutes*time.Minute/2, i+1)
		s.after(minutes*time.Minute/2+time.Second, i+2)
		if last, first := s.got()[i+1], s.got()[0]; last.body != first.body || !last.signedWith(webhook.Str("secret"), s.Clock.Now()) ||
			last.header.Get("ClaimCompass-Delivery") != first.header.Get("ClaimCompass-Delivery") {
			t.Errorf("attempt %d is %v", i+2, last)
		}
	}
	s.after(64*time.Hour, 7)
	history := s.deliveries(webhook).Want("data.0.status", "failed", "data.0.attempts.#.response_status", "[307,500,500,500,500,500,500]")
	if !strings.Contains(history.Str("data.0.attempts.0.error"), "redirects are not followed") {
		t.Error(history.Body)
	}

	s.addNotes(1)
	s.after(0, 8)
	s.Owner.Do("list_webhooks", nil).Want("data.0.enabled", "true", "data.0.failures_in_a_row", "2")
	s.after(10*time.Minute, 9)
	s.Owner.Do("list_webhooks", nil).Want("data.0.enabled", "false",
		"data.0.disabled_reason", "Every delivery failed for 3 days. The last: The receiver answered 500.")

	s.Clock.Set(apptest.Start.Add(30*24*time.Hour - time.Hour))
	s.RunChore(t, "tidy_webhooks")
	s.deliveries(webhook).Want("data.#", "2")
	s.Clock.Advance(2 * time.Hour)
	s.RunChore(t, "tidy_webhooks")
	s.deliveries(webhook).Want("data.#.status", `["pending"]`)
}

func fiftyFailuresInARowSwitchAWebhookOffAndLoseNothing(_ *testing.T, s scene) {
	webhook := s.listen(s.receiver)
	for i, status := range []int32{http.StatusNotFound, http.StatusOK} {
		s.status.Store(status)
		s.addNotes(1)
		s.after(0, i+1)
	}
	s.status.Store(http.StatusServiceUnavailable)
	s.addNotes(49)
	s.after(0, 51)
	s.Owner.Do("list_webhooks", nil).Want("data.0.enabled", "true", "data.0.failures_in_a_row", "49")
	s.addNotes(1)
	s.after(0, 52)
	s.Owner.Do("list_webhooks", nil).Want("data.0.enabled", "false",
		"data.0.disabled_reason", "50 deliveries in a row failed. The last: The receiver answered 503.")
	s.wantFlag(false)
	s.Owner.Refused("send_test_webhook", Args{"webhook_id": webhook.ID()}, core.Conflict, "update_webhook")
	s.addNotes(1)
	s.after(time.Hour, 52)

	s.status.Store(http.StatusOK)
	s.Owner.Do("update_webhook", Args{"webhook_id": webhook.ID(), "enabled": true}).
		Want("disabled_reason", "", "failures_in_a_row", "0", "failing_since", "null")
	s.wantFlag(true)
	s.after(0, 52+51)
	s.Owner.Do("list_webhook_deliveries", Args{"webhook_id": webhook.ID(), "status": "pending"}).Want("data", "[]")
}

func nothingIsSentForALapsedFirm(_ *testing.T, s scene) {
	webhook := s.listen(s.receiver)
	s.status.Store(http.StatusBadGateway)
	for i, state := range []core.Subscription{core.ReadOnly, core.Inactive} {
		s.addNotes(1)
		s.after(0, i+1)
		s.subscribe(state)
		s.after(time.Hour, i+1)
		s.subscribe(core.Active)
	}
	s.after(time.Hour, 2)
	s.deliveries(webhook).Want("data.#.status", `["skipped","skipped"]`)
}

func aSlowReceiversBacklogDelaysNoOtherReceiver(t *testing.T, s scene) {
	const backlog = 300 // more than there are workers
	slow := newReceiver(t, hang)
	slowWebhook := s.listen(slow)
	if err := s.Jobs().Stop(t.Context()); err != nil {
		t.Fatal(err)
	}
	s.addNotes(backlog)
	s.listen(s.receiver)
	s.addNotes(1) // the quick receiver's job is last in the queue
	s.Restart(t)
	s.awaitFirst(t)
	if underWay := s.Owner.Do("list_webhook_deliveries", Args{"webhook_id": slowWebhook.ID(), "status": "sending"}); underWay.Get("data.#").Int() > 4 {
		t.Errorf("too many requests at once: %s", underWay.Body)
	}
	tried := len(slow.got())
	if tried > backlog/10 {
		t.Errorf("the quick receiver waited for %d of the slow one's deliveries", tried)
	}

	slow.release()
	s.Settle(t)
	seen := map[string]bool{}
	for _, r := range slow.got() {
		seen[r.get("id")] = true
	}
	// Only those that hung can have timed out and come twice.
	if len(seen) != backlog+1 || len(slow.got()) > backlog+1+tried {
		t.Errorf("%d events came in %d requests, want %d events", len(seen), len(slow.got()), backlog+1)
	}
}

func aReceiverHasTenSeconds(t *testing.T, s scene) {
	webhook := s.listen(s.receiver)
	s.status.Store(hang)
	s.addNotes(1)
	s.after(0, 1)
	history := s.deliveries(webhook).Want("data.0.status", "pending", "data.0.attempts.0.response_status", "null",
		"data.0.attempts.0.error", "The receiver did not answer within 10 seconds.")
	if ms := history.Get("data.0.attempts.0.duration_ms").Int(); ms < 9_900 || ms > 15_000 {
		t.Errorf("gave up after %d ms", ms)
	}
}
