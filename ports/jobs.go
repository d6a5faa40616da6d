package ports

import (
	"context"
	"encoding/json"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// Jobs queues work for after the caller's transaction, as part of it: a change
// that rolls back queues nothing.
type Jobs interface {
	Enqueue(ctx context.Context, job Job) error
}

// JobSpec is how one kind of job is run.
type JobSpec struct {
	Name string
	// Workers is how many run at once. Each kind has its own queue, so a slow kind delays no other.
	Workers     int
	MaxAttempts int
	Timeout     time.Duration
	// Backoff is the wait after the given failed attempt, counted from 1. Nil means a default that grows.
	Backoff func(attempt int) time.Duration
}

// Job is one piece of queued work for the caller's firm.
type Job struct {
	Spec JobSpec
	Args json.RawMessage
	// At is when to run. Zero means now.
	At time.Time
}

// Attempt is one run of a job. The worker reaches the stores through an
// op.Runner, as Actor, and holds no transaction while it does slow work.
type Attempt struct {
	Actor  *core.Actor
	Number int
	Last   bool
}

// Worker runs one kind of job. An error means try again.
type Worker struct {
	Spec JobSpec
	Run  func(ctx context.Context, attempt Attempt, args json.RawMessage) error
}

// JobKind ties a kind of job to the type of its arguments.
type JobKind[Args any] JobSpec

// Enqueue queues a job to run as soon as the transaction commits.
func (k JobKind[Args]) Enqueue(ctx context.Context, jobs Jobs, args Args) error {
	return k.EnqueueAt(ctx, jobs, time.Time{}, args)
}

// EnqueueAt queues a job to run at a time, or within seconds of it.
func (k JobKind[Args]) EnqueueAt(ctx context.Context, jobs Jobs, at time.Time, args Args) error {
	data, err := json.Marshal(args)
	if err != nil {
		return err
	}
	return jobs.Enqueue(ctx, Job{Spec: JobSpec(k), Args: data, At: at})
}

// Worker returns the worker that runs jobs of this kind.
func (k JobKind[Args]) Worker(run func(context.Context, Attempt, Args) error) Worker {
	return Worker{Spec: JobSpec(k), Run: func(ctx context.Context, attempt Attempt, data json.RawMessage) error {
		var args Args
		if err := json.Unmarshal(data, &args); err != nil {
			return err
		}
		return run(ctx, attempt, args)
	}}
}

// Chore is upkeep that is done for every firm, at start-up and then at an
// interval, by one of the servers. It must be safe to repeat.
type Chore struct {
	Name  string
	Every time.Duration
	Run   func(ctx context.Context, actor *core.Actor) error
	// Shared is set if what it does for one firm serves them all.
	Shared bool
}
