package store

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/usage"
	"github.com/claimdesk/claimdesk/ports"
)

// Usage implements usage.Store. The audit trail is the history of each bot.
type Usage struct{}

func (Usage) BotsMadeBefore(ctx context.Context, end time.Time) ([]usage.Bot, error) {
	rows, err := botTable.list(ctx, where("created_at < ?", end.UTC()), orderBy("lower(name), id"))
	bots := make([]usage.Bot, len(rows))
	for i, row := range rows {
		bots[i] = usage.Bot{Ref: core.Ref{ID: row.ID, Name: row.Name}, Disabled: row.Disabled}
	}
	return bots, err
}

func (Usage) SwitchesSince(ctx context.Context, start time.Time) (switches []usage.Switch, _ error) {
	h, err := readHandle(ctx)
	if err != nil {
		return nil, err
	}
	var entries []ports.AuditEntry
	// The operation is written out, so that the partial index applies.
	err = h.scoped(auditTable, wholeFirm, where("operation = 'update_bot' AND created_at >= ?", start.UTC()), orderBy("created_at, id")).Find(&entries).Error
	for _, entry := range entries {
		for _, change := range entry.Changes {
			for _, field := range change.Fields {
				if change.Entity == botTable.noun && field.Field == "disabled" {
					switches = append(switches, usage.Switch{BotID: change.EntityID, At: entry.CreatedAt, Disabled: string(field.New) == "true"})
				}
			}
		}
	}
	return switches, err
}
