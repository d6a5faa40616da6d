package tasks

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

const assigneeField = "assignee_user_id"

var listTasks = op.Spec{
	Name: "list_tasks", Title: "List tasks",
	Description: "Tasks across the firm or on one claim, latest change first.",
	Kind:        op.Read, Areas: op.In(core.AreaTasks), Audience: op.Tool, Route: op.Get("/tasks"),
	Model: model,
}

type listInput struct {
	ports.AnyClaim
	Status []Status `json:"status" doc:"Any of these."`
	core.PageQuery
}

func (m *Module) list(ctx context.Context, in listInput) (page core.Page[Task], err error) {
	claimID, err := in.ClaimID(ctx, m.Claims)
	if err != nil {
		return page, err
	}
	return m.Store.List(ctx, claimID, in.Status, in.PageQuery)
}

var listDueTasks = op.Spec{
	Name: "list_due_tasks", Title: "List tasks by due date",
	Description: "Tasks that are open or in progress, the longest overdue first and those with no due date last.",
	Kind:        op.Read, Areas: op.In(core.AreaTasks), Audience: op.Bots, Route: op.Get("/tasks/due"),
	Model: model,
}

// DueFilter narrows the list of tasks by due date.
type DueFilter struct {
	DueBy      *time.Time `json:"due_by" doc:"Keep only tasks due at or before this time. A date means the end of that day."`
	AssigneeID string     `json:"assignee_user_id" doc:"Keep only this member's."`
	Unassigned bool       `json:"unassigned" doc:"Keep only tasks that nobody has."`
	TeamID     string     `json:"team_id" doc:"Keep only tasks on this team's claims."`
	core.PageQuery
}

func (m *Module) listDue(ctx context.Context, in DueFilter) (core.Page[Task], error) {
	var both error
	if in.AssigneeID != "" && in.Unassigned {
		both = core.Invalidf("unassigned", "cannot be true when %s is given", assigneeField)
	}
	if err := core.Gather(both, m.Firms.CheckWhose(ctx, assigneeField, in.AssigneeID, "team_id", in.TeamID)); err != nil {
		return core.Page[Task]{}, err
	}
	return m.Store.Due(ctx, in)
}

var getTask = op.Spec{
	Name: "get_task", Title: "Get a task",
	Description: "A task, with its claim, assignee and due time.",
	Kind:        op.Read, Areas: op.In(core.AreaTasks), Audience: op.Tool, Route: op.Get("/tasks/{task_id}"),
}

type taskRef struct {
	TaskID string `json:"task_id" is:"required"`
}

func (m *Module) get(ctx context.Context, in taskRef) (Task, error) {
	return m.Store.Get(ctx, in.TaskID)
}

var createTask = op.Spec{
	Name: "create_task", Title: "Create a task",
	Description: "Adds an open task to a claim. Try list_tasks first, in case it is already there.",
	Kind:        op.Write, Areas: op.In(core.AreaTasks), Audience: op.Tool, Route: op.Create("/tasks"),
}

type createInput struct {
	ports.ClaimRef
	Title string `json:"title" is:"required,max=300"`
	details
}

type details struct {
	Description core.Optional[string]    `json:"description" is:"multiline,max=5000"`
	DueAt       core.Optional[time.Time] `json:"due_at" doc:"A date alone means that day's end."`
	AssigneeID  core.Optional[string]    `json:"assignee_user_id" doc:"From list_team_members."`
}

func (m *Module) apply(ctx context.Context, d details, task *Task) error {
	if err := m.Firms.CheckAssignee(ctx, assigneeField, d.AssigneeID, task.AssigneeID); err != nil {
		return err
	}
	d.Description.Apply(&task.Description)
	d.DueAt.ApplyPtr(&task.DueAt)
	d.AssigneeID.ApplyPtr(&task.AssigneeID)
	return nil
}

func (m *Module) create(ctx context.Context, in createInput) (Task, error) {
	claim, err := m.Claims.Find(ctx, in.Claim) // locked, since closing a claim counts its open tasks
	if err != nil {
		return Task{}, err
	}
	task := Task{OnClaim: ports.On(claim), Title: in.Title, Author: core.ActorOf(ctx).Party}
	if err := m.apply(ctx, in.details, &task); err != nil {
		return Task{}, err
	}
	err = m.save(ctx, &task, Open)
	return task, err
}

var updateTaskStatus = op.Spec{
	Name: "update_task_status", Title: "Set a task's status",
	Description: "Starts, completes, cancels or reopens a task.",
	Kind:        op.Write, Areas: op.In(core.AreaTasks), Audience: op.Tool, Route: op.Patch("/tasks/{task_id}"), Overwrites: true,
	Elsewhere: map[string]string{"title": "update_task", "description": "update_task", "due_at": "update_task", assigneeField: "update_task"},
}

type statusInput struct {
	taskRef
	Status Status `json:"status" is:"required"`
}

func (m *Module) updateStatus(ctx context.Context, in statusInput) (Task, error) {
	task, err := m.toChange(ctx, in.TaskID)
	if err == nil {
		err = m.save(ctx, &task, in.Status)
	}
	return task, err
}

var updateTask = op.Spec{
	Name: "update_task", Title: "Edit or reassign a task",
	Description: "Changes the given fields of a task. For its status use update_task_status.",
	Kind:        op.Write, Areas: op.In(core.AreaTasks), Audience: op.Bots, Route: op.Patch("/tasks/{task_id}/details"), Overwrites: true,
	Elsewhere: map[string]string{"status": updateTaskStatus.Name},
}

type updateInput struct {
	taskRef
	Changes struct {
		Title core.Optional[string] `json:"title" is:"keep,max=300"`
		details
	} `json:"changes" is:"required"`
}

func (m *Module) update(ctx context.Context, in updateInput) (Task, error) {
	task, err := m.toChange(ctx, in.TaskID)
	if err != nil {
		return Task{}, err
	}
	in.Changes.Title.Apply(&task.Title)
	if err := m.apply(ctx, in.Changes.details, &task); err != nil {
		return Task{}, err
	}
	err = m.Store.Update(ctx, &task)
	return task, err
}
