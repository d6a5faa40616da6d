package stages

import (
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// Key names an item of a checklist.
type Key string

// The items that other rules refer to.
const (
	paEstimate        Key = "pa_estimate"
	estimateSignoff   Key = "estimate_signoff"
	settlementReached Key = "settlement_reached"
	settlementSignoff Key = "settlement_signoff"
	depreciation      Key = "depreciation_recovered"
)

// Values implements core.Enum. It lists what can be waived or switched off.
func (Key) Values() []string {
	var keys []string
	for _, r := range rules {
		if !r.fixed {
			keys = append(keys, string(r.key))
		}
	}
	return keys
}

// facts is all that the checklists are computed from.
type facts struct {
	claim     ports.Claim
	filed     []ports.DocumentType
	inspected bool
	money     ports.Standing
	openTasks int
	marks     []Mark // oldest first
	off       []Key
}

// settled reports whether the claim can be closed only from Closeout.
func (f facts) settled() bool {
	return f.claim.ReachedSettlement || f.money.Settlement != "" || f.money.MayBePaid
}

// rule is one thing that leaving a stage needs. Leaving settlement is Closeout.
type rule struct {
	leaving   ports.Stage
	key       Key
	label     string
	who       core.Fixer
	operation string
	met       func(facts) bool
	// subject is set for a sign-off, or a waiver of an amount. The mark holds only while it stays the same.
	subject func(facts) string
	// fixed marks an item that cannot be waived or switched off.
	fixed bool
}

func filed(kind ports.DocumentType) func(facts) bool {
	return func(f facts) bool { return slices.Contains(f.filed, kind) }
}

var rules = []rule{
	{leaving: ports.Intake, key: "policyholder", label: "The policyholder's name", who: core.Anyone, operation: "update_claim",
		met: func(f facts) bool { return f.claim.PolicyholderName != "" }},
	{leaving: ports.Intake, key: "loss_address", label: "The loss address, with its street and state", who: core.Anyone, operation: "update_claim",
		met: func(f facts) bool { return f.claim.Property.AddressLine1 != "" && f.claim.Property.State != "" }},
	{leaving: ports.Intake, key: "loss_date", label: "The date of loss", who: core.Anyone, operation: "update_claim",
		met: func(f facts) bool { return f.claim.Loss.Date != nil }},
	{leaving: ports.Intake, key: "carrier", label: "The carrier", who: core.Anyone, operation: "update_claim",
		met: func(f facts) bool { return f.claim.CarrierName != "" }},
	{leaving: ports.Intake, key: "contract_signed", label: "The date the contract was signed", who: core.Anyone, operation: "update_claim",
		met: func(f facts) bool { return f.claim.Contract.SignedAt != nil }},

	{leaving: ports.Documenting, key: "representation_agreement", label: "The representation agreement, on file", who: core.Anyone,
		operation: "upload_document", met: filed(ports.RepresentationAgreement)},
	{leaving: ports.Documenting, key: "letter_of_representation", label: "The letter of representation, on file", who: core.Anyone,
		operation: "upload_document", met: filed(ports.LetterOfRepresentation)},

	{leaving: ports.CarrierContacted, key: "carrier_claim_number", label: "The carrier's claim number", who: core.Anyone, operation: "update_claim",
		met: func(f facts) bool { return f.claim.CarrierClaimNumber != "" }},

	{leaving: ports.Inspecting, key: "inspection_completed", label: "A completed inspection", who: core.Anyone, operation: "mark_date_done",
		met: func(f facts) bool { return f.inspected }},

	{leaving: ports.Estimating, key: paEstimate, label: "The firm's own estimate", who: core.Anyone, operation: "record_estimate",
		met: func(f facts) bool { return f.money.Estimate != "" }},
	{leaving: ports.Estimating, key: estimateSignoff, label: "An adjuster's sign-off on the estimate", who: core.Person, operation: signOff.Name,
		subject: func(f facts) string { return f.money.Estimate }},

	{leaving: ports.Negotiation, key: settlementReached, label: "An accepted offer or award, or a payment after the contract", who: core.Anyone,
		operation: "request_payment_record", met: func(f facts) bool { return f.money.Settlement != "" }},
	{leaving: ports.Negotiation, key: settlementSignoff, label: "An adjuster's sign-off on the settlement", who: core.Person, operation: signOff.Name,
		subject: func(f facts) string { return f.money.Settlement }},

	{leaving: ports.Settlement, key: "checks_deposited", label: "Every check deposited", who: core.Person, operation: "deposit_check", fixed: true,
		met: func(f facts) bool { return f.money.UndepositedChecks == 0 }},
	{leaving: ports.Settlement, key: "invoices_settled", label: "Every invoice paid or written off", who: core.Person, operation: "record_invoice_payment", fixed: true,
		met: func(f facts) bool { return f.money.UnpaidInvoices == 0 }},
	{leaving: ports.Settlement, key: "fee_billed", label: "All of the fee and the client's costs billed", who: core.Person, operation: "create_invoice",
		met:     func(f facts) bool { return f.money.Unbilled == 0 },
		subject: func(f facts) string { return f.money.Unbilled.Decimal() }},
	{leaving: ports.Settlement, key: "nothing_overbilled", label: "Nothing billed or taken beyond what was earned", who: core.Person, operation: "get_claim_financials",
		met:     func(f facts) bool { return f.money.Overbilled == 0 },
		subject: func(f facts) string { return f.money.Overbilled.Decimal() }},
	{leaving: ports.Settlement, key: depreciation, label: "Depreciation recovered or waived", who: core.Person, operation: waive.Name,
		met:     func(f facts) bool { return f.money.DepreciationDue <= 0 },
		subject: func(f facts) string { return f.money.DepreciationDue.Decimal() }},
	{leaving: ports.Settlement, key: "tasks_resolved", label: "Every task completed or cancelled", who: core.Anyone, operation: "update_task_status", fixed: true,
		met: func(f facts) bool { return f.openTasks == 0 }},
}

func ruleFor(key Key) rule {
	return rules[slices.IndexFunc(rules, func(r rule) bool { return r.key == key })]
}

func (r rule) subjectIn(f facts) string {
	if r.subject == nil {
		return ""
	}
	return r.subject(f)
}

// State is where an item stands on a claim.
type State string

// A stale item was signed off or waived, but what that covered has since changed.
const (
	done        State = "done"
	missing     State = "missing"
	stale       State = "stale"
	waived      State = "waived"
	switchedOff State = "off"
)

type item struct {
	core.Requirement
	State    State       `json:"state"`
	Waivable bool        `json:"waivable"`
	By       *core.Party `json:"by,omitempty"`
	At       *time.Time  `json:"at,omitempty"`
	Reason   string      `json:"reason,omitempty"`
}

func (i item) blocks() bool { return i.State == missing || i.State == stale }

func (r rule) check(f facts) item {
	out := item{Key: string(r.key), Label: r.label, Who: r.who, Operation: r.operation, State: missing, Waivable: !r.fixed}
	if r.met != nil && r.met(f) {
		out.State = done
		return out
	}
	if slices.Contains(f.off, r.key) {
		out.State = switchedOff
		return out
	}
	for _, mark := range f.marks {
		if mark.Item != r.key {
			continue
		}
		out.By, out.At, out.Reason = &mark.Author, &mark.CreatedAt, mark.Reason
		switch {
		case mark.Subject != r.subjectIn(f):
			out.State = stale
		case mark.Waiver:
			out.State = waived
		default:
			out.State = done
		}
	}
	if out.State == stale {
		out.Label += " (it has changed since)"
	}
	return out
}

// itemsOf checks what leaving one stage needs.
func itemsOf(stage ports.Stage, f facts) []item {
	items := []item{}
	for _, r := range rules {
		if r.leaving == stage {
			items = append(items, r.check(f))
		}
	}
	return items
}

// lacking lists what blocks leaving each of the stages.
func lacking(stages []ports.Stage, f facts) []core.Requirement {
	needs := []core.Requirement{}
	for _, stage := range stages {
		for _, item := range itemsOf(stage, f) {
			if item.blocks() {
				needs = append(needs, item.Requirement)
			}
		}
	}
	return needs
}

// passed lists the stages that a move leaves behind: none when going back.
func passed(from, to ports.Stage) []ports.Stage {
	start, end := slices.Index(ports.OpenStages, from), slices.Index(ports.OpenStages, to)
	return ports.OpenStages[start:max(start, end)]
}
