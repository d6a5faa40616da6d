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

func (v *approvalView) loadPayment(r *request) {
	p := &askedPayment{Check: r.payloadOf[ports.Check](v.Request.Payload)}
	v.Payment, v.DocumentID = p, text(p.Check.DocumentID)
	if v.Request.Status == ports.RequestApproved {
		p.Check = r.payloadOf[ports.Check](v.Request.Result)
	}
	if r.err != nil || !v.Pending() || !r.Can("record_payment") || !r.Can("approve_request") {
		return
	}
	p.Earned = r.read[claimBooks]("get_claim_financials", args{"claim": v.Request.ClaimID}).Fee.Earned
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

	controls := controlMaker{form: checkLabels(f), id: "answers"}
	if len(typed) > 0 {
		controls.posted = &submission{values: typed}
	}
	switch result, err := r.site.Dispatcher.Call(r.c.Request.Context(), r.Actor, "record_payment", input, op.Exact); {
	case err == nil:
		p.Preview = new(r.decode[checkPreview]("record_payment", result.Body))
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
