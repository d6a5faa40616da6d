package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/usage"
)

const (
	logTable = "request_log"
	// logRowsPerInsert saves PostgreSQL round trips. With more, SQLite's driver takes longer to bind them.
	logRowsPerInsert = 4
)

func (Usage) CheckBot(ctx context.Context, id string) error {
	_, err := botTable.get(ctx, id)
	return err
}

func (Usage) InsertRequests(ctx context.Context, requests []usage.Request) error {
	return insertMany(ctx, logTable, "", requests, func(values []any, r usage.Request) []any {
		return append(values, r.BotID, r.CreatedAt, r.ID, string(r.Via), r.Operation, r.Status, string(r.ErrorCode), r.Microseconds,
			r.InputBytes, r.ReplyBytes, r.PriceWeight, r.UnitsCharged, r.Address, r.UserAgent, r.Input, r.Reply)
	})
}

func (Usage) AddTotals(ctx context.Context, totals []usage.DayTotal) error {
	const orAdd = ` ON CONFLICT (firm_id, bot_id, day, operation) DO UPDATE SET
		calls = usage_days.calls + excluded.calls, refused = usage_days.refused + excluded.refused, units = usage_days.units + excluded.units`
	return insertMany(ctx, "usage_days", orAdd, totals, func(values []any, t usage.DayTotal) []any {
		return append(values, t.BotID, t.Day.String(), t.Operation, t.Calls, t.Refused, t.Units)
	})
}

// insertMany bypasses GORM, since every call pays for its rows. Columns adds a row's values after its firm's id.
func insertMany[Row any](ctx context.Context, table, ending string, rows []Row, columns func([]any, Row) []any) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	var values []any
	for chunk := range slices.Chunk(rows, logRowsPerInsert) {
		values = values[:0]
		for _, row := range chunk {
			values = columns(append(values, h.firmID()), row)
		}
		statement := "INSERT INTO " + table + " VALUES " + placeholders(len(chunk), len(values)/len(chunk)) + ending
		if _, err := h.orm.Statement.ConnPool.ExecContext(h.orm.Statement.Context, statement, values...); err != nil {
			return fmt.Errorf("%s: %w", table, err)
		}
	}
	return nil
}

func placeholders(rows, columns int) string {
	var text strings.Builder
	for i := range rows * columns {
		switch {
		case i == 0:
			text.WriteString("($")
		case i%columns == 0:
			text.WriteString("),($")
		default:
			text.WriteString(",$")
		}
		text.WriteString(strconv.Itoa(i + 1))
	}
	return text.String() + ")"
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
