package search

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

var merging = op.Spec{Name: "merge_search_indexes"}

// Merging is the chore that keeps search by words quick. It takes steps, each in its own transaction, until one says that there are no more.
func Merging(runner *op.Runner, step func(ctx context.Context, first bool) (more bool, _ error)) ports.Chore {
	return ports.Chore{Name: merging.Name, Every: 24 * time.Hour, Shared: true, Run: func(ctx context.Context, actor *core.Actor) (err error) {
		for first, more := true, true; more && err == nil; first = false {
			err = runner.Write(ctx, actor, &merging, func(ctx context.Context) (err error) {
				more, err = step(ctx, first)
				return err
			})
		}
		return err
	}}
}
