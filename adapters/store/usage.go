package store

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/modules/usage"
	"github.com/claimdesk/claimdesk/ports"
)

// Usage implements usage.Store. The audit trail is the history of each bot.
type Usage struct{}

func (Usage) BotsMadeBefore(ctx context.Context, end time.Time) ([]usage.Bot, error) {
	rows, err := botTable.list(ctx, where("created_at < ?", end.UTC()), orderBy("lower(name), id"))
	bots := make([]usage.Bot, len(rows))
	for i, row := range rows {
		bots[i] = usage.Bot{ID: row.ID, Name: row.Name, Disabled: row.Disabled}
	}
	return bots, err
}

func (Usage) SwitchesSince(ctx context.Context, start time.Time) (switches []usage.Switch, _ error) {
	h, err := readHandle(ctx)
	if err != nil {
		return nil, err
	}
	var entries []ports.AuditEntry
	// These are all that disable or enable a bot, written as in the partial index so that it applies.
	const switching = "operation IN ('update_bot', 'disable_my_bot', 'set_mcp_access', 'update_member')"
	err = h.scoped(auditTable, wholeFirm, where(switching+" AND created_at >= ?", start.UTC()), orderBy("created_at, id")).Find(&entries).Error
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
