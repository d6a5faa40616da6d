package store

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/stages"
)

var (
	markTable   = table[stages.Mark]{name: "checklist_marks", noun: "checklist mark", reach: byClaim, area: core.AreaClaims}
	switchTable = table[stages.Switch]{name: "checklist_switches", noun: "checklist switch", reach: wholeFirm}
)

// Stages implements stages.Store.
type Stages struct{}

func (Stages) Marks(ctx context.Context, claimID string) ([]stages.Mark, error) {
	return markTable.list(ctx, where("claim_id = ?", claimID), orderBy("created_at, id"))
}

func (Stages) InsertMark(ctx context.Context, m *stages.Mark) error { return markTable.insert(ctx, m) }
func (Stages) RemoveMark(ctx context.Context, m *stages.Mark) error { return markTable.remove(ctx, m) }

func (Stages) Switches(ctx context.Context) ([]stages.Switch, error) { return switchTable.list(ctx) }

func (Stages) InsertSwitch(ctx context.Context, s *stages.Switch) error {
	return switchTable.insert(ctx, s)
}
func (Stages) RemoveSwitch(ctx context.Context, s *stages.Switch) error {
	return switchTable.remove(ctx, s)
}
