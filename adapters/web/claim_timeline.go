package web

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

func init() { show("/claims/:claim", "claim_timeline", claimTimeline) }

type timelineView struct {
	claimFile
	Events     []happening
	NextCursor *string
}

func claimTimeline(r *request) (v timelineView) {
	v.claimFile = openClaim(r, "")
	page := r.read[core.Page[ports.AuditEntry]]("list_claim_activity", args{"claim": v.Claim.ID, "cursor": r.Query("cursor"), "limit": "30"})
	for _, entry := range page.Data {
		v.Events = append(v.Events, r.tell(entry))
	}
	v.NextCursor = page.NextCursor
	return v
}
