package web

import (
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/dates"
	"github.com/claimdesk/claimdesk/modules/inspections"
)

func init() {
	show("/claims/:claim/dates", "claim_dates", claimDates)
	show("/claims/:claim/inspections", "claim_inspections", claimInspections)
}

// datesOfClaim is list_claim_deadlines' reply.
type datesOfClaim struct {
	Notice    string           `json:"notice"`
	Deadlines []dates.Deadline `json:"deadlines"`
	KeyDates  []dates.KeyDate  `json:"key_dates"`
	WaitingOn []dates.Wait     `json:"waiting_on"`
}

// needsAction reports whether somebody has yet to deal with a deadline.
func needsAction(d dates.Deadline) bool {
	return d.Status == dates.Suggested || d.Status == dates.Confirmed || d.Status == dates.Missed
}

type datesView struct {
	claimFile
	Open, Past []dates.Deadline
	// Awaited are the facts that rules are waiting on, in words.
	Awaited []string
}

func claimDates(r *request) (v datesView) {
	v.claimFile = openClaim(r, "Dates")
	for _, deadline := range v.Dates.Deadlines {
		if needsAction(deadline) {
			v.Open = append(v.Open, deadline)
		} else {
			v.Past = append(v.Past, deadline)
		}
	}
	for _, wait := range v.Dates.WaitingOn {
		label := claimFieldLabels[wait.Field]
		if label == "" {
			label = labelOf(wait.Field)
		}
		if !slices.Contains(v.Awaited, label) {
			v.Awaited = append(v.Awaited, label)
		}
	}
	return v
}

type inspectionsView struct {
	claimFile
	Inspections core.Page[inspections.Inspection]
}

func claimInspections(r *request) (v inspectionsView) {
	v.claimFile = openClaim(r, "Inspections")
	v.Inspections = read[core.Page[inspections.Inspection]](r, "list_claim_inspections", args{"claim": v.Claim.ID, "cursor": r.Query("cursor")})
	return v
}

func inspectionLabels(f *form) *form {
	f.labels["inspection_type"], f.labels["scheduled_at"] = "Kind", "When"
	f.labels["carrier_adjuster_name"], f.labels["pa_assigned_user_id"] = "Carrier's adjuster", "Who attends for us"
	f.hints["areas_to_inspect"], f.hints["documents_to_have_ready"] = "One a line", "One a line"
	return f
}
