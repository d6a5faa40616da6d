package webhooks

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// forgetBatch keeps each transaction short.
const forgetBatch = 200

var tidying = &op.Spec{Name: "tidy_webhooks"}

// Chore forgets old deliveries, and takes up any whose job gave out while the database was failing.
func (m *Module) Chore() ports.Chore {
	return ports.Chore{Name: tidying.Name, Every: time.Hour, Run: m.tidy}
}

func (m *Module) tidy(ctx context.Context, actor *core.Actor) error {
	for forgotten := forgetBatch; forgotten == forgetBatch; {
		if err := m.Runner.Write(ctx, actor, tidying, func(ctx context.Context) (err error) {
			forgotten, err = m.Store.Forget(ctx, core.Now(ctx).Add(-historyTime), forgetBatch)
			return err
		}); err != nil {
			return err
		}
	}
	if !actor.Firm.HasWebhooks {
		return nil
	}
	return m.Runner.Write(ctx, actor, tidying, m.resumeAll)
}

func (m *Module) resumeAll(ctx context.Context) error {
	all, err := m.Store.All(ctx)
	if err != nil {
		return err
	}
	for _, w := range all {
		if err := m.resume(ctx, w); err != nil {
			return err
		}
	}
	return nil
}

// resume sends whatever has been waiting for a webhook, if it is on.
func (m *Module) resume(ctx context.Context, w Webhook) error {
	if !w.Enabled {
		return nil
	}
	return sendDue.Enqueue(ctx, m.Jobs, webhookRef{w.ID})
}
