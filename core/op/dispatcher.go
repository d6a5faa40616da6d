package op

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// Dispatcher takes every call, from every surface, through the same steps:
// subscription, policy, input check, replay, budget, prepare, and one transaction
// for the handler's writes, the audit trail, queued jobs, the charge and the stored reply.
type Dispatcher struct {
	Parts
	catalogue *Catalogue
	running   keyLocks
}

// Parts are what a dispatcher works with. Overlay and Observers may be nil.
type Parts struct {
	Runner    *Runner
	Replies   Replies
	Ledger    Ledger
	Overlay   Overlay
	Observers []Observer
	Log       *slog.Logger
}

// Observer is told of each call once it is over. It must not wait for anything.
type Observer func(Event)

// Event is a finished call.
type Event struct {
	Actor *core.Actor
	// Operation is nil if there is none of the name that was asked for.
	Operation *Operation
	Args      Args
	Result    Result
	// Err is nil after a success.
	Err      *core.Error
	Duration time.Duration
}

// NewDispatcher returns a dispatcher for the catalogue.
func NewDispatcher(catalogue *Catalogue, parts Parts) *Dispatcher {
	return &Dispatcher{catalogue: catalogue, Parts: parts}
}

// Catalogue returns the operations that every firm has.
func (d *Dispatcher) Catalogue() *Catalogue { return d.catalogue }

// Result is a successful call's reply.
type Result struct {
	Body     json.RawMessage
	Replayed bool
	DryRun   bool
	// Partial means that some rows of a bulk call failed.
	Partial bool
	// Unfinished means that a budget ran out before the last of them.
	Unfinished bool
	Usage      Usage
}

// Status is the result's HTTP status.
func (r Result) Status(operation *Operation) int {
	switch {
	case r.DryRun:
		return 200 // nothing was created or filed
	case r.Partial:
		return 207
	}
	return operation.Route.Status
}

// Call runs an operation by name. Any error is a *core.Error.
func (d *Dispatcher) Call(ctx context.Context, actor *core.Actor, name string, args Args, style Style) (Result, error) {
	started := time.Now()
	event := Event{Actor: actor, Args: args}
	operation, err := d.Find(ctx, actor, name)
	if err == nil {
		event.Operation = operation
		event.Result, err = d.dispatch(ctx, actor, operation, args, style)
	}
	if err != nil {
		if core.IsFault(err) && ctx.Err() == nil {
			d.Log.ErrorContext(ctx, "operation failed", "operation", name, "firm", actor.Firm.ID, "actor", actor.ID, "error", err)
		}
		event.Err = core.AsError(err)
		err = event.Err
	}
	event.Duration = time.Since(started)
	for _, observe := range d.Observers {
		observe(event)
	}
	return event.Result, err
}

// admitted is a call that is allowed and whose input is sound.
type admitted struct {
	dispatcher *Dispatcher
	operation  *Operation
	call       core.Call
	input      Args
	style      Style
	key        string
	bill       bill
	sources    *sources
	// changed is set once a composite's step has committed.
	changed atomic.Bool
}

type admittedKey struct{}

func admittedOf(ctx context.Context) (*admitted, error) {
	r, ok := ctx.Value(admittedKey{}).(*admitted)
	if !ok {
		return nil, errors.New("the dispatcher was asked for outside an operation")
	}
	return r, nil
}

func (d *Dispatcher) dispatch(ctx context.Context, actor *core.Actor, operation *Operation, args Args, style Style) (result Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			result, err = Result{}, fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	args, asked := takeFields(args)
	r, err := d.admit(actor, operation, args, style)
	if r == nil {
		return Result{}, err
	}
	picked, unknown := operation.pick(asked)
	if err := core.Gather(err, unknown); err != nil {
		return Result{}, err
	}

	r.watch(ctx)
	ctx = context.WithValue(ctx, admittedKey{}, r)
	if operation.Kind == Read {
		result.Body, err = d.read(ctx, r)
	} else {
		result, err = d.change(ctx, r)
	}
	if err != nil {
		return Result{Usage: r.chargeFailure(ctx)}, err
	}
	if result.Usage, err = r.usage(ctx, result); err != nil {
		return Result{}, err
	}
	if operation.Each != nil {
		result.Partial, result.Unfinished = outcomeOfRows(result.Body)
	}
	result.Body = picked.from(result.Body)
	return result, nil
}

// admit checks access before input, so that a refused caller learns nothing
// from the errors. It returns nil for such a caller.
func (d *Dispatcher) admit(actor *core.Actor, operation *Operation, args Args, style Style) (*admitted, error) {
	call, err := d.Runner.authorize(actor, &operation.Spec)
	if err != nil {
		return nil, err
	}
	r := &admitted{dispatcher: d, operation: operation, call: call, style: style}
	r.input, err = operation.checkInput(args, style, actor.Firm.Zone, call.Now)
	if raw, sent := r.input[KeyField]; sent {
		r.key, _ = unquote(raw) // it has been checked
		delete(r.input, KeyField)
	}
	r.bill.open(actor, operation)
	return r, err
}

func (o *Operation) checkInput(args Args, style Style, zone *time.Location, now time.Time) (Args, error) {
	check := checker{style: style, zone: zone, now: now}
	input := check.object(o.Input, "", args)
	return input, check.problems.Err()
}

func (d *Dispatcher) read(ctx context.Context, r *admitted) (body json.RawMessage, err error) {
	err = d.Runner.read(ctx, r.call, r.operation.Snapshot, func(ctx context.Context) (err error) {
		if err = r.afford(ctx); err == nil {
			body, err = r.operation.run(ctx, r.input)
		}
		return err
	})
	if err == nil && r.bill.counted() {
		err = d.Runner.write(ctx, r.call, r.charge)
	}
	return body, err
}

func (o *Operation) run(ctx context.Context, input Args) (json.RawMessage, error) {
	handle, err := o.prepare(ctx, input.JSON())
	if err != nil {
		return nil, err
	}
	return handle(ctx)
}
