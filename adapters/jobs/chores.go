package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/ports"
)

// choreTimeout is for one round of every firm.
const choreTimeout = 10 * time.Minute

// choreSpec puts every chore in one queue, since each queue polls.
var choreSpec = ports.JobSpec{Name: "chores", Workers: 2, MaxAttempts: 3, Timeout: choreTimeout, Backoff: func(int) time.Duration { return time.Minute }}

// RunChore does a chore now, for every firm. One firm's failure does not stop the rest.
func (r *Runner) RunChore(ctx context.Context, name string) error {
	i := slices.IndexFunc(r.chores, func(c ports.Chore) bool { return c.Name == name })
	if i < 0 {
		return fmt.Errorf("there is no chore named %q", name)
	}
	firmIDs, err := r.actors.FirmIDs(ctx)
	if err != nil {
		return err
	}
	if r.chores[i].Shared {
		firmIDs = firmIDs[:min(1, len(firmIDs))]
	}
	var failures []error
	for _, id := range firmIDs {
		if err := ctx.Err(); err != nil {
			return err
		}
		actor, err := r.actors.System(ctx, id)
		if err == nil {
			err = contain(func() error { return r.chores[i].Run(ctx, actor) })
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s for firm %s: %w", name, id, err))
		}
	}
	return errors.Join(failures...)
}

// every falls on whole multiples of itself, so that a change of leader among the servers does not put a chore off.
type every time.Duration

// Next implements river.PeriodicSchedule.
func (e every) Next(now time.Time) time.Time {
	return now.Truncate(time.Duration(e)).Add(time.Duration(e))
}
