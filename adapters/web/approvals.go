package web

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

func init() {
	show("/approvals", "approvals", approvalInbox)
	show("/approvals/:request", "approval", approvalRequest)
}

func approvalInbox(r *request) core.Page[ports.Request] {
	r.Title = "Approvals"
	status := list(ports.RequestPending)
	if r.Query("show") == "history" {
		status = list(ports.RequestApproved, ports.RequestRejected, ports.RequestFailed, ports.RequestCancelled)
	}
	page := r.read[core.Page[ports.Request]]("list_approval_requests", args{"status": status, "cursor": r.Query("cursor"), "limit": "50"})
	r.nameClaims(page.Data, func(asked ports.Request) string { return asked.ClaimID })
	return page
}

type approvalView struct {
	Request ports.Request
	Claim   ports.ClaimView
	// Previous and Next are the ids of the waiting requests on either side.
	Previous, Next string
	Warnings       []string
	// Held says why the request cannot be approved yet.
	Held string
	// Document is the check's scan, or what is to be deleted. DocumentID may name one that is gone.
	Document   *documentRow
	DocumentID string

	Email   *askedEmail
	Payment *askedPayment
}

// Pending reports whether the request still waits.
func (v approvalView) Pending() bool { return v.Request.Status == ports.RequestPending }

type askedEmail struct {
	To            string   `json:"to"`
	CC            []string `json:"cc"`
	Subject       string   `json:"subject"`
	Body          string   `json:"body"`
	AttachmentIDs []string `json:"attachment_ids"`
	// Attachments has nil for one that is gone.
	Attachments []*documentRow `json:"-"`
}

func approvalRequest(r *request) (v approvalView) {
	v.Request = r.read[ports.Request]("get_approval_request", args{"request_id": r.c.Param("request")})
	v.findNeighbours(r.read[core.Page[ports.Request]]("list_approval_requests", args{"status": list(ports.RequestPending), "limit": "100"}).Data)
	if r.err != nil {
		return v
	}
	// A decision comes back here, so that a request that failed is seen to have.
	if status := v.Request.Status; r.Query("decided") != "" && (status == ports.RequestApproved || status == ports.RequestRejected) {
		r.flash(words(status) + " the request on " + v.Request.ClaimNumber)
		r.redirect(strings.TrimSuffix("/approvals/"+v.Next, "/"))
		return v
	}
	r.Title = v.Request.Summary
	v.Claim = r.readIf[ports.ClaimView]("get_claim", args{"claim": v.Request.ClaimID})
	v.Warnings = v.Request.Warnings
	switch v.Request.Kind {
	case ports.EmailRequest:
		v.loadEmail(r)
	case ports.PaymentRequest:
		v.loadPayment(r)
	default:
		v.DocumentID = text(r.payloadOf[ports.Check](v.Request.Payload).DocumentID)
	}
	if v.DocumentID != "" {
		v.Document = documentAmong(r, nil, v.DocumentID)
	}
	if !r.Can(v.Request.Kind.Operation()) {
		v.Held = "Your role does not let you do this yourself, so someone else must approve it."
	}
	return v
}

// findNeighbours goes down the inbox, which is newest first, and from its end round to the top.
func (v *approvalView) findNeighbours(waiting []ports.Request) {
	others := slices.DeleteFunc(waiting, func(other ports.Request) bool { return other.ID == v.Request.ID })
	if len(others) == 0 {
		return
	}
	next := max(0, slices.IndexFunc(others, func(other ports.Request) bool { return other.CreatedAt.Before(v.Request.CreatedAt) }))
	v.Previous, v.Next = others[(next+len(others)-1)%len(others)].ID, others[next].ID
}

func (r *request) payloadOf[Payload any](body json.RawMessage) (payload Payload) {
	if r.err == nil {
		r.err = json.Unmarshal(body, &payload)
	}
	return payload
}

func (v *approvalView) loadEmail(r *request) {
	v.Email = new(r.payloadOf[askedEmail](v.Request.Payload))
	if ids := v.Email.AttachmentIDs; len(ids) > 0 {
		known := pickDocuments(r, v.Request.ClaimID).latest.Data
		for i, id := range ids {
			if slices.Index(ids, id) == i {
				v.Email.Attachments = append(v.Email.Attachments, documentAmong(r, known, id))
			}
		}
	}
	setup := r.read[struct {
		Configured bool   `json:"configured"`
		Notice     string `json:"notice"`
	}]("get_email_setup", nil)
	switch v.Warnings = nil; { // those of the filing were about the mail server as it was then
	case !setup.Configured:
		v.Held = "No mail server is set up, so this email cannot be sent. It will wait here until whoever runs this server sets one."
	case setup.Notice != "":
		v.Warnings = []string{setup.Notice}
	}
}

// Effect says what approving does.
func (v approvalView) Effect() string {
	switch {
	case v.Email != nil:
		return "The email goes to " + strings.Join(append([]string{v.Email.To}, v.Email.CC...), ", ") + ". It cannot be called back."
	case v.Payment != nil && v.Payment.Preview == nil:
		return "As things stand the check will be refused, and the request will be marked as failed, with the reason."
	case v.Payment != nil:
		return "A check for " + v.Payment.Check.Total.String() + " is recorded on " + v.Request.ClaimNumber + ", earning a fee of " + v.Payment.Check.FeeEarned.String() + "."
	}
	return "The document is taken off " + v.Request.ClaimNumber + ". An owner can restore it."
}
