package op

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"

	"github.com/claimdesk/claimdesk/core"
)

// Dispatcher takes every call, from every surface, through the same steps:
// subscription, policy, input check, replay, prepare, and one transaction for
// the handler's writes, the audit trail, queued jobs and the stored reply.
type Dispatcher struct {
	catalogue *Catalogue
	runner    *Runner
	replies   Replies
	log       *slog.Logger
	running   keyLocks
}

// NewDispatcher returns a dispatcher for the catalogue.
func NewDispatcher(catalogue *Catalogue, runner *Runner, replies Replies, log *slog.Logger) *Dispatcher {
	return &Dispatcher{catalogue: catalogue, runner: runner, replies: replies, log: log}
}

// Catalogue returns the operations that can be called.
func (d *Dispatcher) Catalogue() *Catalogue { return d.catalogue }

// Result is a successful call's reply.
type Result struct {
	Body     json.RawMessage
	Replayed bool
	DryRun   bool
}

// Offers reports whether the actor's access covers the operation, which is what
// tool lists show. A lapsed subscription hides nothing: the call explains it.
func (d *Dispatcher) Offers(actor *core.Actor, operation *Operation) bool {
	subscribed := *actor
	subscribed.Firm.Subscription = core.Active
	_, err := d.runner.authorize(&subscribed, &operation.Spec)
	return err == nil
}

// Call runs an operation by name. Any error is a *core.Error.
func (d *Dispatcher) Call(ctx context.Context, actor *core.Actor, name string, args Args, style Style) (result Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		if err == nil {
			return
		}
		if core.Is(err, core.Internal) && ctx.Err() == nil {
			d.log.ErrorContext(ctx, "operation failed", "operation", name, "firm", actor.Firm.ID, "actor", actor.ID, "error", err)
		}
		err = core.AsError(err)
	}()

	operation, call, input, err := d.admit(actor, name, args, style)
	if err != nil {
		return Result{}, err
	}
	ctx = context.WithValue(ctx, dispatcherKey{}, d)
	if operation.Kind != Read {
		return d.change(ctx, operation, call, input)
	}
	err = d.runner.read(ctx, call, operation.Snapshot, func(ctx context.Context) (err error) {
		result.Body, err = operation.run(ctx, input)
		return err
	})
	return result, err
}

// admit checks access before input, so that a refused caller learns nothing from the errors.
func (d *Dispatcher) admit(actor *core.Actor, name string, args Args, style Style) (*Operation, core.Call, Args, error) {
	operation, err := d.catalogue.Find(name)
	if err != nil {
		return nil, core.Call{}, nil, err
	}
	call, err := d.runner.authorize(actor, &operation.Spec)
	if err != nil {
		return nil, call, nil, err
	}
	check := checker{style: style, zone: actor.Firm.Zone, now: call.Now}
	input := check.object(operation.Input, "", args)
	return operation, call, input, check.problems.Err()
}

func (o *Operation) run(ctx context.Context, input Args) (json.RawMessage, error) {
	handle, err := o.prepare(ctx, input.JSON())
	if err != nil {
		return nil, err
	}
	return handle(ctx)
}

type rehearsalKey struct{}

// Rehearse is Call for any write, rolled back: it returns what the call
// would, which is a replay if the call has been made.
func (d *Dispatcher) Rehearse(ctx context.Context, actor *core.Actor, name string, args Args, style Style) (Result, error) {
	return d.Call(context.WithValue(ctx, rehearsalKey{}, true), actor, name, args, style)
}

var errDryRun = errors.New("dry run")

func (d *Dispatcher) change(ctx context.Context, operation *Operation, call core.Call, input Args) (Result, error) {
	var key string
	if raw, sent := input[KeyField]; sent {
		key, _ = unquote(raw) // it has been checked
		delete(input, KeyField)
	}
	rehearsal := ctx.Value(rehearsalKey{}) != nil
	if rehearsal && key != "" {
		if result, err := d.replay(ctx, call, Reply{Key: key, Fingerprint: operation.fingerprint(input)}); result.Replayed || err != nil {
			return result, err
		}
	}
	switch {
	case rehearsal || string(input[dryRunField]) == "true":
		body, err := d.commit(ctx, operation, call, input, func(context.Context, json.RawMessage) error { return errDryRun })
		if errors.Is(err, errDryRun) {
			err = nil
		}
		return Result{Body: body, DryRun: true}, err
	case key != "":
		return d.commitOnce(ctx, operation, call, input, key)
	case call.Actor.Kind == core.Bot && call.Actor.Firm.RequireKey:
		return Result{}, core.Invalidf(KeyField, "is required by this firm on every change (the Idempotency-Key header in REST)")
	}
	body, err := d.commit(ctx, operation, call, input, func(context.Context, json.RawMessage) error { return nil })
	return Result{Body: body}, err
}

// commit prepares and runs a write. Finish runs last in its transaction.
func (d *Dispatcher) commit(
	ctx context.Context, operation *Operation, call core.Call, input Args, finish func(context.Context, json.RawMessage) error,
) (body json.RawMessage, err error) {
	var handle step
	if err := d.runner.read(ctx, call, false, func(ctx context.Context) (err error) {
		handle, err = operation.prepare(ctx, input.JSON())
		return err
	}); err != nil {
		return nil, err
	}
	err = d.runner.write(ctx, call, func(ctx context.Context) (err error) {
		if body, err = handle(ctx); err != nil {
			return err
		}
		return finish(ctx, body)
	})
	return body, err
}

type dispatcherKey struct{}

// Invoke runs another operation inside the current write, as the current
// actor and with all its checks. If it fails, only its own changes are undone.
// The audit trail names requestedBy beside the actor.
func Invoke(ctx context.Context, name string, args Args, requestedBy core.Party) (body json.RawMessage, err error) {
	d, ok := ctx.Value(dispatcherKey{}).(*Dispatcher)
	if !ok {
		return nil, errors.New("op.Invoke outside an operation")
	}
	operation, call, input, err := d.admit(core.ActorOf(ctx), name, args, Exact)
	if err != nil {
		return nil, err
	}
	if operation.prepares {
		return nil, fmt.Errorf("%s has a prepare step, so it cannot run inside a transaction", name)
	}
	call.Now, call.RequestedBy = core.Now(ctx), &requestedBy
	err = d.runner.db.Savepoint(core.WithCall(ctx, &call), func(ctx context.Context) (err error) {
		body, err = operation.run(ctx, input)
		return err
	})
	return body, err
}
