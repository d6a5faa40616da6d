package email_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/adapters/mail/mailtest"
	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

func through(server *mailtest.Server) func(*app.Config) {
	return func(c *app.Config) {
		c.Mail.From, c.Mail.SMTP.Host, c.Mail.SMTP.Port = "claims@firm.example", "127.0.0.1", server.Port
		c.Mail.SMTP.User, c.Mail.SMTP.Password = mailtest.User, mailtest.Password
	}
}

// useSMTP restarts the server with a new mail server.
func useSMTP(t *testing.T, f *apptest.Firm) *mailtest.Server {
	t.Helper()
	server := mailtest.Start(t, mailtest.Options{})
	through(server)(&f.Config)
	f.Restart(t)
	return server
}

type scenario struct {
	name string
	play func(*testing.T, *apptest.Firm)
}

// The scenarios move the clock and change the settings, so they take turns on one server, which is slow to make.
func TestEmail(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, database string) {
		scenarios := []scenario{ // the first needs the server as it boots, with no mail set up
			{"NothingIsLostWithNoMailServer", nothingIsLostWithNoMailServer},
			{"SentOnlyAfterApproval", sentOnlyAfterApproval},
			{"Retries", retries},
			{"Attachments", attachments},
			{"BlockedAddresses", blockedAddresses},
			{"ApprovalThatRollsBackSendsNothing", approvalThatRollsBackSendsNothing},
			{"ResendRetriesUnderOneKey", resendRetriesUnderOneKey},
			{"BouncesAndComplaints", bouncesAndComplaints},
			{"ReportOvertakesTheRetry", reportOvertakesTheRetry},
		}
		if database == apptest.SQLite { // a second database would show nothing more
			scenarios = append(scenarios, []scenario{
				{"AccountMailIsNeverStoredReadable", accountMailIsNeverStoredReadable},
				{"BadSettingsStopStartUp", badSettingsStopStartUp},
			}...)
		}
		server := apptest.NewServer(t, database, nil)
		for _, scenario := range scenarios {
			t.Run(scenario.name, func(t *testing.T) {
				server.Config.Mail = app.Defaults().Mail
				f := server.NewFirm(t)
				scenario.play(t, f)
				// Neither its last email nor a notice of its waiting requests may reach the next mail server.
				for _, id := range f.Owner.Do("list_approval_requests", args{"limit": 100}).Get(`data.#(status=="pending")#.id`).Array() {
					f.Owner.Do("reject_request", args{"request_id": id.Str})
				}
				f.Settle(t)
			})
		}
	})
}

const body = "Good morning,\n\n.\nTwo dates, s’il vous plaît."

func draft(claim string, attachments ...string) args {
	in := args{"claim": claim, "to": "desk@carrier.example", "subject": "Muñoz: reinspection", "body": body}
	if attachments != nil {
		in["attachment_ids"] = attachments
	}
	return in
}

func upload(f *apptest.Firm, claim, name string, content []byte) string {
	return f.Owner.Do("upload_document", args{"claim": claim, "file_name": name, "mime_type": "application/octet-stream", "content_base64": content}).ID()
}

func emails(f *apptest.Firm, claim string) apptest.Reply {
	return f.Bot.Do("list_claim_emails", args{"claim": claim})
}

func mentions(t *testing.T, text, word string) {
	t.Helper()
	if !strings.Contains(text, word) {
		t.Errorf("%q does not mention %q", text, word)
	}
}

