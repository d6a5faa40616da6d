package email

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// maxAttempts spans eight and a half hours, well inside the day for which Resend keeps an idempotency key.
const maxAttempts = 10

// JobName is the kind of job that sends email.
const JobName = "deliver_email"

var deliverJob = ports.JobKind[delivery]{
	Name: JobName, Workers: 4, Timeout: 5 * time.Minute,
	// The spare runs are for a crash in the last attempt, which would leave the email queued for ever.
	MaxAttempts: maxAttempts + 5,
	Backoff:     func(attempt int) time.Duration { return time.Minute << (min(attempt, maxAttempts-1) - 1) },
}

var deliverSpec = &op.Spec{Name: deliverJob.Name}

// errStorage is all that a firm is told of such a fault. The job's own error has the cause.
var errStorage = errors.New("the server could not read the email or its attachments from storage")

type delivery struct {
	EmailID string `json:"email_id"`
}

// Worker returns the worker that sends queued email.
func (m *Module) Worker() ports.Worker { return deliverJob.Worker(m.deliver) }

func (m *Module) deliver(ctx context.Context, attempt ports.Attempt, job delivery) error {
	var email Email
	if err := m.Runner.Read(ctx, attempt.Actor, deliverSpec, func(ctx context.Context) (err error) {
		email, err = m.Store.Get(ctx, job.EmailID)
		return err
	}); err != nil || email.Status != ports.MailQueued {
		return err
	}
	failure := m.transmit(ctx, attempt.Actor, email)

	// An email that has left must be marked even during a shutdown, or it would leave again.
	if err := m.Runner.Write(context.WithoutCancel(ctx), attempt.Actor, deliverSpec, func(ctx context.Context) (err error) {
		if email, err = m.Store.Get(ctx, job.EmailID); err != nil {
			return err
		}
		email.Transport = m.Setup.Transport
		email.attempted(failure, attempt.Number >= maxAttempts, core.Now(ctx))
		return m.Store.Update(ctx, &email)
	}); err != nil || email.Status != ports.MailQueued {
		return err
	}
	return failure
}

// attempted records how an attempt went. Failure is nil if the email was accepted.
func (e *Email) attempted(failure error, last bool, now time.Time) {
	e.Attempts++
	if failure == nil {
		e.SentAt = &now
	}
	refusal, refused := errors.AsType[*ports.MailRefusal](failure)
	if errors.Is(failure, errStorage) {
		failure = errStorage
	}
	switch {
	case e.Status != ports.MailQueued: // a report got here first, and knows better
	case failure == nil:
		e.settle(ports.MailSent, "")
	case refused:
		e.settle(ports.MailFailed, refusal.Reason)
	case last:
		e.settle(ports.MailFailed, fmt.Sprintf("Gave up after %d attempts. %v", e.Attempts, failure))
	default:
		e.Reason = printable(failure.Error())
	}
}

// settle takes the email out of the queue.
func (e *Email) settle(status ports.MailStatus, reason string) {
	e.Status, e.Reason, e.SealedBody = status, printable(reason), ""
}

// printable makes another server's words fit to store and show.
func printable(s string) string {
	return fmt.Sprintf("%.1000s", strings.Join(strings.FieldsFunc(strings.ToValidUTF8(s, "?"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), " "))
}

func (m *Module) transmit(ctx context.Context, actor *core.Actor, email Email) error {
	if !m.Configured() { // the settings were taken away after it was queued
		return core.Errorf(core.Conflict, notSetUp)
	}
	var mail ports.Mail
	if err := m.Runner.Read(ctx, actor, deliverSpec, func(ctx context.Context) (err error) {
		mail, err = m.assemble(ctx, email)
		return err
	}); err != nil {
		return errors.Join(errStorage, err)
	}
	if m.Setup.Transport == LocalOutbox {
		return m.keep(ctx, actor, email, mail.Body)
	}
	return m.Mailer.Send(ctx, mail)
}

// assemble gathers the body and files, and refuses an email that may no longer go.
func (m *Module) assemble(ctx context.Context, email Email) (mail ports.Mail, err error) {
	mail = ports.Mail{
		FirmID: email.FirmID, EmailID: email.ID, MessageID: email.MessageID, Date: email.CreatedAt.In(core.Zone(ctx)),
		From: email.From, ReplyTo: email.ReplyTo, To: email.To, CC: email.CC, Subject: email.Subject,
	}
	for _, address := range email.recipients() {
		if err := m.checkNotBlocked(ctx, "The recipient", address); core.Is(err, core.BadRequest) {
			return mail, &ports.MailRefusal{Reason: err.Error()}
		} else if err != nil {
			return mail, err
		}
	}
	for _, attachment := range email.Attachments {
		content, err := m.read(ctx, email.OwningClaim(), attachment)
		if err != nil {
			return mail, err
		}
		mail.Attachments = append(mail.Attachments, ports.MailAttachment{FileName: attachment.FileName, MimeType: attachment.MimeType, Content: content})
	}
	mail.Body, err = m.body(email)
	return mail, err
}

func (m *Module) read(ctx context.Context, claimID string, attachment Attachment) ([]byte, error) {
	document, err := m.Documents.OnClaim(ctx, "attachment", claimID, attachment.DocumentID)
	if core.Is(err, core.BadRequest) {
		return nil, &ports.MailRefusal{Reason: "The attachment " + attachment.FileName + " was deleted before the email could be sent."}
	}
	if err != nil {
		return nil, err
	}
	file, err := m.Documents.Open(ctx, document)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}
