package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/riverqueue/river"

	"github.com/claimdesk/claimdesk/ports"
)

// windDown is how long past its timeout a job is still taken to be alive.
const windDown = 30 * time.Second

// worker is a river.Worker for one kind of job.
type worker struct {
	river.WorkerDefaults[envelope]
	spec  ports.JobSpec
	run   func(ctx context.Context, attempt ports.Attempt, job envelope) error
	clock clock
	log   *slog.Logger
}

func (w *worker) timeout() time.Duration { return cmp.Or(w.spec.Timeout, time.Minute) }

func (w *worker) Timeout(*river.Job[envelope]) time.Duration { return w.timeout() + windDown }

func (w *worker) NextRetry(job *river.Job[envelope]) time.Time {
	if w.spec.Backoff == nil {
		return time.Time{} // River's default: the attempt to the fourth power, in seconds
	}
	// River ignores a time that has passed by when it looks.
	return w.clock().Add(max(w.spec.Backoff(job.Attempt), 10*time.Millisecond))
}

func (w *worker) Work(ctx context.Context, job *river.Job[envelope]) error {
	attempt := ports.Attempt{Number: job.Attempt, Last: job.Attempt >= w.spec.MaxAttempts}
	limited, cancel := context.WithTimeout(ctx, w.timeout())
	defer cancel()
	err := contain(func() error { return w.run(limited, attempt, job.Args) })
	if err == nil {
		return nil
	}
	if ctx.Err() != nil { // the server is stopping, and River does not count the attempt
		return errors.Join(err, ctx.Err())
	}
	log := w.log.With("job", w.spec.Name, "firm", job.Args.FirmID, "attempt", job.Attempt, "error", err)
	if attempt.Last {
		log.ErrorContext(ctx, "job failed for good")
		return river.JobCancel(err)
	}
	log.WarnContext(ctx, "job failed and will be tried again")
	return err
}

// contain turns a panic into an error.
func contain(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
