package web

import (
	"cmp"
	"slices"

	"github.com/claimdesk/claimdesk/modules/dates"
)

func init() { show("/claims/:claim/dates", "claim_dates", claimDates) }

// datesOfClaim is list_claim_deadlines' reply.
type datesOfClaim struct {
	Notice    string           `json:"notice"`
	Deadlines []dates.Deadline `json:"deadlines"`
	KeyDates  []dates.KeyDate  `json:"key_dates"`
	WaitingOn []dates.Wait     `json:"waiting_on"`
	Bygones   []dates.Bygone   `json:"before_import"`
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
		if label := cmp.Or(claimFieldLabels[wait.Field], labelOf(wait.Field)); !slices.Contains(v.Awaited, label) {
			v.Awaited = append(v.Awaited, label)
		}
	}
	return v
}
