package op

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
)

// Batch is one transaction, authorised and audited under spec, in which work
// may Invoke many operations. Keep it short: SQLite has one writer.
func (d *Dispatcher) Batch(ctx context.Context, actor *core.Actor, spec *Spec, work func(context.Context) error) error {
	return d.Runner.Write(context.WithValue(ctx, admittedKey{}, &admitted{dispatcher: d, operation: &Operation{Spec: *spec}}), actor, spec, work)
}
