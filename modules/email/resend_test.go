package email_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/adapters/mail"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

const signingKey = "a key for the stand-in"

type posted struct{ path, authorization, key, body string }

// standIn plays Resend on loopback.
type standIn struct {
	posts    chan posted
	failures chan int
}

// useResend restarts the server with a new stand-in.
func useResend(t *testing.T, f *apptest.Firm) standIn {
	t.Helper()
	resend := standIn{posts: make(chan posted, 10), failures: make(chan int, 1)}
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		resend.posts <- posted{r.URL.Path, r.Header.Get("Authorization"), r.Header.Get("Idempotency-Key"), string(body)}
		select {
		case status := <-resend.failures:
			w.WriteHeader(status)
		default:
			fmt.Fprint(w, `{"id":"theirs"}`)
		}
	}))
	t.Cleanup(service.Close)
	settings := &f.Config.Mail
	settings.From, settings.Resend = "claims@firm.example", mail.Resend{URL: service.URL, Key: "re_test"}
	settings.ResendWebhookSecret = "whsec_" + base64.StdEncoding.EncodeToString([]byte(signingKey))
	f.Restart(t)
	return resend
}

// report calls back about an email as Resend would, and returns the status.
func report(t *testing.T, f *apptest.Firm, key string, about posted, event, address, detail string) int {
	t.Helper()
	var tags []string
	for _, tag := range gjson.Get(about.body, "tags").Array() {
		tags = append(tags, tag.Get("name").Raw+":"+tag.Get("value").Raw)
	}
	body := fmt.Sprintf(`{"type":%q,"data":{"email_id":"theirs","to":[%q],"tags":{%s}%s}}`, event, address, strings.Join(tags, ","), detail)
	now := strconv.FormatInt(f.Clock.Now().Unix(), 10)
	mac := hmac.New(sha256.New, []byte(key))
	fmt.Fprintf(mac, "msg_1.%s.%s", now, body)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, f.URL+mail.CallbackPath, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header = http.Header{"Svix-Id": {"msg_1"}, "Svix-Timestamp": {now}, "Svix-Signature": {"v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))}}
	return f.Send(t, request).Status
}

func resendRetriesUnderOneKey(t *testing.T, f *apptest.Firm) {
	resend := useResend(t, f)
	claim := f.NewClaim(nil)
	resend.failures <- http.StatusServiceUnavailable
	email := f.Owner.Do("send_claim_email", draft(claim, upload(f, claim, "a.bin", []byte("abc"))))
	f.Settle(t)
	f.Owner.Do("update_firm_settings", args{"name": "Renamed meanwhile"})
	f.Clock.Advance(2 * time.Minute)
	f.Settle(t)
	emails(f, claim).Want("data.0.status", "sent", "data.0.transport", "resend", "data.0.attempts", "2")

	first, second := <-resend.posts, <-resend.posts
	if first != second || first.path != "/emails" || first.key != email.ID() || first.authorization != "Bearer re_test" {
		t.Errorf("posted\n%+v\n%+v", first, second)
	}
	for path, want := range map[string]string{
		"from": `"Harborlight Public Adjusters" <claims@firm.example>`, "to.0": "desk@carrier.example", "text": body,
		"reply_to.0": `"Olive Owner" <` + f.Owner.Email + ">", "headers.Message-ID": "<" + email.Str("message_id") + ">",
		"attachments.0.filename": "a.bin", "attachments.0.content": "YWJj",
	} {
		if got := gjson.Get(first.body, path).Str; got != want {
			t.Errorf("%s is %q, want %q", path, got, want)
		}
	}
}

func bouncesAndComplaints(t *testing.T, f *apptest.Firm) {
	const (
		desk, client = "desk@carrier.example", "client@home.example"
		gone         = `,"bounce":{"type":"Permanent","subType":"General","message":"No such mailbox."}`
	)
	resend := useResend(t, f)
	claim := f.NewClaim(nil)
	in := draft(claim)
	in["cc"] = []string{client}
	email := f.Owner.Do("send_claim_email", in)
	f.Settle(t)
	sent := <-resend.posts
	hear := func(about posted, event, address, detail, status, blocked string) {
		t.Helper()
		if code := report(t, f, signingKey, about, event, address, detail); code != http.StatusNoContent {
			t.Errorf("%s was answered %d", event, code)
		}
		emails(f, claim).Want("data.0.status", status)
		f.Owner.Do("list_blocked_addresses", nil).Want("data.#.address", blocked)
	}

	if code := report(t, f, "another key", sent, "email.bounced", desk, gone); code != http.StatusUnauthorized {
		t.Errorf("a wrong signature was answered %d", code)
	}
	hear(sent, "email.delivered", desk, "", "sent", "[]")
	hear(sent, "email.bounced", "stranger@example.com", gone, "sent", "[]")
	for _, id := range []string{f.ID, email.ID()} { // another server's mail
		hear(posted{body: strings.ReplaceAll(sent.body, id, core.NewID())}, "email.bounced", desk, gone, "sent", "[]")
	}

	hear(sent, "email.bounced", client, `,"bounce":{"type":"Transient","message":"Mailbox full."}`, "bounced", "[]")
	hear(sent, "email.bounced", desk, gone, "bounced", `["`+desk+`"]`)
	f.Bot.Refused("request_claim_email", in, core.BadRequest, "to is blocked", "bounced")
	f.Owner.Do("unblock_email_address", args{"address": desk})
	hear(sent, "email.bounced", desk, gone, "bounced", "[]") // a repeat

	hear(sent, "email.complained", client, "", "complained", `["`+client+`"]`)
	f.Bot.Refused("request_claim_email", in, core.BadRequest, "cc[0] is blocked")
	emails(f, claim).Want("data.0.reports.#.status", `["bounced","bounced","complained"]`)
}

// Resend can take an email, and report on it, while its answer to us is lost.
func reportOvertakesTheRetry(t *testing.T, f *apptest.Firm) {
	resend := useResend(t, f)
	resend.failures <- http.StatusGatewayTimeout
	f.Owner.Do("send_test_email", nil)
	f.Settle(t)
	report(t, f, signingKey, <-resend.posts, "email.failed", f.Owner.Email, `,"failed":{"reason":"reached_daily_quota"}`)
	f.Clock.Advance(time.Hour)
	f.Settle(t)
	mentions(t, f.Owner.Do("list_account_emails", nil).Want("data.0.status", "failed", "data.0.attempts", "1").Str("data.0.reason"), "reached_daily_quota")
	f.Owner.Do("list_blocked_addresses", nil).Want("data", "[]")
}
