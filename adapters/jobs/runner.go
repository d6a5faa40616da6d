package jobs

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivertype"

	"github.com/claimdesk/claimdesk/ports"
)

const (
	// rescueAfter is when a job that a dead process left running is tried again, unless its timeout is longer.
	rescueAfter = time.Minute
	// fetchPause lets jobs gather, so that a busy queue does not take SQLite's writer once for each.
	fetchPause = 10 * time.Millisecond
	// cancelTime is how long jobs get to return once Stop has given up waiting for them.
	cancelTime = 5 * time.Second
)

// Runner works a Queue.
type Runner struct {
	queue  *Queue
	client *river.Client[*sql.Tx]
	actors ports.Actors
	chores []ports.Chore
}

// NewRunner returns a runner, which does nothing until it is started.
func NewRunner(q *Queue, actors ports.Actors, workers []ports.Worker, chores []ports.Chore) (_ *Runner, err error) {
	r := &Runner{queue: q, actors: actors, chores: chores}
	config := q.config()
	config.Workers, config.Queues = river.NewWorkers(), map[string]river.QueueConfig{}
	config.CompletedJobRetentionPeriod = time.Hour
	config.CancelledJobRetentionPeriod = 7 * 24 * time.Hour // those that failed for good
	// River's rescuer alone reads the wall clock, to which a clock that is set back makes every job look old.
	config.RescueStuckJobsAfter = rescueAfter + max(0, time.Since(q.clock()))

	add := func(kind string, spec ports.JobSpec, run func(context.Context, ports.Attempt, envelope) error) {
		config.Queues[spec.Name] = river.QueueConfig{MaxWorkers: max(spec.Workers, 1), FetchCooldown: fetchPause}
		river.AddWorkerArgs(config.Workers, envelope{kind: kind}, &worker{spec: spec, run: run, clock: q.clock, log: q.log})
	}
	for _, w := range workers {
		add(w.Spec.Name, w.Spec, func(ctx context.Context, attempt ports.Attempt, job envelope) (err error) {
			if attempt.Actor, err = actors.System(ctx, job.FirmID); err != nil {
				return err
			}
			return w.Run(ctx, attempt, job.Args)
		})
	}
	for _, chore := range chores {
		add(choreJob(chore).kind, choreSpec, func(ctx context.Context, _ ports.Attempt, _ envelope) error { return r.RunChore(ctx, chore.Name) })
		config.PeriodicJobs = append(config.PeriodicJobs, river.NewPeriodicJob(every(chore.Every),
			func() (river.JobArgs, *river.InsertOpts) { return choreJob(chore), insertOpts(choreSpec) }, nil))
	}
	r.client, err = river.NewClient(q.driver, config)
	return r, err
}

func choreJob(chore ports.Chore) envelope { return envelope{kind: "chore_" + chore.Name} }

// Start queues each chore's first round and begins to work.
func (r *Runner) Start(ctx context.Context) error {
	for _, chore := range r.chores {
		if _, err := r.client.Insert(ctx, choreJob(chore), insertOpts(choreSpec)); err != nil {
			return fmt.Errorf("queue %s: %w", chore.Name, err)
		}
	}
	return r.client.Start(ctx)
}

// Stop waits for jobs under way until the context ends. Then it interrupts them, to be run again at the next start.
func (r *Runner) Stop(ctx context.Context) error {
	if err := r.client.Stop(ctx); err == nil || ctx.Err() == nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cancelTime)
	defer cancel()
	return r.client.StopAndCancel(ctx)
}

// Settle returns once no job is running or due. It does not wait for River's
// own timers to notice that the clock has been moved.
func (r *Runner) Settle(ctx context.Context) error {
	ticker := time.NewTicker(2 * fetchPause)
	defer ticker.Stop()
	for {
		unfinished, err := r.hurry(context.WithoutCancel(ctx))
		if err != nil || unfinished == nil {
			return err
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return errors.Join(fmt.Errorf("attempt %d of the job %s is still %s", unfinished.Attempt, unfinished.Kind, unfinished.State), ctx.Err())
		}
	}
}

// hurry wakes the queues that have work due, and returns one job that is running or due, if there is any.
func (r *Runner) hurry(ctx context.Context) (unfinished *rivertype.JobRow, err error) {
	const limit = 10_000 // River's most
	now, db := r.queue.clock.NowOrNil(), r.queue.driver.GetExecutor()
	if _, err := db.JobSchedule(ctx, &riverdriver.JobScheduleParams{Max: limit, Now: now}); err != nil {
		return nil, err
	}
	open, err := r.client.JobList(ctx, river.NewJobListParams().First(limit).States(
		rivertype.JobStateAvailable, rivertype.JobStateRunning, rivertype.JobStateRetryable, rivertype.JobStateScheduled))
	if err != nil {
		return nil, err
	}
	woken := map[string]bool{}
	for _, job := range open.Jobs {
		if job.State == rivertype.JobStateRunning {
			unfinished = job
		} else if !job.ScheduledAt.After(r.queue.clock().Add(time.Millisecond)) { // SQLite rounds times
			if unfinished = job; !woken[job.Queue] {
				woken[job.Queue] = true
				err = errors.Join(err, db.NotifyMany(ctx, &riverdriver.NotifyManyParams{
					Topic: "river_insert", Payload: []string{fmt.Sprintf(`{"queue":%q}`, job.Queue)},
				}))
			}
		}
	}
	return unfinished, err
}
