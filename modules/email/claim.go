package email

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// maxAttachedBytes grows by over a third in transit, and so stays under the 25 MB that many mail servers take.
const maxAttachedBytes = 15 << 20

type draft struct {
	ports.ClaimRef
	To            string   `json:"to" is:"required,email,max=320"`
	CC            []string `json:"cc,omitempty" is:"email,each=320,max=10"`
	Subject       string   `json:"subject" is:"required,max=300"`
	Body          string   `json:"body" is:"required,multiline,max=50000" doc:"Plain text."`
	AttachmentIDs []string `json:"attachment_ids,omitempty" is:"max=20" doc:"Ids of this claim's documents, 15 MiB in all."`
}

// check runs when an email is asked for, and again when it is approved.
func (m *Module) check(ctx context.Context, claim ports.Claim, in draft) (Content, error) {
	content := Content{To: in.To, Subject: in.Subject, Body: in.Body}
	problems := []error{m.checkNotBlocked(ctx, "to", in.To)}
	for i, address := range in.CC {
		if !hasAddress(content.recipients(), address) {
			content.CC = append(content.CC, address)
			problems = append(problems, m.checkNotBlocked(ctx, fmt.Sprintf("cc[%d]", i), address))
		}
	}
	var err error
	content.Attachments, err = m.attach(ctx, claim, in.AttachmentIDs)
	return content, core.Gather(append(problems, err)...)
}

func hasAddress(addresses []string, address string) bool {
	return slices.ContainsFunc(addresses, func(other string) bool { return strings.EqualFold(other, address) })
}

func (m *Module) attach(ctx context.Context, claim ports.Claim, documentIDs []string) (attachments []Attachment, _ error) {
	if len(documentIDs) > 0 {
		if err := core.RequireOn(ctx, claim.TeamID, core.AreaDocuments, core.Read); err != nil {
			return nil, err
		}
	}
	var problems []error
	var total int64
	for i, id := range documentIDs {
		if slices.Index(documentIDs, id) < i {
			continue
		}
		document, err := m.Documents.OnClaim(ctx, fmt.Sprintf("attachment_ids[%d]", i), claim.ID, id)
		problems = append(problems, err)
		attachments = append(attachments, Attachment{document.ID, document.FileName, document.MimeType, document.SizeBytes})
		total += document.SizeBytes
	}
	if total > maxAttachedBytes {
		problems = append(problems, core.Invalidf("attachment_ids",
			"come to %d bytes, and one email can carry %d (15 MiB); spread them over several emails", total, maxAttachedBytes))
	}
	return attachments, core.Gather(problems...)
}

var requestEmail = op.Spec{
	Name: "request_claim_email", Title: "Ask to send an email",
	Description: "Puts an email from a claim before a person, and returns that request. It goes out only if they approve.",
	Kind:        op.Request, Areas: op.In(core.AreaEmail), Audience: op.Tool, Route: op.Accept("POST", "/claims/{claim}/emails"),
}

func (m *Module) request(ctx context.Context, in draft) (ports.Request, error) {
	claim, err := m.Claims.Find(ctx, in.Claim)
	if err != nil {
		return ports.Request{}, err
	}
	content, err := m.check(ctx, claim, in)
	if err != nil {
		return ports.Request{}, err
	}
	in.Claim, in.CC = claim.ID, content.CC
	filing := ports.Filing{Kind: ports.EmailRequest, Claim: ports.On(claim), Summary: content.summary()}
	if filing.Payload, err = json.Marshal(in); err != nil {
		return ports.Request{}, err
	}
	if notice := m.Setup.notice(); notice != "" {
		filing.Warnings = []string{notice}
	}
	return m.Approvals.File(ctx, filing)
}

// summary names everyone and everything that the approver would be sending to and out.
func (c Content) summary() string {
	summary := "Email " + strings.Join(c.recipients(), ", ")
	if len(c.Attachments) > 0 {
		names := make([]string, len(c.Attachments))
		for i, attachment := range c.Attachments {
			names[i] = attachment.FileName
		}
		summary += " (attaching " + strings.Join(names, ", ") + ")"
	}
	return summary + ": " + c.Subject
}

var sendEmail = op.Spec{
	Name: ports.EmailRequest.Operation(), Title: "Send an email",
	Description: "Queues an email from a claim and keeps it there. Replies go to the claim's adjuster, or with none to you.",
	Kind:        op.Write, Areas: op.In(core.AreaEmail),
}

func (m *Module) send(ctx context.Context, in draft) (Email, error) {
	claim, err := m.Claims.Find(ctx, in.Claim)
	if err != nil {
		return Email{}, err
	}
	email := Email{ClaimID: &claim.ID, ClaimNumber: claim.Number}
	if email.Content, err = m.check(ctx, claim, in); err != nil {
		return Email{}, err
	}
	if email.ReplyTo, err = m.replyTo(ctx, claim); err != nil {
		return Email{}, err
	}
	err = m.queue(ctx, &email)
	return email, err
}

// replyTo passes over an adjuster who has left, in whose mailbox a carrier's answer would be lost.
func (m *Module) replyTo(ctx context.Context, claim ports.Claim) (ports.Mailbox, error) {
	if claim.AssigneeID != nil {
		if adjuster, err := m.Firms.Member(ctx, *claim.AssigneeID); err != nil || !adjuster.Disabled {
			return ports.Mailbox{Name: adjuster.Name, Address: adjuster.Email}, err
		}
	}
	sender, err := m.Firms.Member(ctx, core.ActorOf(ctx).ID)
	return ports.Mailbox{Name: sender.Name, Address: sender.Email}, err
}

var listEmails = op.Spec{
	Name: "list_claim_emails", Title: "List a claim's emails",
	Description: "The emails from a claim, newest first. Each is queued, sent, failed, bounced or complained, with the reason.",
	Kind:        op.Read, Areas: op.In(core.AreaEmail), Audience: op.Bots, Route: op.Get("/claims/{claim}/emails"),
	Model: model,
}

type listInput struct {
	ports.ClaimRef
	core.PageQuery
}

func (m *Module) list(ctx context.Context, in listInput) (core.Page[Email], error) {
	claim, err := m.Claims.Locate(ctx, in.Claim)
	if err != nil {
		return core.Page[Email]{}, err
	}
	return m.Store.OfClaim(ctx, claim.ClaimID, in.PageQuery)
}
