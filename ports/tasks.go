package ports

import "context"

// Tasks keeps the to-do list. As a watcher it gives a new claim the task of
// getting the contract signed, and completes that task at signing.
type Tasks interface {
	ClaimWatcher
	// CountOpen counts a claim's tasks that are open or in progress.
	CountOpen(ctx context.Context, claimID string) (int, error)
	// AskPerson gives the claim's adjuster a task, due today, that no bot or plugin can change.
	AskPerson(ctx context.Context, claim Claim, title, description string) error
}
