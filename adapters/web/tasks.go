package web

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/tasks"
)

func init() {
	show("/tasks", "tasks", taskList)
	show("/claims/:claim/tasks", "claim_tasks", claimTasks)
}

func taskList(r *request) core.Page[tasks.Task] {
	r.Title = "Tasks"
	in := args{"cursor": r.Query("cursor")}
	switch r.Query("show") {
	case "done":
		in["status"] = list("completed", "cancelled")
		return read[core.Page[tasks.Task]](r, "list_tasks", in)
	case mine:
		in["assignee_user_id"] = r.Actor.ID
	case "unassigned":
		in["unassigned"] = "true"
	}
	return read[core.Page[tasks.Task]](r, "list_due_tasks", in)
}

type claimTasksView struct {
	claimFile
	Open, Done core.Page[tasks.Task]
}

func claimTasks(r *request) (v claimTasksView) {
	v.claimFile = openClaim(r, "Tasks")
	v.Open = read[core.Page[tasks.Task]](r, "list_tasks", args{"claim": v.Claim.ID, "status": list("open", "in_progress"), "limit": "100"})
	v.Done = read[core.Page[tasks.Task]](r, "list_tasks", args{"claim": v.Claim.ID, "status": list("completed", "cancelled"), "cursor": r.Query("cursor")})
	return v
}
