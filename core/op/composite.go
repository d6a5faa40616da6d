package op

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"strings"

	"github.com/claimdesk/claimdesk/core"
)

// NewComposite declares an operation that holds no transaction: its handler may
// read, and changes things only through Step. If it is cut short, calling it
// again with the same idempotency key replays the steps that were taken.
func NewComposite[In, Out any](spec Spec, handle func(context.Context, In) (Out, error)) *Operation {
	operation := NewPrepared(spec, handle, func(_ context.Context, _ In, out Out) (Out, error) { return out, nil })
	operation.composite = true
	return operation
}

// Part is one step of a composite operation.
type Part struct {
	// Name tells this step from the call's others, and is the same when the call is retried.
	Name      string
	Operation string
	Args      Args
	Style     Style
	// Narrow, if set, confines the step to a plugin's grant. The plugin's own price covers it.
	Narrow *core.Plugin
}

// Step makes a whole call, with its own transaction, for the caller of the current composite operation.
func Step(ctx context.Context, part Part) (Result, error) {
	outer, err := admittedOf(ctx)
	if err != nil || !outer.operation.composite {
		return Result{}, errors.New("op.Step outside a composite operation")
	}
	d, actor := outer.dispatcher, *outer.call.Actor
	operation, err := d.catalogue.Find(part.Operation) // never the overlay, so plugins cannot call each other in a loop
	if err != nil {
		return Result{}, err
	}
	actor.Confined = &outer.call.Scope // a policy may deny the whole on a team, and not its steps by name
	if part.Narrow != nil {
		actor.Plugin, actor.Via = part.Narrow, core.ViaPlugin
	}
	args := Args{}
	maps.Copy(args, part.Args)
	if operation.Kind != Read {
		if outer.operation.Kind == Read {
			return Result{}, core.Errorf(core.Forbidden, "%s only reads, so it cannot call %s.", outer.operation.Name, operation.Name)
		}
		if delete(args, KeyField); outer.key != "" {
			args[KeyField] = Quote(derivedKey("step", outer.key, outer.operation.Name, part.Name))
		}
	}
	result, err := d.dispatch(ctx, &actor, operation, args, part.Style)
	outer.bill.steps.Add(int64(result.Usage.UnitsCharged))
	if err == nil && operation.Kind != Read && !result.DryRun {
		outer.changed.Store(true)
		if !result.Replayed && part.Narrow != nil {
			outer.bill.owed.Store(true)
		}
	}
	if core.IsFault(err) && ctx.Err() == nil {
		d.Log.ErrorContext(ctx, "step failed", "operation", outer.operation.Name, "step", operation.Name, "firm", actor.Firm.ID, "error", err)
	}
	return result, err
}

// Changed reports whether a step of the current composite operation has changed anything, in this run or the one that it retries.
func Changed(ctx context.Context) bool {
	r, err := admittedOf(ctx)
	return err == nil && r.changed.Load()
}

// derivedKey makes an idempotency key of the dispatcher's own.
func derivedKey(kind string, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return kind + ":" + hex.EncodeToString(sum[:])
}
