package email

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Queue implements ports.AccountMail.
func (m *Module) Queue(ctx context.Context, notice ports.Notice) error {
	_, err := m.queueNotice(ctx, notice)
	return err
}

func (m *Module) queueNotice(ctx context.Context, notice ports.Notice) (Email, error) {
	// Sealed to its recipient, so that a secret link cannot be sent elsewhere by editing the row.
	email := Email{To: notice.To, Subject: notice.Subject, SealedBody: m.Vault.Seal(notice.Body, notice.To)}
	err := m.queue(ctx, &email)
	return email, err
}

func (m *Module) body(email Email) (string, error) {
	if email.SealedBody == "" {
		return email.Body, nil
	}
	body, err := m.Vault.Open(email.SealedBody, email.To)
	if err != nil {
		return "", &ports.MailRefusal{Reason: "The server's secret has changed since this was queued."}
	}
	return body, nil
}

var getSetup = op.Spec{
	Name: "get_email_setup", Title: "Show how email is set up",
	Description: "Whether this server can send email, how and from what address, and what to tell someone before they send or approve one.",
	Kind:        op.Read, Areas: op.In(core.AreaEmail),
}

type setupView struct {
	Configured bool `json:"configured"`
	Setup
	Notice string `json:"notice"`
}

func (m *Module) getSetup(context.Context, op.None) (setupView, error) {
	return setupView{Configured: m.Configured(), Setup: m.Setup, Notice: m.Setup.notice()}, nil
}

var sendTest = op.Spec{
	Name: "send_test_email", Title: "Send a test email",
	Description: "Queues a short message that tries the mail settings. list_account_emails shows what became of it.",
	Kind:        op.Write, Areas: op.In(core.AreaSettings),
}

type testInput struct {
	To string `json:"to" is:"email,max=320" doc:"Your own address, unless given."`
}

func (m *Module) sendTest(ctx context.Context, in testInput) (Email, error) {
	actor := core.ActorOf(ctx)
	if in.To == "" {
		member, err := m.Firms.Member(ctx, actor.ID)
		if err != nil {
			return Email{}, err
		}
		in.To = member.Email
	}
	if err := m.checkNotBlocked(ctx, "to", in.To); err != nil {
		return Email{}, err
	}
	return m.queueNotice(ctx, ports.Notice{
		To: in.To, Subject: "Test message from Claimdesk",
		Body: actor.Name + " asked for this test. Email from " + actor.Firm.Name + " is getting through.\n",
	})
}

var listAccountEmails = op.Spec{
	Name: "list_account_emails", Title: "List account emails",
	Description: "Test messages and other mail that belongs to no claim, newest first, with what became of each. Their bodies are not kept.",
	Kind:        op.Read, Areas: op.In(core.AreaSettings),
	Model: accountModel,
}
