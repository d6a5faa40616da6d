package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/usage"
)

const logTable = "request_log"

func (Usage) CheckBot(ctx context.Context, id string) error {
	_, err := botTable.get(ctx, id)
	return err
}

func (Usage) InsertRequests(ctx context.Context, requests []usage.Request) error {
	return insertOwned(ctx, logTable, requests, "")
}

func (Usage) AddTotals(ctx context.Context, totals []usage.DayTotal) error {
	return insertOwned(ctx, "usage_days", totals, ` ON CONFLICT (firm_id, bot_id, day, operation) DO UPDATE SET
		calls = usage_days.calls + excluded.calls, refused = usage_days.refused + excluded.refused, units = usage_days.units + excluded.units`)
}

func (Usage) Requests(ctx context.Context, botID string, page core.PageQuery) (core.Page[usage.Request], error) {
	h, err := readHandle(ctx)
	if err != nil {
		return core.Page[usage.Request]{}, err
	}
	q := h.scoped(logTable, wholeFirm, where("bot_id = ?", botID))
	return paginate(q, logTable, listing{page: page, order: newestFirst}, func(r *usage.Request) (time.Time, string) { return r.CreatedAt, r.ID })
}

func (Usage) TotalsSince(ctx context.Context, botID string, first core.Date) (totals []usage.DayTotal, _ error) {
	h, err := readHandle(ctx)
	if err != nil {
		return nil, err
	}
	err = h.scoped("usage_days", wholeFirm, where("bot_id = ? AND day >= ?", botID, first)).Find(&totals).Error
	return totals, err
}

func (Usage) Forget(ctx context.Context, requestsBefore time.Time, totalsBefore core.Date) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	const ofBots = " WHERE firm_id = @firm AND bot_id IN (SELECT id FROM bots WHERE firm_id = @firm) AND " // so that the key applies
	firm := sql.Named("firm", h.firmID())
	if err := h.orm.Exec("DELETE FROM request_log"+ofBots+"created_at < @before", firm, sql.Named("before", requestsBefore)).Error; err != nil {
		return err
	}
	return h.orm.Exec("DELETE FROM usage_days"+ofBots+"day < @before", firm, sql.Named("before", totalsBefore)).Error
}
