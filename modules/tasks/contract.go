package tasks

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// ClaimChanged implements ports.ClaimWatcher: it keeps the task of getting the
// contract signed in step with the claim, without undoing what a person did to it.
func (m *Module) ClaimChanged(ctx context.Context, before *ports.Claim, after ports.Claim) error {
	now := contractStatus(after)
	if before == nil && ports.Importing(ctx) && (now != Open || after.Status != ports.Intake) {
		return nil // the contract was signed before the claim came here
	}
	if before == nil {
		task := ownTask(ctx, after, "Get the contract signed", "Recording on the claim when the contract was signed completes this task.")
		task.ForContract = true
		return m.save(ctx, task, now)
	}
	was := contractStatus(*before)
	if was == now && (now.Resolved() || same(before.AssigneeID, after.AssigneeID)) {
		return nil
	}
	task, err := m.Store.ForContract(ctx, after.ID)
	if core.Is(err, core.NotFound) {
		return nil // an imported claim
	} else if err != nil {
		return err
	}
	status := follow(task.Status, was, now)
	if !status.Resolved() && same(task.AssigneeID, before.AssigneeID) {
		task.AssigneeID = after.AssigneeID
	}
	return m.save(ctx, &task, status)
}

// contractStatus is where a claim's own facts put its contract task.
func contractStatus(claim ports.Claim) Status {
	switch {
	case claim.Contract.SignedAt != nil:
		return Completed
	case !claim.Status.Open():
		return Cancelled
	}
	return Open
}

// follow returns the task's status once the claim's facts have moved from was to now.
func follow(task, was, now Status) Status {
	if task == was || (!task.Resolved() && now.Resolved()) {
		return now
	}
	return task
}

func same(a, b *string) bool { return a == b || (a != nil && b != nil && *a == *b) }
