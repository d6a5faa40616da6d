package app

import (
	"context"

	"github.com/claimdesk/claimdesk/adapters/jobs"
)

// jobRunner is the queue and, once every module has given its workers, what works it.
type jobRunner struct {
	*jobs.Runner
	queue *jobs.Queue
}

// Jobs returns what runs the app's jobs and chores.
func (a *App) Jobs() *jobs.Runner { return a.jobs.Runner }

func (w *wiring) openJobs(ctx context.Context) (err error) {
	if w.jobs.queue, err = jobs.Open(ctx, w.db.Pool(), w.config.DatabaseURL, w.config.Clock, w.config.Log); err != nil {
		return err
	}
	w.closers = append(w.closers, w.jobs.queue.Close)
	return nil
}

func (w *wiring) wireQueue(context.Context) error {
	w.queue = w.jobs.queue
	return nil
}

func (w *wiring) wireWorkers(context.Context) (err error) {
	w.jobs.Runner, err = jobs.NewRunner(w.jobs.queue, w.Actors, w.workers, w.chores)
	return err
}
