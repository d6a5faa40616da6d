package web

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/dates"
	"github.com/claimdesk/claimdesk/ports"
)

// claimFile is what every tab of a claim has. A tab's view embeds it and starts with the claim-head template.
type claimFile struct {
	Tab       string
	Claim     ports.ClaimView
	Checklist checklist
	Dates     datesOfClaim
	// Next is the open deadline that is due soonest, or that was missed first. A closed claim has none.
	Next *dates.Deadline
}

type checklist struct {
	Next    *ports.Stage       `json:"next_stage"`
	Missing []core.Requirement `json:"missing"`
	Settled bool               `json:"settled"`
	Stages  []struct {
		Stage ports.Stage     `json:"stage"`
		Items []checklistItem `json:"items"`
	} `json:"stages"`
}

type checklistItem struct {
	core.Requirement
	State    string      `json:"state"`
	Waivable bool        `json:"waivable"`
	By       *core.Party `json:"by"`
	At       *time.Time  `json:"at"`
	Reason   string      `json:"reason"`
}

// openClaim reads the claim in the address, for the tab of that title.
func openClaim(r *request, tab string) (file claimFile) {
	file.Tab = tab
	file.Claim = r.read[ports.ClaimView]("get_claim", args{"claim": r.c.Param("claim")})
	file.Checklist = r.read[checklist]("get_stage_checklist", file.args())
	file.Dates = r.read[datesOfClaim]("list_claim_deadlines", file.args())
	if i := slices.IndexFunc(file.Dates.Deadlines, needsAction); i >= 0 && file.Claim.Status.Open() {
		file.Next = &file.Dates.Deadlines[i]
	}
	r.Title = core.JoinWords(" · ", tab, file.Name())
	return file
}

// args is the input of a read about the claim.
func (f claimFile) args() args { return args{"claim": f.Claim.ID} }

// Name is what people call the claim.
func (f claimFile) Name() string {
	if f.Claim.Policyholder == nil {
		return noPolicyholder
	}
	return cmp.Or(f.Claim.Policyholder.Name(), noPolicyholder)
}

// URL is the claim's own page. A tab's is under it.
func (f claimFile) URL() string { return "/claims/" + f.Claim.ID }

type claimTab struct{ Path, Title, Operation string }

// Tabs follow the timeline. Each shows to those who may call its operation.
func (claimFile) Tabs() []claimTab {
	return []claimTab{
		{"details", "Details", "get_claim"},
		{"documents", "Documents", "list_claim_documents"},
		{"dates", "Dates", "list_claim_deadlines"},
		{"inspections", "Inspections", "list_claim_inspections"},
		{"tasks", "Tasks", "list_tasks"},
		{"email", "Email and letters", "list_claim_emails"},
		{"financials", "Financials", "get_claim_financials"},
		{"checklist", "Checklist", "get_stage_checklist"},
		{"closeout", "Closeout", "get_stage_checklist"},
	}
}

// OpenStages are the choices for moving a claim.
func (claimFile) OpenStages() []option { return inWords(ports.OpenStages) }

// Endings are the choices for closing one.
func (claimFile) Endings() []option { return inWords([]ports.Stage{ports.Closed, ports.Canceled}) }

var claimFieldLabels = map[string]string{
	"contract_emergency": "Box ticked on the contract", "contract_signed_at": "Contract signed",
	"carrier_notified_at": "Carrier got notice", "carrier_claim_number": "Carrier's claim number",
	"catastrophe": "Declared a catastrophe by the Texas regulator", "living_expenses_agreement": "Separate agreement for a fee on living expenses",
	"contract_delivered_at": "Carrier got the contract", "proof_of_loss_received_at": "Carrier got proof of loss",
	"all_items_received_at": "Carrier had all it asked for", "supplemental_notice_dates": "Supplemental notices",
}

// claimLabels words the fields that the forms for opening and editing a claim share.
func claimLabels(f *form) *form {
	f.suggestions["carrier_name"] = "/suggest/carriers"
	f.options["contract_emergency"] = []option{{"true", "Emergency"}, {"false", "Non-Emergency"}}
	maps.Copy(f.labels, claimFieldLabels)
	f.hints["deductible"], f.hints["supplemental_notice_dates"] = "As written: 2% or $2,500", "One date a line, as 2027-01-31"
	return f
}
