package approvals

import (
	"context"

	"github.com/claimdesk/claimdesk/ports"
)

// Waiting implements ports.RequestQueue.
func (m *Module) Waiting(ctx context.Context, among ports.Among) ([]ports.WaitingRequest, error) {
	filter := visible(ctx)
	if len(filter.Kinds) == 0 {
		return []ports.WaitingRequest{}, nil
	}
	waiting, err := m.Store.Waiting(ctx, filter, among)
	for i := range waiting {
		waiting[i].URL = m.url(waiting[i].ID)
	}
	return waiting, err
}
