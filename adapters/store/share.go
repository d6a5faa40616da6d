package store

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// shareWait is how long work queues behind its own firm's before it is turned away.
const shareWait = 30 * time.Second

// share is the part of a pool that one firm may use at once. A firm's flood
// queues here, where it is in no other firm's way. A nil share has no bound.
type share chan struct{}

type holdingKey struct{}

// share is nil for work that is no firm's, and inside a transaction, which has taken one already.
func (p *pool) share(ctx context.Context) share {
	call := core.CallOf(ctx)
	if call == nil || ctx.Value(holdingKey{}) != nil {
		return nil
	}
	kept, ok := p.shares.Load(call.Actor.Firm.ID)
	if !ok {
		kept, _ = p.shares.LoadOrStore(call.Actor.Firm.ID, make(share, p.perFirm))
	}
	return kept.(share) //nolint:forcetypeassert // nothing else is stored
}

// hold runs a transaction within its firm's share.
func (p *pool) hold(ctx context.Context, transaction func(context.Context) error) error {
	p.transactions.Add(1)
	defer p.transactions.Add(-1)
	s := p.share(ctx)
	if err := s.take(ctx); err != nil {
		return err
	}
	defer s.release()
	return p.explain(transaction(context.WithValue(ctx, holdingKey{}, true)))
}

func (s share) take(ctx context.Context) error {
	if s == nil {
		return nil
	}
	select {
	case s <- struct{}{}:
		return nil
	default: // only those who wait pay for a timer
	}
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(shareWait):
		err := core.Errorf(core.Unavailable, "The firm has more requests waiting than the server can work through. Send fewer at once, and try again.")
		err.RetryAfter = int(shareWait.Seconds())
		return err
	}
}

func (s share) release() {
	if s != nil {
		<-s
	}
}
