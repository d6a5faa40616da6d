package op

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
)

// As confines the stores to the claims on which the caller may call another
// operation, for work that gives what that operation would. If they may not call
// it at all, the context comes back as it was, with the refusal.
func As(ctx context.Context, name string) (context.Context, error) {
	r, err := admittedOf(ctx)
	if err != nil {
		return ctx, err
	}
	reach, err := r.dispatcher.reach(core.ActorOf(ctx), name)
	if err != nil {
		return ctx, err
	}
	ctx = core.Confine(ctx, reach)
	r.sources.note(Source{Operation: name, Scope: core.CallOf(ctx).Scope})
	return ctx, nil
}

// reach returns the teams on which an actor may call an operation.
func (d *Dispatcher) reach(actor *core.Actor, name string) (core.Scope, error) {
	operation, err := d.catalogue.Find(name)
	if err != nil {
		return core.Scope{}, err
	}
	call, err := d.Runner.authorize(actor, &operation.Spec)
	return call.Scope, err
}