func sentOnlyAfterApproval(t *testing.T, f *apptest.Firm) {
	server := useSMTP(t, f)
	adjuster := f.NewMember(args{"role": "adjuster", "name": "Zoë O'Neal"})
	claim := f.NewClaim(args{"assigned_to_user_id": adjuster.ID})
	letter := upload(f, claim, "Carta Muñoz.bin", []byte("\x00\xffbytes"))
	in := draft(claim, letter, letter)
	in["cc"] = []string{"client@home.example", "DESK@carrier.example"}

	request := f.Bot.Do("request_claim_email", in).Want("status", "pending", "warnings", "[]",
		"summary", "Email desk@carrier.example, client@home.example (attaching Carta Muñoz.bin): Muñoz: reinspection")
	if request.Status != 202 {
		t.Errorf("answered %d", request.Status)
	}
	f.Owner.Do("reject_request", args{"request_id": f.Bot.MCP().Do("request_claim_email", in).ID()})
	f.Settle(t)
	server.Offered(t, 0)
	emails(f, claim).Want("data", "[]")

	f.Owner.Do("approve_request", args{"request_id": request.ID()}).Want("status", "approved", "result.status", "queued")
	f.Settle(t)
	kept := emails(f, claim).Want("data.#", "1", "data.0.status", "sent", "data.0.transport", "smtp", "data.0.body", body,
		"data.0.sent_by.id", f.Owner.ID, "data.0.requested_by.id", f.Bot.ID, "data.0.attachments.#.document_id", `["`+letter+`"]`)
	got := server.Offered(t, 1)[0]
	if !slices.Equal(got.Recipients, []string{"desk@carrier.example", "client@home.example"}) {
		t.Errorf("went to %v", got.Recipients)
	}
	for header, want := range map[string]string{
		"From": `"Harborlight Public Adjusters" <claims@firm.example>`, "Reply-To": "Zoë O'Neal <" + adjuster.Email + ">",
		"Cc": "<client@home.example>", "Subject": "Muñoz: reinspection", "Message-ID": "<" + kept.Str("data.0.message_id") + ">",
	} {
		if value := got.Header(t, header); value != want {
			t.Errorf("%s is %q, want %q", header, value, want)
		}
	}
	if parts := got.Parts(t); parts[""] != strings.ReplaceAll(body, "\n", "\r\n") || parts["Carta Muñoz.bin"] != "\x00\xffbytes" {
		t.Errorf("the parts are %q", parts)
	}

	f.Owner.Do("update_member", args{"user_id": adjuster.ID, "disabled": true})
	f.Owner.Do("send_claim_email", draft(claim)).Want("reply_to.address", f.Owner.Email)
}

func nothingIsLostWithNoMailServer(t *testing.T, f *apptest.Firm) {
	claim := f.NewClaim(nil)
	f.NewMember(args{"role": "office"}).Do("get_email_setup", nil).Want("configured", "false", "transport", "none")
	request := f.Bot.Do("request_claim_email", draft(claim))
	mentions(t, request.Str("warnings.0"), "No mail server")
	decision := args{"request_id": request.ID()}
	f.Owner.Refused("approve_request", decision, core.Conflict, "No mail server")
	f.Owner.Refused("send_test_email", nil, core.Conflict, "No mail server")
	f.Bot.Do("get_approval_request", decision).Want("status", "pending")
	emails(f, claim).Want("data", "[]")

	server := useSMTP(t, f)
	f.Owner.Do("approve_request", decision)
	f.Settle(t)
	server.Offered(t, 1)
}

func retries(t *testing.T, f *apptest.Firm) {
	server := useSMTP(t, f)
	claim := f.NewClaim(nil)
	later := func() {
		f.Clock.Advance(5 * time.Hour)
		f.Settle(t)
	}
	send := func(refusals ...int) {
		server.Refuse(refusals...)
		f.Owner.Do("send_claim_email", draft(claim))
		f.Settle(t)
	}

	send(451)
	mentions(t, emails(f, claim).Want("data.0.status", "queued", "data.0.sent_at", "null").Str("data.0.reason"), "451")
	f.Restart(t)
	later()
	emails(f, claim).Want("data.0.status", "sent", "data.0.reason", "", "data.0.attempts", "2")
	if tries := server.Offered(t, 2); !bytes.Equal(tries[0].Raw, tries[1].Raw) {
		t.Errorf("the retry differs:\n%s\n%s", tries[0].Raw, tries[1].Raw)
	}

	send(554)
	mentions(t, emails(f, claim).Want("data.0.status", "failed").Str("data.0.reason"), "554")
	later()
	server.Offered(t, 3)

	send(slices.Repeat([]int{451}, 20)...)
	for range 10 {
		later()
	}
	mentions(t, emails(f, claim).Want("data.0.status", "failed").Str("data.0.reason"), "Gave up after 10 attempts")
	server.Offered(t, 13)
}

