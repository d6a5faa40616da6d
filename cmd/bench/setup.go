package main

import (
	"context"
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// as makes set-up calls in this process. A failure panics, as a sample cannot return one; attempt turns it back into an error.
func (w *world) as(ctx context.Context, actor *core.Actor) func(string, samples.Args) gjson.Result {
	return func(operation string, input samples.Args) gjson.Result {
		args, err := op.ArgsOf(input)
		var result op.Result
		var current *core.Actor
		if err == nil {
			current, err = w.afresh(ctx, actor)
		}
		if err == nil {
			result, err = w.app.Dispatcher.Call(ctx, current, operation, args, op.Exact)
		}
		if err != nil {
			panic(setupError{fmt.Errorf("set up with %s: %w", operation, err)})
		}
		w.count(operation)
		return gjson.ParseBytes(result.Body)
	}
}

// afresh reads an actor again, since some samples change their password.
func (w *world) afresh(ctx context.Context, actor *core.Actor) (*core.Actor, error) {
	current, err := w.app.Actors.ByID(ctx, actor.Kind, actor.ID)
	if err == nil {
		current.Via = actor.Via
	}
	return current, err
}

func (w *world) count(operation string) {
	if operation == "create_claim" || operation == "convert_lead" {
		w.opened.Add(1)
	}
}

type setupError struct{ error }

func attempt(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case setupError:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}

func (w *world) scene(ctx context.Context, claim string) samples.Scene {
	return samples.Scene{
		Claim: claim, Team: w.Team, Member: w.Member, Today: core.DateOf(time.Now().In(w.owner.Firm.Zone)),
		Owner: w.as(ctx, w.owner), Bot: w.as(ctx, w.bot),
	}
}
