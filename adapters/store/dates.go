package store

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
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

func (Dates) Selected(ctx context.Context, claimID string, s core.Selection) (deadlines []dates.Deadline, keyDates []dates.KeyDate, err error) {
	if err = s.Allowed(ctx); err == nil {
		deadlines, err = deadlineTable.list(ctx, where("claim_id = ?", claimID), selected(deadlineTable.name, s), orderBy("due_at, id"))
	}
	if err == nil {
		keyDates, err = keyDateTable.list(ctx, where("claim_id = ?", claimID), selected(keyDateTable.name, s), orderBy("scheduled_at, id"))
	}
	return deadlines, keyDates, err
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
	q, err := deadlineTable.query(ctx, where("due_at >= ? AND due_at < ? AND watched AND NOT announced", core.Now(ctx), before))
	if err == nil {
		err = q.Order("due_at").Limit(most).Pluck("id", &ids).Error
	}
	return ids, deadlineTable.wrap(err)
}

func (Dates) MarkFigured(ctx context.Context, claimID, edition string) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	return h.orm.Exec(`INSERT INTO figured_claims (firm_id, claim_id, edition) VALUES (?, ?, ?)
		ON CONFLICT (firm_id, claim_id) DO UPDATE SET edition = excluded.edition WHERE figured_claims.edition <> excluded.edition`,
		h.firmID(), claimID, edition).Error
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