func attachments(t *testing.T, f *apptest.Firm) {
	server := useSMTP(t, f)
	claim := f.NewClaim(nil)
	small := upload(f, claim, "small.bin", []byte{1})
	f.NewBot(args{"preset": "custom", "access": args{"email": "write"}}).
		Refused("request_claim_email", draft(claim, small), core.ForbiddenArea, "documents")
	f.Bot.Refused("request_claim_email", draft(f.NewClaim(nil), small), core.BadRequest, "attachment_ids[0]")

	var full []string
	for range 5 {
		full = append(full, upload(f, claim, "large.bin", make([]byte, 3<<20)))
	}
	f.Bot.Do("request_claim_email", draft(claim, full...))
	f.Bot.Refused("request_claim_email", draft(claim, append(full, small)...), core.BadRequest, "attachment_ids", "15 MiB")

	// One email waits for approval, and one for a retry, when their attachment is deleted.
	request := f.Bot.Do("request_claim_email", draft(claim, small))
	server.Refuse(451)
	f.Owner.Do("send_claim_email", draft(claim, small))
	f.Settle(t)
	f.Owner.Do("delete_document", args{"document_id": small})
	mentions(t, f.Owner.Do("approve_request", args{"request_id": request.ID()}).Want("status", "failed").Str("failure_reason"), "attachment_ids[0]")
	f.Clock.Advance(time.Hour)
	f.Settle(t)
	mentions(t, emails(f, claim).Want("data.#.status", `["failed"]`).Str("data.0.reason"), "small.bin was deleted")
	server.Offered(t, 1)
}

func blockedAddresses(t *testing.T, f *apptest.Firm) {
	server := useSMTP(t, f)
	claim, address := f.NewClaim(nil), args{"address": "Desk@Carrier.example"}
	server.Refuse(451)
	f.Owner.Do("send_claim_email", draft(claim))
	f.Settle(t)
	f.Owner.Do("block_email_address", address)
	f.Clock.Advance(time.Hour)
	f.Settle(t)
	mentions(t, emails(f, claim).Want("data.0.status", "failed").Str("data.0.reason"), "is blocked")
	server.Offered(t, 1)

	f.Bot.Refused("request_claim_email", draft(claim), core.BadRequest, "to is blocked", "unblock_email_address")
	other := f.NewFirm(t)
	other.Bot.Do("request_claim_email", draft(other.NewClaim(nil)))
	f.Owner.Do("unblock_email_address", address)
	f.Owner.Refused("unblock_email_address", address, core.NotFound)
	f.Bot.Do("request_claim_email", draft(claim))
}

func TestDemoMailStaysInTheOutbox(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, database string) {
		server := mailtest.Start(t, mailtest.Options{})
		f := apptest.NewServer(t, database, func(c *app.Config) {
			through(server)(c)
			c.Data = app.DemoData
		}).NewFirm(t)
		f.Config.Data = app.AnyData // as an admin command opens it
		f.Restart(t)

		request := f.Bot.Do("request_claim_email", draft(f.NewClaim(nil)))
		mentions(t, request.Str("warnings.0"), "local outbox")
		f.Owner.Do("approve_request", args{"request_id": request.ID()})
		f.Settle(t)
		f.Owner.Do("send_test_email", nil)
		f.Settle(t)
		outbox := f.Owner.Do("list_outbox", nil).Want("data.#.to", `["`+f.Owner.Email+`","desk@carrier.example"]`)
		mentions(t, outbox.Str("data.0.body"), "Olive Owner asked for this test")
		f.NewMember(args{"role": "admin"}).Refused("list_outbox", nil, core.Forbidden)
		server.Offered(t, 0)
	})
}

func badSettingsStopStartUp(t *testing.T, f *apptest.Firm) {
	const secret = "do-not-show"
	for want, change := range map[string]func(*app.MailConfig){
		"not both":    func(c *app.MailConfig) { c.Resend.Key = secret },
		"--mail-from": func(c *app.MailConfig) { c.From = "Claims <claims@firm.example>" },
		"--smtp-tls":  func(c *app.MailConfig) { c.SMTP.Security = "yes" },
		"--smtp-host": func(c *app.MailConfig) { c.SMTP.Host = "smtp://user:" + secret + "@smtp.example" },
		"go together": func(c *app.MailConfig) { c.SMTP.User = "" },
		"unencrypted": func(c *app.MailConfig) { c.SMTP.Host, c.SMTP.Security = "smtp.example", "none" },
		"whsec_":      func(c *app.MailConfig) { c.SMTP.Host, c.Resend.Key, c.ResendWebhookSecret = "", secret, secret },
	} {
		config := f.Config
		through(&mailtest.Server{Port: 25})(&config)
		config.Mail.SMTP.Password = secret
		change(&config.Mail)
		if _, err := app.Open(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret) {
			t.Errorf("want a refusal with %q, got %v", want, err)
		}
	}
}
