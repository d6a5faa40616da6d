package claims

import (
	"cmp"
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// Stuck implements ports.StuckClaims.
func (m *Module) Stuck(ctx context.Context, among ports.Among) ([]ports.StuckClaim, bool, error) {
	in := stuckInput{AssigneeID: among.AssigneeID, TeamID: among.TeamID}
	in.Limit, in.Sort = among.Limit, core.Sort{core.TimeField("updated_at").Ascending()} // if some are cut, keep the oldest
	page, err := m.listStuck(ctx, in)
	if err != nil || len(page.Data) == 0 {
		return nil, false, err
	}
	ids := make([]string, len(page.Data))
	for i, found := range page.Data {
		ids[i] = found.ID
	}
	stuck, err := m.Store.WithActivity(ctx, ids)
	for i := range stuck {
		if c := &stuck[i]; c.LastActivity.Before(c.UpdatedAt) {
			c.LastActivity = c.UpdatedAt
		}
	}
	slices.SortFunc(stuck, func(a, b ports.StuckClaim) int {
		return cmp.Or(a.LastActivity.Compare(b.LastActivity), cmp.Compare(a.ID, b.ID))
	})
	return stuck, page.NextCursor != nil, err
}
