package web

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/inspections"
)

func init() { show("/claims/:claim/inspections", "claim_inspections", claimInspections) }

type inspectionsView struct {
	claimFile
	Inspections core.Page[inspections.Inspection]
}

func claimInspections(r *request) (v inspectionsView) {
	v.claimFile = openClaim(r, "Inspections")
	v.Inspections = r.read[core.Page[inspections.Inspection]]("list_claim_inspections", args{"claim": v.Claim.ID, "cursor": r.Query("cursor")})
	return v
}

func inspectionLabels(f *form) *form {
	f.labels["scheduled_at"] = "When"
	f.labels["carrier_adjuster_name"], f.labels["pa_assigned_user_id"] = "Carrier's adjuster", "Who attends for us"
	f.hints["areas_to_inspect"], f.hints["documents_to_have_ready"] = "One a line", "One a line"
	return f
}
