package web

import (
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/firms"
	"github.com/claimdesk/claimdesk/ports"
)

func init() { show("/", "today", today) }

type todayView struct {
	// Whose are the views on offer: the firm's, the member's own, and each of their teams'.
	Whose []option
	review
	Owed []owedGroup
	// Empty is a firm with no claims yet.
	Empty bool
	// NoLetterhead is set, for those who can put it right, while no letter can be written.
	NoLetterhead bool
}

type review struct {
	Truncated []op.Cut               `json:"truncated"`
	Overdue   []ports.DueDate        `json:"overdue"`
	Deadlines []ports.DueDate        `json:"deadlines"`
	KeyDates  []ports.DueDate        `json:"key_dates"`
	Tasks     []ports.DueTask        `json:"tasks"`
	Waiting   []ports.WaitingRequest `json:"requests"`
	Stuck     []stuckClaim           `json:"stuck_claims"`
}

// More reports whether any of the lists has rows that are not shown.
func (v review) More(lists ...string) bool {
	return slices.ContainsFunc(v.Truncated, func(cut op.Cut) bool { return cut.What == op.Rows && slices.Contains(lists, cut.Part) })
}

type stuckClaim struct {
	claimName
	Status       ports.Stage `json:"status"`
	AssigneeName string      `json:"assignee_name"`
	QuietDays    int         `json:"quiet_days"`
	Why          string      `json:"why"`
}

type owedGroup struct {
	Title     string
	Deadlines []ports.DueDate
}

const (
	mine       = "mine"
	todayDays  = "14"
	agendaRows = "30"
	shortList  = 8
)

func today(r *request) (v todayView) {
	r.Title = "Today"
	v.Whose = []option{{"", "Firm"}, {mine, "Mine"}}
	for _, member := range r.Roster().Members {
		for _, team := range member.Teams {
			if member.UserID == r.Actor.ID {
				v.Whose = append(v.Whose, option{team.ID, team.Name})
			}
		}
	}
	member, team := "", r.Query("whose")
	if team == mine {
		member, team = r.Actor.ID, ""
	}

	v.review = r.readIf[review]("get_daily_review", args{"days": todayDays, "limit": agendaRows, "adjuster": member, "assigned_to_team_id": team})
	v.Tasks, v.Waiting = v.Tasks[:min(shortList, len(v.Tasks))], v.Waiting[:min(shortList, len(v.Waiting))]
	var about []ports.AboutClaim
	for _, task := range v.Tasks {
		about = append(about, task.AboutClaim)
	}
	for _, asked := range v.Waiting {
		about = append(about, asked.AboutClaim)
	}
	r.nameClaims(about, func(a ports.AboutClaim) string { return a.ClaimID })
	for _, debtor := range []option{{"firm", "We owe"}, {"client", "The client owes"}, {"carrier", "The carrier owes"}, {"", "Added by hand"}} {
		group := owedGroup{Title: debtor.Label}
		for _, deadline := range v.Deadlines {
			if deadline.OwedBy == debtor.Value {
				group.Deadlines = append(group.Deadlines, deadline)
			}
		}
		if len(group.Deadlines) > 0 {
			v.Owed = append(v.Owed, group)
		}
	}
	v.Empty = len(r.readIf[core.Page[claimRow]]("search_claims", args{"limit": "1"}).Data) == 0
	if r.Can("update_firm_settings") {
		firm := r.read[firms.Firm]("get_firm_settings", nil)
		v.NoLetterhead = firm.Address == "" || firm.Phone == "" || firm.LicenseNumber == ""
	}
	return v
}
