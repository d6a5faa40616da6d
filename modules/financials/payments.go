package financials

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// payment is a check as a bot or a person describes it, and a request's payload.
// What only an approver may say is not part of it.
type payment struct {
	ports.ClaimRef
	TotalAmount      core.Money           `json:"total_amount" is:"required,positive"`
	CheckNumber      string               `json:"check_number,omitempty" is:"max=100" doc:"Unique on the claim."`
	CheckDate        *core.Date           `json:"check_date,omitempty" is:"past" doc:"As printed. The fee depends on it."`
	Label            string               `json:"label,omitempty" doc:"Such as Supplement 1."`
	BeforePAContract *bool                `json:"before_pa_contract,omitempty" doc:"True if issued before the contract, so earning no fee. Omit to go by the dates."`
	Endorsement      ports.Endorsement    `json:"endorsement_status,omitempty" doc:"Default pending."`
	DocumentID       *string              `json:"document_id,omitempty" doc:"Its scan, from this claim's documents."`
	Allocations      []ports.Allocation   `json:"allocations" is:"required,previewable,max=20" doc:"Who gets it. Must sum to total_amount; [] will do for dry_run."`
	CoverageLines    []ports.CoverageLine `json:"coverage_lines,omitempty" is:"max=20" doc:"What it pays for, if stated. Must sum to total_amount."`
}

// unsplit stands in for the allocations that a dry run left out.
func (p payment) unsplit() []ports.Allocation {
	attorney := sum(keep(p.CoverageLines, func(l ports.CoverageLine) bool { return l.Coverage == ports.AttorneyFees }),
		func(l ports.CoverageLine) core.Money { return l.Amount })
	attorney = min(attorney, p.TotalAmount)
	return keep([]ports.Allocation{{PayeeType: ports.PayAttorney, Amount: attorney}, {PayeeType: ports.PayClient, Amount: p.TotalAmount - attorney}},
		func(a ports.Allocation) bool { return a.Amount > 0 })
}

func (p payment) check() ports.Check {
	if len(p.Allocations) == 0 {
		p.Allocations = p.unsplit()
	}
	return ports.Check{
		Number: p.CheckNumber, NumberKey: numberKey(p.CheckNumber), Date: p.CheckDate, Label: p.Label, Total: p.TotalAmount,
		Allocations: p.Allocations, Lines: p.CoverageLines, BeforePAContract: p.BeforePAContract, DocumentID: p.DocumentID,
		Endorsement: cmp.Or(p.Endorsement, ports.EndorsementPending),
	}
}

// proposal is a new check that has passed the checks which requesting and recording share.
type proposal struct {
	claim ports.Claim
	books books
	check ports.Check
	review
}

func (m *Module) propose(ctx context.Context, in payment, confirmedSameAmount bool) (p proposal, err error) {
	if p.claim, p.books, err = m.open(ctx, in.Claim); err != nil {
		return p, err
	}
	p.check = in.check()
	p.check.OnClaim, p.check.Author = ports.On(p.claim), core.ActorOf(ctx).Party
	if err := core.Gather(
		refuseFull("checks", len(keep(p.books.checks, func(c ports.Check) bool { return c.Voided == nil }))),
		p.books.faults(p.check, ""), m.checkDocument(ctx, "document_id", p.claim.ID, in.DocumentID),
	); err != nil {
		return p, err
	}
	p.review, err = p.books.review(p.check, confirmedSameAmount)
	return p, err
}

var requestPayment = op.Spec{
	Name: "request_payment_record", Title: "Ask to record a check",
	Description: "Files a carrier's check for a person to approve; until then nothing is recorded. pa_firm can get no more than the fee, so get the split from dry_run first.",
	Kind:        op.Request, Areas: inClaims, Audience: op.Tool, Route: op.Accept("POST", "/claims/{claim}/payments"),
}

type requestInput struct {
	payment
	DryRun bool `json:"dry_run" doc:"File nothing: only return the fee and a suggested split."`
}

// requested is the request, or after a dry run the fee and split in its place.
type requested struct {
	*ports.Request
	Warnings             []string           `json:"warnings"`
	Fee                  *ports.Fee         `json:"fee,omitempty"`
	SuggestedAllocations []ports.Allocation `json:"suggested_allocations,omitempty"`
}

