package web

import (
	"encoding/json"
	"errors"
	"html/template"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

func init() {
	show("/approvals", "approvals", approvalInbox)
	show("/approvals/:request", "approval", approvalRequest)
}

func waitingRequests(r *request, cursor, limit string) core.Page[ports.Request] {
	return read[core.Page[ports.Request]](r, "list_approval_requests", args{"status": list(ports.RequestPending), "cursor": cursor, "limit": limit})
}

func approvalInbox(r *request) core.Page[ports.Request] {
	r.Title = "Approvals"
	if r.Query("show") != "history" {
		return waitingRequests(r, r.Query("cursor"), "50")
	}
	decided := list(ports.RequestApproved, ports.RequestRejected, ports.RequestFailed, ports.RequestCancelled)
	return read[core.Page[ports.Request]](r, "list_approval_requests", args{"status": decided, "cursor": r.Query("cursor"), "limit": "50"})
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

type askedPayment struct {
	// Check has the approver's answers in place of what was asked for.
	Check ports.Check
	// Preview is nil when the check would be refused, and Refusal then says why.
	Preview *checkPreview
	Refusal string
	Earned  core.Money
	// Controls ask for the answers, which travel in the page's address until the request is approved.
	Controls template.HTML
	Answers  url.Values
}

func approvalRequest(r *request) (v approvalView) {
	v.Request = read[ports.Request](r, "get_approval_request", args{"request_id": r.c.Param("request")})
	v.findNeighbours(waitingRequests(r, "", "100").Data)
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
	v.Claim = readIf[ports.ClaimView](r, "get_claim", args{"claim": v.Request.ClaimID})
	v.Warnings = v.Request.Warnings
	switch v.Request.Kind {
	case ports.EmailRequest:
		v.loadEmail(r)
	case ports.PaymentRequest:
		v.loadPayment(r)
	default:
		v.DocumentID = text(payloadOf[ports.Check](r, v.Request.Payload).DocumentID)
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

func payloadOf[Payload any](r *request, body json.RawMessage) (payload Payload) {
	if r.err == nil {
		r.err = json.Unmarshal(body, &payload)
	}
	return payload
}

func (v *approvalView) loadEmail(r *request) {
	v.Email = new(payloadOf[askedEmail](r, v.Request.Payload))
	if ids := v.Email.AttachmentIDs; len(ids) > 0 {
		known := pickDocuments(r, v.Request.ClaimID).latest.Data
		for i, id := range ids {
			if slices.Index(ids, id) == i {
				v.Email.Attachments = append(v.Email.Attachments, documentAmong(r, known, id))
			}
		}
	}
	setup := read[struct {
		Configured bool   `json:"configured"`
		Notice     string `json:"notice"`
	}](r, "get_email_setup", nil)
	switch v.Warnings = nil; { // those of the filing were about the mail server as it was then
	case !setup.Configured:
		v.Held = "No mail server is set up, so this email cannot be sent. It will wait here until whoever runs this server sets one."
	case setup.Notice != "":
		v.Warnings = []string{setup.Notice}
	}
}

func (v *approvalView) loadPayment(r *request) {
	p := &askedPayment{Check: payloadOf[ports.Check](r, v.Request.Payload)}
	v.Payment, v.DocumentID = p, text(p.Check.DocumentID)
	if v.Request.Status == ports.RequestApproved {
		p.Check = payloadOf[ports.Check](r, v.Request.Result)
	}
	if r.err != nil || !v.Pending() || !r.Can("record_payment") || !r.Can("approve_request") {
		return
	}
	p.Earned = read[claimBooks](r, "get_claim_financials", args{"claim": v.Request.ClaimID}).Fee.Earned
	if r.err == nil {
		r.err = v.rehearsePayment(r)
	}
}

// answerFields are the inputs of approve_request that replace those of the request.
var answerFields = []string{"confirm_same_amount", "check_date", "before_pa_contract", "coverage_lines", "allocations"}

// rehearsePayment tries the check against the claim as it stands now, with the approver's answers.
func (v *approvalView) rehearsePayment(r *request) error {
	p := v.Payment
	f, err := r.Form("approve_request")
	if err != nil {
		return err
	}
	typed := r.c.Request.URL.Query()
	maps.DeleteFunc(typed, func(name string, _ []string) bool {
		return !slices.Contains(answerFields, strings.Split(name, ".")[0])
	})
	p.Answers = maps.Clone(typed)
	maps.DeleteFunc(p.Answers, func(_ string, values []string) bool { return values[0] == "" })
	input, err := op.ParseArgs(v.Request.Payload)
	if err != nil {
		return err
	}
	maps.Copy(input, (&formReader{values: p.Answers}).object(f.operation.Input, ""))
	input["dry_run"] = json.RawMessage("true")

	controls := controlMaker{form: r.CheckLabels(f), id: "answers"}
	if len(typed) > 0 {
		controls.posted = &submission{values: typed}
	}
	switch result, err := r.site.Dispatcher.Call(r.c.Request.Context(), r.Actor, "record_payment", input, op.Exact); {
	case err == nil:
		p.Preview = new(decode[checkPreview](r, "record_payment", result.Body))
		// Only the filing knew of other requests for the same check.
		v.Warnings = slices.DeleteFunc(v.Warnings, func(warning string) bool { return !strings.Contains(warning, "earlier request") })
		v.Warnings = append(v.Warnings, p.Preview.Warnings...)
		if len(p.Preview.Questions) > 0 {
			v.Held = "This check needs your answer before it can be approved."
		}
	case core.IsFault(err):
		return err
	case controls.posted != nil:
		controls.posted.refusal = core.AsError(err)
		p.Refusal, v.Held = core.AsError(err).Message, "The check cannot be recorded with these answers. Change them, or start again."
	default:
		p.Refusal = core.AsError(err).Message
	}

	names := answerFields
	if !typed.Has(names[0]) && (p.Preview == nil || !p.Preview.Asks(names[0])) {
		names = names[1:]
	}
	f.groups = []fieldGroup{{names: names}}
	f.values["check_date"], f.values["before_pa_contract"] = r.inputValues(p.Check.Date), r.inputValues(p.Check.BeforePAContract)
	if err := fillCheck(f, p.Check.Allocations, p.Check.Lines); err != nil {
		return err
	}
	groups, err := controls.groups()
	if err != nil {
		return err
	}
	if p.Preview != nil {
		p.Check = p.Preview.Check
	}
	p.Controls, err = r.site.views.execute("approval-answers", groups[0].Controls)
	return errors.Join(r.err, err)
}

// Answered adds the approver's answers, as the page shows them, to the form that approves.
func (v approvalView) Answered(f *form) *form {
	if v.Payment != nil {
		maps.Copy(f.fixed, v.Payment.Answers)
	}
	return f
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
