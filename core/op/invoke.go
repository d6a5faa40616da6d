package op

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// Invoke runs another operation inside the current write, as the current
// actor and with all its checks. If it fails, only its own changes are undone.
// The audit trail names requestedBy, unless that is zero, beside the actor.
func Invoke(ctx context.Context, name string, args Args, requestedBy core.Party) (json.RawMessage, error) {
	outer, err := admittedOf(ctx)
	if err != nil {
		return nil, err
	}
	return outer.dispatcher.invocation(name, args, core.Zone(ctx), core.Now(ctx)).Invoke(ctx, requestedBy)
}

// Invocation is a call whose input has been checked and decoded, but which nobody has yet been allowed to make.
type Invocation struct {
	operation *Operation
	handle    step
	err       error
}

// Invocation does the part of Invoke that needs no transaction, so that it need not hold one up.
func (d *Dispatcher) Invocation(name string, args Args, zone *time.Location) Invocation {
	return d.invocation(name, args, zone, d.Runner.Now())
}

func (d *Dispatcher) invocation(name string, args Args, zone *time.Location, now time.Time) (v Invocation) {
	if v.operation, v.err = d.catalogue.Find(name); v.err != nil {
		return Invocation{err: v.err}
	}
	if v.operation.prepares {
		return Invocation{err: fmt.Errorf("%s has a prepare step, so it cannot run inside a transaction", name)}
	}
	if args, v.err = v.operation.checkInput(args, Exact, zone, now); v.err == nil {
		v.handle, v.err = v.operation.prepare(context.Background(), args.JSON()) // which only decodes
	}
	return v
}

// Invoke does the rest. As ever, a refused caller learns nothing of the input's faults.
func (v Invocation) Invoke(ctx context.Context, requestedBy core.Party) (body json.RawMessage, _ error) {
	outer, err := admittedOf(ctx)
	if err != nil {
		return nil, err
	}
	if v.operation == nil {
		return nil, v.err
	}
	r := &admitted{dispatcher: outer.dispatcher, operation: v.operation}
	runner := r.dispatcher.Runner
	if r.call, err = runner.authorize(core.ActorOf(ctx), &v.operation.Spec); err != nil {
		return nil, err
	}
	if v.err != nil {
		return nil, v.err
	}
	r.watch(ctx)
	if r.call.Now = core.Now(ctx); requestedBy != (core.Party{}) {
		r.call.RequestedBy = &requestedBy
	}
	err = runner.db.Savepoint(core.WithCall(ctx, &r.call), func(ctx context.Context) (err error) {
		body, err = v.handle(ctx)
		return err
	})
	return body, err
}
