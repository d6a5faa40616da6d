package dates

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

const (
	// batchSize keeps each of a chore's transactions short: SQLite has one writer.
	batchSize = 10
	// lookahead is how much work a chore finds at a time.
	lookahead = 1000
	// approaching is how long before a deadline its event is sent.
	approaching = 7 * 24 * time.Hour
)

// Chores returns the module's upkeep.
func (m *Module) Chores() []ports.Chore {
	return []ports.Chore{
		{Name: "refigure_deadlines", Every: 15 * time.Minute, Run: m.refigureAll},
		{Name: "announce_deadlines", Every: 15 * time.Minute, Run: m.announceAll},
	}
}

// refigureAll brings claims up to date after a pack, or the firm's time zone, has changed.
func (m *Module) refigureAll(ctx context.Context, actor *core.Actor) error {
	return drain(ctx, m.Runner, actor, &op.Spec{Name: "refigure_deadlines"},
		func(ctx context.Context) ([]string, error) {
			return m.Store.FiguredOtherwise(ctx, m.edition(ctx), lookahead)
		},
		func(ctx context.Context, claimID string) error {
			claim, err := m.Claims.Find(ctx, claimID)
			if err != nil {
				return err
			}
			return m.Refigure(ctx, claim)
		})
}

func (m *Module) announceAll(ctx context.Context, actor *core.Actor) error {
	if !actor.Firm.HasWebhooks {
		return nil
	}
	return drain(ctx, m.Runner, actor, &op.Spec{Name: "announce_deadlines"},
		func(ctx context.Context) ([]string, error) {
			return m.Store.Unannounced(ctx, core.Now(ctx).Add(approaching), lookahead)
		},
		func(ctx context.Context, id string) error {
			d, err := m.Store.Deadline(ctx, id)
			if err != nil || d.Announced || !d.Watched {
				return err
			}
			d.Announced = true
			if err := m.Store.UpdateDeadline(ctx, &d); err != nil {
				return err
			}
			return m.Events.Publish(ctx, ports.DeadlineApproaching, d)
		})
}

// drain handles batches of ids until there are none. It finds them in a read, so with nothing to do it never writes.
func drain(
	ctx context.Context, runner *op.Runner, actor *core.Actor, spec *op.Spec,
	find func(context.Context) ([]string, error), handle func(context.Context, string) error,
) error {
	for {
		var ids []string
		if err := runner.Read(ctx, actor, spec, func(ctx context.Context) (err error) {
			ids, err = find(ctx)
			return err
		}); err != nil || len(ids) == 0 {
			return err
		}
		for batch := range slices.Chunk(ids, batchSize) {
			if err := runner.Write(ctx, actor, spec, func(ctx context.Context) (err error) {
				for i := 0; i < len(batch) && err == nil; i++ {
					err = handle(ctx, batch[i])
				}
				return err
			}); err != nil || ctx.Err() != nil {
				return cmp.Or(err, ctx.Err())
			}
		}
	}
}
