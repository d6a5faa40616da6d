package tasks

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/ports"
)

// DueBy implements ports.TaskList.
func (m *Module) DueBy(ctx context.Context, last time.Time, among ports.Among) ([]ports.DueTask, bool, error) {
	filter := DueFilter{DueBy: &last, AssigneeID: among.AssigneeID, TeamID: among.TeamID, Limit: among.Limit}
	page, err := m.Store.Due(ctx, filter)
	short := make([]ports.DueTask, len(page.Data))
	for i, t := range page.Data {
		short[i] = ports.DueTask{ID: t.ID, Title: t.Title, Status: string(t.Status), DueAt: t.DueAt, AboutClaim: ports.AboutClaim(t.OnClaim)}
		if t.AssigneeName != nil {
			short[i].AssigneeName = *t.AssigneeName
		}
	}
	return short, page.NextCursor != nil, err
}

// Unresolved implements ports.TaskList.
func (m *Module) Unresolved(ctx context.Context, claimID string, limit int) ([]ports.DueTask, error) {
	return m.Store.Unresolved(ctx, claimID, limit)
}
