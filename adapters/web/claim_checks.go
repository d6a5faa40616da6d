package web

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

func init() {
	show("/claims/:claim/financials/checks/new", "claim_check_new", claimNewCheck)
	show("/claims/:claim/financials/checks/:check", "claim_check", claimCheck)
}

// checkPreview is what recording a check would do.
type checkPreview struct {
	ports.Check
	Fee       ports.Fee          `json:"fee"`
	Suggested []ports.Allocation `json:"suggested_allocations"`
	Questions []core.Requirement `json:"questions"`
	Warnings  []string           `json:"warnings"`
}

// SplitDiffers reports whether the check gives the firm something other than what is suggested.
func (p checkPreview) SplitDiffers() bool { return firmsPart(p.Allocations) != firmsPart(p.Suggested) }

func firmsPart(split []ports.Allocation) (total core.Money) {
	for _, part := range split {
		if part.PayeeType == ports.PayFirm {
			total += part.Amount
		}
	}
	return total
}

// Asks reports whether a person must fill in that field first.
func (p checkPreview) Asks(field string) bool { return needs(p.Questions, field) }

func needs(missing []core.Requirement, key string) bool {
	return slices.ContainsFunc(missing, func(need core.Requirement) bool { return need.Key == key })
}

// checkLabels words the fields that recording, correcting and approving a check share.
func checkLabels(f *form) *form {
	maps.Copy(f.labels, map[string]string{
		"total_amount": "Amount of the check", "check_date": "Date on the check", "label": "What it is for", "document_id": "Scan",
		"before_pa_contract": "Issued before our contract", "confirm_same_amount": "This is a different check from the one of the same amount",
		"allocations": "Shares", "allocations.payee_type": "Payee", "allocations.payee_name": "Name",
		"coverage_lines": "Coverages", "coverage_lines.kind": "Paid as", "coverage_lines.promised_at": "Promised in writing",
		"coverage_lines.limit_promised": "The promise was of the whole limit",
	})
	f.options["before_pa_contract"] = yesOrNo
	f.hints["before_pa_contract"] = "Leave it blank to go by the dates."
	f.hints["allocations"] = "Who gets what. They add up to the amount of the check."
	f.hints["coverage_lines"] = "What it pays for. With none, the check counts as dwelling, apart from any attorney's part."
	return f
}

// fillCheck starts a form's rows from a check.
func fillCheck(f *form, split []ports.Allocation, lines []ports.CoverageLine) (err error) {
	put := func(list string, row int, field string, value any) {
		_, failure := f.put(f.values, fmt.Sprint(list, ".", row, ".", field), value)
		err = errors.Join(err, failure)
	}
	for i, part := range split {
		put("allocations", i, "payee_type", part.PayeeType)
		put("allocations", i, "amount", part.Amount)
		put("allocations", i, "payee_name", part.PayeeName)
		put("allocations", i, "memo", part.Memo)
	}
	for i, line := range lines {
		put("coverage_lines", i, "coverage", line.Coverage)
		put("coverage_lines", i, "amount", line.Amount)
		put("coverage_lines", i, "kind", line.Kind)
		put("coverage_lines", i, "promised_at", line.PromisedAt)
		put("coverage_lines", i, "limit_promised", line.LimitPromised)
	}
	return err
}

type newCheckView struct {
	booksView
	Documents documentPicker
	Preview   *checkPreview
	// Twin says that the person must tell this check from one of the same amount, or has.
	Twin bool
}

func claimNewCheck(r *request) (v newCheckView) {
	v.booksView = openBooks(r, "Financials")
	v.Documents = pickDocuments(r, v.Claim.ID)
	v.Preview = r.outcome[checkPreview]("record_payment")
	const twin = "confirm_same_amount"
	v.Twin = r.posted != nil && (r.posted.values.Has(twin) || needs(r.posted.missing(), twin) || (v.Preview != nil && v.Preview.Asks(twin)))
	return v
}

type checkView struct {
	claimFile
	Check     ports.Check
	Scan      *documentRow
	Documents documentPicker
}

func claimCheck(r *request) (v checkView) {
	v.claimFile = openClaim(r, "Financials")
	v.Check = r.read[ports.Check]("get_check", args{"check_id": r.c.Param("check")})
	if r.err == nil && v.Check.ClaimID != v.Claim.ID {
		r.err = core.NoSuch("check")
	}
	v.Documents = pickDocuments(r, v.Claim.ID)
	if id := text(v.Check.DocumentID); id != "" {
		v.Scan = documentAmong(r, v.Documents.latest.Data, id)
	}
	return v
}

// Fill starts the form that corrects the check.
func (v checkView) Fill(f *form) (*form, error) {
	if v.Check.LinesAssumed {
		return f, fillCheck(f, v.Check.Allocations, nil)
	}
	return f, fillCheck(f, v.Check.Allocations, v.Check.Lines)
}

type endorsementStep struct {
	Label   string
	Reached bool
}

// Steps is the check's way to the bank.
func (v checkView) Steps() (steps []endorsementStep) {
	at := slices.Index(v.Check.Endorsement.Values(), string(v.Check.Endorsement))
	for i, label := range []string{"Received", "Out to sign", "Endorsed", "Deposited"} {
		steps = append(steps, endorsementStep{label, i <= at})
	}
	return steps
}
