package store

import (
	"context"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/dates"
	"github.com/claimdesk/claimdesk/ports"
)

var (
	deadlineTable = table[dates.Deadline]{name: "deadlines", noun: "deadline", reach: byClaim, area: core.AreaClaims}
	keyDateTable  = table[dates.KeyDate]{name: "key_dates", noun: "key date", reach: byClaim, area: core.AreaClaims}
)

// Dates implements dates.Store.
type Dates struct{}

func (Dates) Deadline(ctx context.Context, id string) (dates.Deadline, error) {
	return deadlineTable.get(ctx, id)
}

func (Dates) Deadlines(ctx context.Context, claimID string) ([]dates.Deadline, error) {
	return deadlineTable.list(ctx, where("claim_id = ?", claimID), orderBy("due_at, id"))
}

type claimDate = op.Either[dates.Deadline, dates.KeyDate]

func (Dates) OfClaim(ctx context.Context, claimID string, w core.Window) (page core.Page[claimDate], err error) {
	deadlines, allDeadlines, err := placedOnClaim(ctx, deadlineTable, claimID, w, func(d *dates.Deadline) claimDate { return claimDate{A: d} })
	if err != nil {
		return page, err
	}
	keyDates, allKeyDates, err := placedOnClaim(ctx, keyDateTable, claimID, w, func(d *dates.KeyDate) claimDate { return claimDate{B: d} })
	if err != nil {
		return page, err
	}
	return core.Merge(w, append(deadlines, keyDates...), counter(allDeadlines, allKeyDates))
}

// placedOnClaim reads one table's share of a window, and gives the query that counts it.
func placedOnClaim[T any](
	ctx context.Context, t table[T], claimID string, w core.Window, wrap func(*T) claimDate,
) (rows []core.Placed[claimDate], all *gorm.DB, err error) {
	h, err := readHandle(ctx)
	if err != nil {
		return nil, nil, err
	}
	c := columns{t.name, h.call}
	all = c.meeting(t.rows(h, where("claim_id = ?", claimID)), w.Filters).Session(&gorm.Session{})
	found, err := placed[T](c, c.within(all, w).Limit(w.Skip()+w.Limit+1), w.Order)
	for i := range found {
		rows = append(rows, core.Placed[claimDate]{Row: wrap(&found[i].Row), Place: found[i].Place})
	}
	return rows, all, err
}

func (Dates) InsertDeadlines(ctx context.Context, deadlines []dates.Deadline) error {
	rows := make([]*dates.Deadline, len(deadlines))
	for i := range deadlines {
		rows[i] = &deadlines[i]
	}
	return deadlineTable.insert(ctx, rows...)
}

func (Dates) UpdateDeadline(ctx context.Context, d *dates.Deadline) error {
	return deadlineTable.update(ctx, d)
}

func (Dates) KeyDate(ctx context.Context, id string) (dates.KeyDate, error) {
	return keyDateTable.get(ctx, id)
}

func (Dates) KeyDates(ctx context.Context, claimID string) ([]dates.KeyDate, error) {
	return keyDateTable.list(ctx, where("claim_id = ?", claimID), orderBy("scheduled_at, id"))
}

func (Dates) InsertKeyDate(ctx context.Context, d *dates.KeyDate) error {
	return keyDateTable.insert(ctx, d)
}

func (Dates) UpdateKeyDate(ctx context.Context, d *dates.KeyDate) error {
	return keyDateTable.update(ctx, d)
}

func (Dates) RemoveKeyDate(ctx context.Context, d *dates.KeyDate) error {
	return keyDateTable.remove(ctx, d)
}

func (Dates) CarrierInspections(ctx context.Context, claimID string) (times []time.Time, err error) {
	q, err := keyDateTable.query(ctx, where("claim_id = ? AND by_carrier AND status = ?", claimID, ports.Completed))
	if err == nil {
		err = q.Order("completed_at").Pluck("completed_at", &times).Error
	}
	return times, keyDateTable.wrap(err)
}

func (Dates) Unannounced(ctx context.Context, before time.Time, most int) (ids []string, err error) {
	for _, index := range []filter{watchedBars, otherDeadlines} {
		var some []string
		q, err := deadlineTable.query(ctx, index, where("due_at >= ? AND due_at < ? AND watched AND NOT announced", core.Now(ctx), before))
		if err == nil {
			err = q.Order("due_at").Limit(most-len(ids)).Pluck("id", &some).Error
		}
		if ids = append(ids, some...); err != nil || len(ids) == most {
			return ids, deadlineTable.wrap(err)
		}
	}
	return ids, nil
}

func (Dates) MarkFigured(ctx context.Context, claimID, edition string, bygones []string) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	_, err = h.conn.ExecContext(h.context(), `INSERT INTO figured_claims (firm_id, claim_id, edition, bygones) VALUES ($1, $2, $3, $4)
		ON CONFLICT (firm_id, claim_id) DO UPDATE SET edition = excluded.edition, bygones = excluded.bygones
		WHERE figured_claims.edition <> excluded.edition OR figured_claims.bygones <> excluded.bygones`,
		h.firmID(), claimID, edition, strings.Join(bygones, "\n"))
	return err
}

func (Dates) BygoneMarks(ctx context.Context, claimID string) ([]string, error) {
	var lines string
	h, err := readHandle(ctx)
	if err == nil {
		err = h.scoped("figured_claims", byClaim, where("claim_id = ?", claimID)).Select("bygones").Scan(&lines).Error
	}
	if lines == "" {
		return nil, err
	}
	return strings.Split(lines, "\n"), err
}

func (Dates) FiguredOtherwise(ctx context.Context, edition string, most int) (ids []string, err error) {
	h, err := readHandle(ctx)
	// An index can find the rows on either side of a value, but not those that differ from it.
	for _, side := range []string{"edition < ?", "edition > ?"} {
		if err == nil && len(ids) == 0 {
			err = h.scoped("figured_claims", byClaim, where(side, edition)).Order("edition").Limit(most).Pluck("claim_id", &ids).Error
		}
	}
	return ids, err
}
