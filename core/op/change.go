package op

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/claimdesk/claimdesk/core"
)

type rehearsalKey struct{}

// Rehearse is Call for any write, rolled back: it returns what the call
// would, which is a replay if the call has been made.
func (d *Dispatcher) Rehearse(ctx context.Context, actor *core.Actor, name string, args Args, style Style) (Result, error) {
	return d.Call(context.WithValue(ctx, rehearsalKey{}, true), actor, name, args, style)
}

var errDryRun = errors.New("dry run")

func (d *Dispatcher) change(ctx context.Context, r *admitted) (Result, error) {
	rehearsal := ctx.Value(rehearsalKey{}) != nil
	if rehearsal && r.key != "" {
		if result, err := d.replay(ctx, r, r.reply()); result.Replayed || err != nil {
			return result, err
		}
	}
	actor := r.call.Actor
	switch {
	case rehearsal || (string(r.input[dryRunField]) == "true" && !r.operation.composite):
		body, err := d.commit(ctx, r, func(context.Context, json.RawMessage) error { return errDryRun })
		if errors.Is(err, errDryRun) {
			err = nil
		}
		return Result{Body: body, DryRun: true}, err
	case r.key != "":
		return d.commitOnce(ctx, r)
	case actor.Kind == core.Bot && actor.Firm.RequireKey:
		return Result{}, core.Invalidf(KeyField, "is required by this firm on every change (the Idempotency-Key header in REST)")
	}
	body, err := d.commit(ctx, r, func(context.Context, json.RawMessage) error { return nil })
	return Result{Body: body}, err
}

// commit prepares and runs a write. Finish runs last in its transaction.
func (d *Dispatcher) commit(ctx context.Context, r *admitted, finish func(context.Context, json.RawMessage) error) (body json.RawMessage, err error) {
	var handle step
	if err := d.Runner.read(ctx, r.call, false, func(ctx context.Context) (err error) {
		if err = r.afford(ctx); err == nil {
			handle, err = r.operation.prepare(ctx, r.input.JSON())
		}
		return err
	}); err != nil {
		return nil, err
	}
	err = d.Runner.write(ctx, r.call, func(ctx context.Context) (err error) {
		if body, err = handle(ctx); err != nil {
			return err
		}
		if err := r.charge(ctx); err != nil {
			return err
		}
		return finish(ctx, body)
	})
	return body, err
}
