package web

import "github.com/claimdesk/claimdesk/ports"

func init() { show("/claims/:claim", "claim_timeline", claimTimeline) }

type timelineView struct {
	claimFile
	Entries    []ports.AuditEntry `json:"data"`
	NextCursor *string            `json:"next_cursor"`
}

func claimTimeline(r *request) (v timelineView) {
	v.claimFile = openClaim(r, "")
	return v
}
