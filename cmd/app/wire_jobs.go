package app

import (
	"context"

	"github.com/claimdesk/claimdesk/ports"
)

func (w *wiring) migrateJobs(context.Context) error {
	return nil
}

func (w *wiring) wireQueue(context.Context) error {
	w.queue = idleJobs{}
	return nil
}

func (w *wiring) wireWorkers(context.Context) error {
	w.jobs = idleJobs{}
	return nil
}

type jobRunner interface {
	Start(ctx context.Context) error
	Stop(ctx context.Context) error
}

type idleJobs struct{}

func (idleJobs) Start(context.Context) error              { return nil }
func (idleJobs) Stop(context.Context) error               { return nil }
func (idleJobs) Enqueue(context.Context, ports.Job) error { return nil }
