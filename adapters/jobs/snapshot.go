package jobs

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/riverqueue/river/rivertype"
)

// Saved is a firm's unfinished job, in a form that depends on neither the database nor River's version.
type Saved struct {
	Kind   string          `json:"kind"`
	FirmID string          `json:"firm_id"`
	Args   json.RawMessage `json:"args"`
	// At is set only for a job that was queued for later.
	At          time.Time `json:"at,omitzero"`
	MaxAttempts int       `json:"max_attempts"`
}

// Unfinished lists the jobs that a transaction sees. It leaves out chores, which every start queues afresh.
func (q *Queue) Unfinished(ctx context.Context, tx *sql.Tx) (saved []Saved, _ error) {
	const pageSize = 5000
	params := river.NewJobListParams().First(pageSize).OrderBy(river.JobListOrderByID, river.SortOrderAsc).States(
		rivertype.JobStateAvailable, rivertype.JobStateRunning, rivertype.JobStateRetryable, rivertype.JobStateScheduled)
	for {
		page, err := q.client.JobListTx(ctx, tx, params)
		if err != nil {
			return nil, fmt.Errorf("list the queued jobs: %w", err)
		}
		for _, job := range page.Jobs {
			var e envelope
			if err := json.Unmarshal(job.EncodedArgs, &e); err != nil {
				return nil, err
			}
			one := Saved{Kind: job.Kind, FirmID: e.FirmID, Args: e.Args, MaxAttempts: job.MaxAttempts}
			if job.State == rivertype.JobStateScheduled {
				one.At = job.ScheduledAt
			}
			if one.FirmID != "" {
				saved = append(saved, one)
			}
		}
		if len(page.Jobs) < pageSize {
			return saved, nil
		}
		params = params.After(page.LastCursor)
	}
}

// Requeue starts a saved job again from its first attempt.
func (q *Queue) Requeue(ctx context.Context, tx *sql.Tx, job Saved) error {
	opts := &river.InsertOpts{Queue: job.Kind, MaxAttempts: job.MaxAttempts}
	if job.At.After(q.clock()) {
		opts.ScheduledAt = job.At
	}
	_, err := q.client.InsertTx(ctx, tx, envelope{kind: job.Kind, FirmID: job.FirmID, Args: job.Args}, opts)
	return err
}

// Outdated reports whether Migrate would change tables that exist.
func (q *Queue) Outdated(ctx context.Context) (bool, error) {
	migrator, err := rivermigrate.New(q.driver, &rivermigrate.Config{Logger: q.config().Logger})
	if err != nil {
		return false, err
	}
	applied, err := migrator.ExistingVersions(ctx)
	return len(applied) > 0 && len(applied) < len(migrator.AllVersions()), err
}
