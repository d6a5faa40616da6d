package ports

import (
	"context"
	"time"
)

// AccountMail sends mail that belongs to no claim: an invitation, a password
// reset, a notice to approvers.
type AccountMail interface {
	// Configured reports whether the server has a way to send mail.
	Configured() bool
	// Queue sends the notice once the caller's transaction commits, and is refused
	// unless mail is configured. The body may hold a secret link: it is stored
	// encrypted, and erased once sent or given up on. The subject is not secret.
	Queue(ctx context.Context, notice Notice) error
}

// Notice is a plain-text message to one person.
type Notice struct {
	To      string
	Subject string
	Body    string
}

// Mailer hands mail to the outside world.
type Mailer interface {
	// Send returns nil once the mail has been accepted. A *MailRefusal is final;
	// any other error is worth another try. The firm sees the error's text.
	Send(ctx context.Context, mail Mail) error
}

// Mail is a message ready to leave. It is the same at every attempt.
type Mail struct {
	MailRef
	// MessageID is the header's value, without its angle brackets.
	MessageID   string
	Date        time.Time
	From        Mailbox
	ReplyTo     Mailbox // zero for none
	To          string
	CC          []string
	Subject     string
	Body        string
	Attachments []MailAttachment
}

// MailRef is how a mail service's later report finds its way back to an email.
type MailRef struct {
	FirmID  string
	EmailID string
}

// Mailbox is an address, and the name to show with it.
type Mailbox struct {
	Name    string `json:"name"`
	Address string `json:"address"`
}

// MailAttachment is a file in a Mail.
type MailAttachment struct {
	FileName string
	MimeType string
	Content  []byte
}

// MailRefusal says that sending the same mail again would not help.
type MailRefusal struct{ Reason string }

func (r *MailRefusal) Error() string { return r.Reason }

// MailStatus is what became of an email.
type MailStatus string

// Held is queued mail after a restore. Sent means that the mail server accepted it. The last two come from a MailReport.
const (
	MailQueued     MailStatus = "queued"
	MailHeld       MailStatus = "held"
	MailSent       MailStatus = "sent"
	MailFailed     MailStatus = "failed"
	MailBounced    MailStatus = "bounced"
	MailComplained MailStatus = "complained"
)

// MailReport is bad news of mail that had been accepted.
type MailReport struct {
	MailRef
	Status    MailStatus
	Addresses []string
	Reason    string
	// Block is set when more mail to the addresses would fare no better.
	Block bool
}

// MailReports takes a mail service's reports, once their signature has been checked.
type MailReports interface {
	// Report ignores a repeat, and a report of mail that is not this server's.
	Report(ctx context.Context, report MailReport) error
}
