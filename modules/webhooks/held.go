package webhooks

import "context"

// CountHeld implements ports.HeldEvents.
func (m *Module) CountHeld(ctx context.Context) (int, error) { return m.Store.CountHeld(ctx) }

// Release implements ports.HeldEvents.
func (m *Module) Release(ctx context.Context, discard bool) (int, error) {
	if discard {
		return m.Store.MoveHeld(ctx, Skipped)
	}
	released, err := m.Store.MoveHeld(ctx, Pending)
	if err != nil || released == 0 {
		return 0, err
	}
	return released, m.resumeAll(ctx)
}
