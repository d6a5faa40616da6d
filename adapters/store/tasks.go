package store

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/tasks"
)

var taskTable = table[tasks.Task]{
	name: "tasks", noun: "task", reach: byClaim, area: core.AreaTasks,
	derived: nameOf("members", "tasks", "assignee_id", "assignee_name"),
}

// Tasks implements tasks.Store.
type Tasks struct{}

func (Tasks) Get(ctx context.Context, id string) (tasks.Task, error) { return taskTable.get(ctx, id) }

func (Tasks) List(ctx context.Context, claimID string, statuses []tasks.Status, page core.PageQuery) (core.Page[tasks.Task], error) {
	filters := []filter{inStatus(taskTable.name, statuses)}
	if claimID != "" {
		filters = tasksOfClaim(claimID, statuses)
	}
	return taskTable.page(ctx, listing{page: page, order: changedFirst}, filters...)
}

// tasksOfClaim hides the status from the planner, which might otherwise walk the whole firm's index of it.
func tasksOfClaim(claimID string, statuses []tasks.Status) []filter {
	return []filter{where("tasks.claim_id = ?", claimID), anyOf("status || ''", statuses)}
}

func (Tasks) CountUnresolved(ctx context.Context, claimID string) (int, error) {
	return taskTable.count(ctx, tasksOfClaim(claimID, tasks.Unresolved)...)
}

func (Tasks) ForContract(ctx context.Context, claimID string) (tasks.Task, error) {
	return taskTable.find(ctx, where("tasks.claim_id = ? AND for_contract", claimID))
}

func (Tasks) Due(ctx context.Context, f tasks.DueFilter) (page core.Page[tasks.Task], err error) {
	h, err := readHandle(ctx)
	if err != nil {
		return page, err
	}
	q := taskTable.rows(h, where("urgency IS NOT NULL"))
	if f.DueBy != nil {
		q = q.Where("urgency >= ?", urgency(f.DueBy))
	}
	if f.AssigneeID != "" {
		q = q.Where("tasks.assignee_id = ?", f.AssigneeID)
	} else if f.Unassigned {
		q = q.Where("tasks.assignee_id IS NULL")
	}
	if f.TeamID != "" {
		q = q.Where("EXISTS (SELECT 1 FROM claims c WHERE c.firm_id = tasks.firm_id AND c.id = tasks.claim_id AND c.team_id = ?)", f.TeamID)
	}
	return paginate(q, taskTable.name, listing{page: f.PageQuery, order: "urgency"}, func(t *tasks.Task) (time.Time, string) {
		return *t.Urgency, t.ID
	})
}

// undated is later than any time that input may hold.
var undated = time.Date(2201, time.January, 1, 0, 0, 0, 0, time.UTC)

// urgency turns a due time about, so that the one way of paging, highest
// first, lists what is due soonest first and what has no due time last.
func urgency(due *time.Time) time.Time {
	if due == nil {
		due = &undated
	}
	return time.UnixMicro(undated.UnixMicro() - due.UnixMicro()).UTC()
}

// ranked gives only an unresolved task an urgency, which keeps the others out of the indexes of what is due.
func ranked(task *tasks.Task) *tasks.Task {
	if task.Urgency = nil; !task.Status.Resolved() {
		task.Urgency = new(urgency(task.DueAt))
	}
	return task
}

func (Tasks) Insert(ctx context.Context, task *tasks.Task) error {
	return taskTable.insert(ctx, ranked(task))
}

func (Tasks) Update(ctx context.Context, task *tasks.Task) error {
	return taskTable.update(ctx, ranked(task))
}
