package core

import (
	"context"
	"time"
)

// Call is one authorised piece of work. Stores take their firm and teams from
// it, and fail without one.
type Call struct {
	Actor     *Actor
	Operation string
	Scope     Scope
	// Now is read once, so that everything in a transaction bears one time.
	Now time.Time
	// RequestedBy is the bot whose request the actor approved.
	RequestedBy *Party
	Rights      Rights
}

type callKey struct{}

// WithCall binds a call to the context.
func WithCall(ctx context.Context, call *Call) context.Context {
	return context.WithValue(ctx, callKey{}, call)
}

// CallOf returns the context's call, or nil outside one.
func CallOf(ctx context.Context) *Call {
	call, _ := ctx.Value(callKey{}).(*Call)
	return call
}

// ActorOf returns who is calling.
func ActorOf(ctx context.Context) *Actor { return CallOf(ctx).Actor }

// Now returns the time of the call, in UTC.
func Now(ctx context.Context) time.Time { return CallOf(ctx).Now }

// Zone returns the firm's time zone.
func Zone(ctx context.Context) *time.Location { return ActorOf(ctx).Firm.Zone }

// Today returns the date of the call in the firm's time zone.
func Today(ctx context.Context) Date { return DateOf(Now(ctx).In(Zone(ctx))) }
