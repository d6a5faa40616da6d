package webhooks_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/claimdesk/claimdesk/adapters/mail"
	"github.com/claimdesk/claimdesk/ports"
)

func everyEventArrivesWithTheRecordThatTheAPIGives(t *testing.T, s scene) {
	bounce := s.sendThroughResend()
	webhook := s.Owner.Do("create_webhook", Args{"url": s.receiver.URL, "events": ports.Event("").Values()})
	unheard := ports.Event("").Values()
	// want checks the one event of a type that is about a record, against the whole record if it is given.
	want := func(event ports.Event, id, record string) {
		t.Helper()
		s.Settle(t)
		unheard = slices.DeleteFunc(unheard, func(e string) bool { return e == string(event) })
		got := slices.DeleteFunc(slices.Clone(s.got()), func(r request) bool { return r.get("type") != string(event) || r.get("data.id") != id })
		if len(got) != 1 || !got[0].signedWith(webhook.Str("secret"), s.Clock.Now()) {
			t.Errorf("%s: want one signed request, got %v", event, got)
		} else if data := got[0].get("data"); record != "" && data != record {
			t.Errorf("%s: the data is\n%s\nbut the API gives\n%s", event, data, record)
		}
	}
	wantAs := func(event ports.Event, read, field, id string) {
		t.Helper()
		want(event, id, s.Bot.Do(read, Args{field: id}).Body)
	}

	claim := s.NewClaim(Args{"policyholder_last_name": "Reyes", "pa_fee_percent": 10, "contract_signed_at": "2026-12-01"})
	wantAs(ports.ClaimCreated, "get_claim", "claim", claim)
	s.Bot.Do("change_claim_status", Args{"claim": s.claim, "status": "closed", "close_reason": "denied"})
	wantAs(ports.ClaimUpdated, "get_claim", "claim", s.claim)
	policyholder := s.Bot.Do("get_claim", Args{"claim": claim}).Str("policyholder.id")
	s.Bot.Do("update_contact", Args{"contact_id": policyholder, "changes": Args{"last_name": "Ortega"}})
	wantAs(ports.ClaimUpdated, "get_claim", "claim", claim)
	wantAs(ports.ContactCreated, "get_contact", "contact_id", s.Bot.Do("create_contact", Args{"first_name": "Ira", "last_name": "Vega"}).ID())
	wantAs(ports.LeadCreated, "get_lead", "lead_id", s.Bot.Do("create_lead", Args{"first_name": "Nia", "last_name": "Okafor"}).ID())
	note := s.Bot.Do("add_claim_note", Args{"claim": claim, "body": "Met on site."}).ID()
	want(ports.NoteCreated, note, s.Bot.Do("list_claim_notes", Args{"claim": claim}).Str("data.0"))

	task := s.Bot.Do("create_task", Args{"claim": claim, "title": "Ask for the policy", "assignee_user_id": s.Owner.ID}).ID()
	wantAs(ports.TaskCreated, "get_task", "task_id", task)
	s.Bot.Do("update_task_status", Args{"task_id": task, "status": "completed"})
	wantAs(ports.TaskCompleted, "get_task", "task_id", task)

	document := s.Bot.Do("upload_document", Args{"claim": claim, "file_name": "Call.txt", "mime_type": "text/plain", "content_base64": []byte("A leak.")})
	want(ports.DocumentUploaded, document.ID(), "")

	asked := s.Bot.Do("request_payment_record", Args{
		"claim": claim, "total_amount": "12500.00", "check_date": "2027-01-12", "allocations": []Args{{"payee_type": "client", "amount": "12500.00"}},
	}).ID()
	check := s.Owner.Do("approve_request", Args{"request_id": asked}).Str("result.id")
	wantAs(ports.ApprovalDecided, "get_approval_request", "request_id", asked)
	want(ports.PaymentRecorded, check, s.Bot.Do("get_claim_financials", Args{"claim": claim}).Str("checks.0"))

	deadline := s.Bot.Do("add_deadline", Args{"claim": claim, "title": "Send the receipts", "due_at": "2027-01-19"}).ID()
	s.RunChore(t, "announce_deadlines")
	want(ports.DeadlineApproaching, deadline, "")

	email := s.Owner.Do("send_claim_email", Args{"claim": claim, "to": "desk@carrier.example", "subject": "Receipts", "body": "Attached."}).ID()
	s.Settle(t)
	bounce(email, "desk@carrier.example")
	want(ports.EmailBounced, email, "")

	if len(unheard) > 0 {
		t.Errorf("this test does not raise %v", unheard)
	}
}

// sendThroughResend restarts the server with a stand-in for Resend, and returns a way to report a bounce as Resend would.
func (s scene) sendThroughResend() func(emailID, address string) {
	key := []byte("a key for the stand-in")
	resend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"id":"theirs"}`) }))
	s.t.Cleanup(resend.Close)
	config := &s.Firm.Config.Mail
	config.Outbox, config.From, config.Resend = false, "claims@firm.example", mail.Resend{URL: resend.URL, Key: "re_test"}
	config.ResendWebhookSecret = "whsec_" + base64.StdEncoding.EncodeToString(key)
	s.Restart(s.t)
	return func(emailID, address string) {
		body := fmt.Sprintf(`{"type":"email.bounced","data":{"to":[%q],"tags":{"claimdesk_firm":%q,"claimdesk_email":%q},"bounce":{"type":"Permanent"}}}`,
			address, s.ID, emailID)
		now, mac := fmt.Sprint(s.Clock.Now().Unix()), hmac.New(sha256.New, key)
		fmt.Fprintf(mac, "msg_1.%s.%s", now, body)
		s.Bot.HTTP(http.MethodPost, mail.CallbackPath, body,
			"Svix-Id", "msg_1", "Svix-Timestamp", now, "Svix-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	}
}