func (m *Module) requestPayment(ctx context.Context, in requestInput) (out requested, err error) {
	p, err := m.propose(ctx, in.payment, false)
	if err != nil {
		return out, err
	}
	if out.Warnings, err = m.warnOfPending(ctx, p.check); err != nil {
		return out, err
	}
	out.Warnings = core.NonNil(append(append(out.Warnings, labels(p.Questions)...), p.warnings...))
	if in.DryRun {
		out.Fee, out.SuggestedAllocations = &p.Fee, p.SuggestedAllocations
		return out, nil
	}
	in.Claim = p.claim.ID
	payload, err := json.Marshal(in.payment)
	if err != nil {
		return out, err
	}
	request, err := m.Approvals.File(ctx, ports.Filing{
		Kind: ports.PaymentRequest, Claim: ports.On(p.claim), Payload: payload, Warnings: out.Warnings,
		Summary: fmt.Sprintf("Record %s on %s", nameOf(p.check), p.claim.Number),
	})
	out.Request = &request
	return out, err
}

func (m *Module) warnOfPending(ctx context.Context, check ports.Check) ([]string, error) {
	requests, err := m.Store.PendingPayments(ctx, check.ClaimID)
	if err != nil {
		return nil, err
	}
	for _, request := range requests {
		var asked payment
		if err := json.Unmarshal(request.Payload, &asked); err != nil {
			return nil, fmt.Errorf("payload of request %s: %w", request.ID, err)
		}
		if other := asked.check(); sameNumber(check, other) || couldBeSame(check, other) {
			return []string{"An earlier request, still pending, looks like the same check. Only one of them should be approved."}, nil
		}
	}
	return nil, nil
}

func labels(questions []core.Requirement) (labels []string) {
	for _, question := range questions {
		labels = append(labels, question.Label)
	}
	return labels
}

var recordPayment = op.Spec{
	Name: "record_payment", Title: "Record a check",
	Description: "Records a carrier's check and re-figures the fee. Approving a payment request runs this. With dry_run it shows the fee, a suggested split and any questions.",
	Kind:        op.Write, Areas: inMoney, Reads: inClaims,
}

type recordInput struct {
	payment
	ConfirmSameAmount bool `json:"confirm_same_amount" doc:"This is not the check of the same amount that is already recorded."`
	DryRun            bool `json:"dry_run" doc:"Record nothing: only show the effect on the fee."`
}

// recorded is the check, which has no id after a dry run, and the claim's fee with it.
type recorded struct {
	ports.Check
	review
	Warnings []string `json:"warnings"`
}

func (m *Module) recordPayment(ctx context.Context, in recordInput) (recorded, error) {
	p, err := m.propose(ctx, in.payment, in.ConfirmSameAmount)
	if err != nil {
		return recorded{}, err
	}
	out := recorded{review: p.review, Warnings: core.NonNil(p.warnings)}
	if in.DryRun {
		out.Check = p.books.with(p.check).figure().check(p.check.ID)
		return out, nil
	}
	if len(p.Questions) > 0 {
		return out, &core.Error{Code: core.Conflict, Message: strings.Join(labels(p.Questions), " "), Missing: p.Questions}
	}
	f, err := m.saveCheck(ctx, p.claim, p.books, &p.check, "Recorded")
	if err != nil {
		return out, err
	}
	out.Check, out.Fee = f.check(p.check.ID), f.Fee
	return out, m.Events.Publish(ctx, ports.PaymentRecorded, out.Check)
}

// saveCheck stores a new or changed check, and all that follows from it.
func (m *Module) saveCheck(ctx context.Context, claim ports.Claim, b books, check *ports.Check, verb string) (figures, error) {
	if err := m.Store.Checks().Save(ctx, check); err != nil {
		return figures{}, err
	}
	f, err := m.rebalance(ctx, b.with(*check), verb+" "+nameOf(*check))
	if err != nil {
		return f, err
	}
	return f, m.Deadlines.Refigure(ctx, claim)
}
