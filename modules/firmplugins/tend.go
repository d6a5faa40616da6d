package firmplugins

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

const tendEvery = time.Second

// Tend stops the processes that their firms no longer want, until the context ends.
// It asks the database, since the change may be a command's or another replica's.
func (m *Module) Tend(ctx context.Context) {
	for tick := time.Tick(tendEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		for _, firmID := range m.Host.Firms() {
			// An outage is reported by the calls that it fails.
			if err := m.tend(ctx, firmID); err != nil && ctx.Err() == nil && !core.Is(err, core.Unavailable) {
				m.Log.ErrorContext(ctx, "could not tell which plugins a firm still wants", "firm", firmID, "error", err)
			}
		}
	}
}

func (m *Module) tend(ctx context.Context, firmID string) error {
	system, err := m.Actors.System(ctx, firmID)
	if err != nil {
		return err
	}
	o, err := m.overlay(ctx, system.Firm)
	if err == nil {
		m.Host.Keep(firmID, o.wanted)
	}
	return err
}
