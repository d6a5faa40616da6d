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
	operation, err := r.dispatcher.catalogue.Find(name)
	if err != nil {
		return ctx, err
	}
	call, err := r.dispatcher.Runner.authorize(core.ActorOf(ctx), &operation.Spec)
	if err != nil {
		return ctx, err
	}
	return core.Confine(ctx, call.Scope), nil
}
