package web

import (
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/dates"
	"github.com/claimdesk/claimdesk/ports"
)

func init() { show("/", "today", today) }

type todayView struct {
	// Whose are the views on offer: the firm's, the member's own, and each of their teams'.
	Whose   []option
	Agenda  agenda
	Owed    []owedGroup
	Tasks   core.Page[dueTask]
	Waiting core.Page[ports.Request]
	Stuck   core.Page[claimRow]
	// Empty is a firm with no claims yet.
	Empty bool
}

type agenda struct {
	Truncated string        `json:"truncated"`
	Overdue   []dates.Entry `json:"overdue"`
	Deadlines []dates.Entry `json:"deadlines"`
	KeyDates  []dates.Entry `json:"key_dates"`
}

type owedGroup struct {
	Title     string
	Deadlines []dates.Entry
}

type dueTask struct {
	ID string `json:"id"`
	ports.OnClaim
	Title        string     `json:"title"`
	DueAt        *time.Time `json:"due_at"`
	AssigneeName *string    `json:"assignee_name"`
}

const (
	mine       = "mine"
	todayDays  = 14
	shortList  = "8"
	agendaRows = "30"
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

	v.Agenda = readIf[agenda](r, "list_upcoming_dates",
		args{"days": text(todayDays), "limit": agendaRows, "assigned_to_user_id": member, "assigned_to_team_id": team})
	for _, debtor := range []option{{"firm", "We owe"}, {"client", "The client owes"}, {"carrier", "The carrier owes"}, {"", "Added by hand"}} {
		group := owedGroup{Title: debtor.Label}
		for _, deadline := range v.Agenda.Deadlines {
			if string(deadline.OwedBy) == debtor.Value {
				group.Deadlines = append(group.Deadlines, deadline)
			}
		}
		if len(group.Deadlines) > 0 {
			v.Owed = append(v.Owed, group)
		}
	}
	v.Tasks = readIf[core.Page[dueTask]](r, "list_due_tasks",
		args{"due_by": r.Today().AddDays(todayDays).String(), "assignee_user_id": member, "team_id": team, "limit": shortList})
	v.Waiting = readIf[core.Page[ports.Request]](r, "list_approval_requests", args{"status": list(ports.RequestPending), "limit": shortList})
	v.Stuck = readIf[core.Page[claimRow]](r, "list_stuck_claims", args{"assigned_to_user_id": member, "assigned_to_team_id": team, "limit": shortList})
	v.Empty = len(readIf[core.Page[claimRow]](r, "search_claims", args{"limit": "1"}).Data) == 0
	return v
}
