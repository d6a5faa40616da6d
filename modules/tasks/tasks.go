// Package tasks keeps the to-do list of each claim.
package tasks

import (
	"context"
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Status is how far a task has got.
type Status string

// A task can move from any status to any other.
const (
	Open       Status = "open"
	InProgress Status = "in_progress"
	Completed  Status = "completed"
	Cancelled  Status = "cancelled"
)

// Unresolved lists the statuses of a task that someone still has to deal with.
var Unresolved = []Status{Open, InProgress}

// Values implements core.Enum.
func (Status) Values() []string { return core.Names(Open, InProgress, Completed, Cancelled) }

// Resolved reports whether nothing is left to do.
func (s Status) Resolved() bool { return !slices.Contains(Unresolved, s) }

// Task is something to be done on a claim.
type Task struct {
	core.Record
	ports.OnClaim
	Title        string     `json:"title"`
	Description  string     `json:"description"`
	Status       Status     `json:"status"`
	DueAt        *time.Time `json:"due_at"`
	CompletedAt  *time.Time `json:"completed_at"`
	AssigneeID   *string    `json:"assignee_user_id"`
	AssigneeName *string    `json:"assignee_name" gorm:"->"`
	Author       core.Party `json:"author" gorm:"embedded;embeddedPrefix:author_"`

	// ForContract marks the task that follows the claim's contract, whatever it is retitled.
	ForContract bool `json:"-" audit:"-"`
	// Urgency is the task's place in the list by due date. The store sets it.
	Urgency *time.Time `json:"-" audit:"-"`
}

// Store keeps tasks.
type Store interface {
	Get(ctx context.Context, id string) (Task, error)
	// List is of one claim's tasks, or of all when claimID is empty.
	List(ctx context.Context, claimID string, statuses []Status, page core.PageQuery) (core.Page[Task], error)
	// Due lists unresolved tasks, soonest first and undated ones last.
	Due(ctx context.Context, filter DueFilter) (core.Page[Task], error)
	// ForContract returns a claim's contract task, or NotFound.
	ForContract(ctx context.Context, claimID string) (Task, error)
	// Unresolved is Due for one claim, in short.
	Unresolved(ctx context.Context, claimID string, limit int) ([]ports.DueTask, error)
	CountUnresolved(ctx context.Context, claimID string) (int, error)
	Insert(ctx context.Context, task *Task) error
	Update(ctx context.Context, task *Task) error
}

// Module implements ports.Tasks and the operations on tasks.
type Module struct {
	Store  Store
	Claims ports.ClaimLookup
	Firms  ports.Firms
	Events ports.Events
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{
		op.New(listTasks, m.list),
		op.New(listDueTasks, m.listDue),
		op.New(getTask, m.get),
		op.New(createTask, m.create),
		op.New(updateTaskStatus, m.updateStatus),
		op.New(updateTask, m.update),
	}
}

// CountOpen implements ports.Tasks.
func (m *Module) CountOpen(ctx context.Context, claimID string) (int, error) {
	return m.Store.CountUnresolved(ctx, claimID)
}

// AskPerson implements ports.Tasks.
func (m *Module) AskPerson(ctx context.Context, claim ports.Claim, title, description string) error {
	task := ownTask(ctx, claim, title, core.Clip(description, 4900)) // so that it still fits an edit
	task.DueAt = new(core.Today(ctx).End(core.Zone(ctx)))
	return m.save(ctx, task, Open)
}

// ownTask is one that Claimdesk itself sets.
func ownTask(ctx context.Context, claim ports.Claim, title, description string) *Task {
	author := core.SystemActor(core.ActorOf(ctx).Firm).Party
	return &Task{OnClaim: ports.On(claim), AssigneeID: claim.AssigneeID, Author: author, Title: title, Description: description}
}

// toChange returns a task that the caller may change.
func (m *Module) toChange(ctx context.Context, id string) (Task, error) {
	task, err := m.Store.Get(ctx, id)
	if err == nil && task.Author.Kind == core.System && !task.ForContract && core.ActorOf(ctx).Automated() {
		return Task{}, core.Errorf(core.Forbidden, "This task asks a person to check something, so only a person can change it.")
	}
	return task, err
}

// save stores a new or changed task in a status, and publishes what happened to it.
func (m *Module) save(ctx context.Context, task *Task, status Status) error {
	store, events := m.Store.Update, []ports.Event(nil)
	if task.ID == "" {
		store, events = m.Store.Insert, append(events, ports.TaskCreated)
	}
	if status != Completed {
		task.CompletedAt = nil
	} else if task.Status != Completed {
		task.CompletedAt, events = new(core.Now(ctx)), append(events, ports.TaskCompleted)
	}
	task.Status = status
	if err := store(ctx, task); err != nil {
		return err
	}
	for _, event := range events {
		if err := m.Events.Publish(ctx, event, *task); err != nil {
			return err
		}
	}
	return nil
}
