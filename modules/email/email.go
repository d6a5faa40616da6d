// Package email sends mail from claims, once a person has approved it, and keeps
// what became of it. It also carries the firm's account mail.
package email

import (
	"context"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/core/vault"
	"github.com/claimdesk/claimdesk/ports"
)

// Email is a message and its fate. What it says, and to whom, never changes.
type Email struct {
	core.Record
	// ClaimID is nil for account mail.
	ClaimID     *string `json:"claim_id" audit:"-"`
	ClaimNumber string  `json:"claim_number,omitempty" audit:"-"`
	Content
	// SealedBody stands in for the body of account mail, while that is queued.
	SealedBody string     `json:"-" audit:"-"`
	SentBy     core.Party `json:"sent_by" gorm:"embedded;embeddedPrefix:sender_"`
	// RequestedBy drafted the email, if SentBy only approved it.
	RequestedBy *core.Party `json:"requested_by" gorm:"serializer:json"`

	Status ports.MailStatus `json:"status"`
	// Reason is what went wrong: for a queued email, at the last attempt.
	Reason    string     `json:"reason"`
	Transport Transport  `json:"transport"`
	Attempts  int        `json:"attempts" audit:"-"`
	SentAt    *time.Time `json:"sent_at"`
	Reports   []Report   `json:"reports" gorm:"serializer:json"`
}

// Content is what a recipient gets.
type Content struct {
	MessageID   string        `json:"message_id"`
	From        ports.Mailbox `json:"from" gorm:"embedded;embeddedPrefix:from_"`
	ReplyTo     ports.Mailbox `json:"reply_to,omitzero" gorm:"embedded;embeddedPrefix:reply_to_"`
	To          string        `json:"to" gorm:"column:to_address"`
	CC          []string      `json:"cc" gorm:"column:cc;serializer:json"`
	Subject     string        `json:"subject"`
	Body        string        `json:"body,omitempty" audit:"-"`
	Attachments []Attachment  `json:"attachments" gorm:"serializer:json"`
}

func (c Content) recipients() []string { return append([]string{c.To}, c.CC...) }

// Attachment is one of the claim's documents, as it was when attached.
type Attachment struct {
	DocumentID string `json:"document_id"`
	FileName   string `json:"file_name"`
	MimeType   string `json:"mime_type"`
	SizeBytes  int64  `json:"size_bytes"`
}

// OwningClaim files the email's changes under its claim in the audit trail.
func (e *Email) OwningClaim() string {
	if e.ClaimID == nil {
		return ""
	}
	return *e.ClaimID
}

// Transport is the way that mail leaves the server.
type Transport string

// Mail in the local outbox does not leave at all.
const (
	NoTransport Transport = "none"
	SMTP        Transport = "smtp"
	Resend      Transport = "resend"
	LocalOutbox Transport = "outbox"
)

// Setup is what the operator has chosen, without its secrets.
type Setup struct {
	Transport Transport `json:"transport"`
	From      string    `json:"from"`
	// HearsBounces is set when the mail service reports bounces and complaints.
	HearsBounces bool `json:"hears_bounces"`
}

// Store keeps emails, blocked addresses and the local outbox.
type Store interface {
	// Get ignores teams: it is for jobs and reports.
	Get(ctx context.Context, id string) (Email, error)
	Insert(ctx context.Context, email *Email) error
	Update(ctx context.Context, email *Email) error
	// Held ignores teams, and lists the oldest first.
	Held(ctx context.Context) ([]Email, error)
	OfClaim(ctx context.Context, claimID string, page core.PageQuery) (core.Page[Email], error)
	OfNoClaim(ctx context.Context, page core.PageQuery) (core.Page[Email], error)

	// BlocksOf returns the block on an address in lower case, or none.
	BlocksOf(ctx context.Context, address string) ([]Block, error)
	Blocks(ctx context.Context, page core.PageQuery) (core.Page[Block], error)
	InsertBlock(ctx context.Context, block *Block) error
	RemoveBlock(ctx context.Context, block *Block) error

	Keep(ctx context.Context, kept *Kept) error
	Outbox(ctx context.Context, page core.PageQuery) (core.Page[Kept], error)
}

// Module implements ports.AccountMail, ports.MailReports and the operations on email.
type Module struct {
	Store     Store
	Claims    ports.ClaimLookup
	Documents ports.Documents
	Firms     ports.Firms
	Actors    ports.Actors
	Approvals ports.Approvals
	Events    ports.Events
	Jobs      ports.Jobs
	Runner    *op.Runner

	Setup Setup
	// Mailer is the adapter for SMTP or Resend. The other transports have none.
	Mailer ports.Mailer
	// Vault encrypts the body of account mail.
	Vault vault.Vault
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{
		op.New(requestEmail, m.request),
		op.New(sendEmail, m.send),
		op.New(listEmails, m.list),
		op.New(getSetup, m.getSetup),
		op.New(sendTest, m.sendTest),
		op.New(listAccountEmails, m.Store.OfNoClaim),
		op.New(listBlocks, m.Store.Blocks),
		op.New(blockAddress, m.block),
		op.New(unblockAddress, m.unblock),
		op.New(listOutbox, m.listOutbox),
	}
}

// Configured implements ports.AccountMail.
func (m *Module) Configured() bool { return m.Setup.Transport != NoTransport }

const notSetUp = "No mail server is set up, so email cannot be sent yet. Whoever runs this server can set --smtp-host or --resend-api-key."

// notice is what someone should know before sending or approving email, if anything.
func (s Setup) notice() string {
	switch s.Transport {
	case NoTransport:
		return notSetUp
	case LocalOutbox:
		return "This server keeps email in a local outbox. Nothing reaches the recipient."
	default:
		return ""
	}
}

func (m *Module) checkConfigured() error {
	if !m.Configured() {
		// Missing makes this a question for an approver, so their request stays pending.
		refusal := core.Errorf(core.Conflict, notSetUp)
		refusal.Missing = []core.Requirement{{Key: "mail_server", Label: "A mail server", Who: core.Person, Operation: getSetup.Name}}
		return refusal
	}
	return nil
}

// queue records an email, and the job that sends it.
func (m *Module) queue(ctx context.Context, email *Email) error {
	if err := m.checkConfigured(); err != nil {
		return err
	}
	call := core.CallOf(ctx)
	email.ID = core.NewID()
	email.MessageID = email.ID + m.Setup.From[strings.LastIndexByte(m.Setup.From, '@'):]
	email.From = ports.Mailbox{Name: call.Actor.Firm.Name, Address: m.Setup.From}
	email.SentBy, email.RequestedBy = call.Actor.Party, call.RequestedBy
	email.Status, email.Transport = ports.MailQueued, m.Setup.Transport
	email.CC, email.Attachments, email.Reports = core.NonNil(email.CC), core.NonNil(email.Attachments), []Report{}
	if err := m.Store.Insert(ctx, email); err != nil {
		return err
	}
	return deliverJob.Enqueue(ctx, m.Jobs, delivery{EmailID: email.ID})
}
