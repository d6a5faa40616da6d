package web

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/tasks"
)

func init() {
	show("/tasks", "tasks", taskList)
	show("/claims/:claim/tasks", "claim_tasks", claimTasks)
}

func taskList(r *request) core.Page[tasks.Task] {
	r.Title = "Tasks"
	operation, in := "list_due_tasks", args{"cursor": r.Query("cursor")}
	switch r.Query("show") {
	case "done":
		operation, in["status"] = "list_tasks", list(tasks.Completed, tasks.Cancelled)
	case mine:
		in["assignee_user_id"] = r.Actor.ID
	case "unassigned":
		in["unassigned"] = "true"
	}
	page := r.read[core.Page[tasks.Task]](operation, in)
	r.nameClaims(page.Data, func(task tasks.Task) string { return task.ClaimID })
	return page
}

type claimTasksView struct {
	claimFile
	Open, Done core.Page[tasks.Task]
}

func claimTasks(r *request) (v claimTasksView) {
	v.claimFile = openClaim(r, "Tasks")
	v.Open = r.read[core.Page[tasks.Task]]("list_tasks", args{"claim": v.Claim.ID, "status": list(tasks.Unresolved...), "limit": "100"})
	v.Done = r.read[core.Page[tasks.Task]]("list_tasks", args{"claim": v.Claim.ID, "status": list(tasks.Completed, tasks.Cancelled), "cursor": r.Query("cursor")})
	if len(v.Open.Data)+len(v.Done.Data) > 0 { // an export has both lists
		r.listed = &listing{"list_tasks", op.Args{"claim": op.Quote(v.Claim.ID)}}
	}
	return v
}
