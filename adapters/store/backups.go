package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/backups"
	"github.com/claimdesk/claimdesk/modules/email"
	"github.com/claimdesk/claimdesk/modules/webhooks"
)

var releaseTable = table[backups.Release]{name: "releases", noun: "release of held messages", reach: wholeFirm}

// isHeld is written out so that the partial indexes apply.
var isHeld = where("status = 'held'")

// Backups implements backups.Store.
type Backups struct{}

func (Backups) Events(ctx context.Context) (map[backups.Event]time.Time, error) {
	h, err := readHandle(ctx)
	if err != nil {
		return nil, err
	}
	var rows []struct {
		Kind       backups.Event
		HappenedAt time.Time
	}
	err = h.orm.Table("backup_events").Find(&rows).Error
	events := map[backups.Event]time.Time{}
	for _, row := range rows {
		events[row.Kind] = row.HappenedAt
	}
	return events, err
}

func (Backups) InsertRelease(ctx context.Context, r *backups.Release) error {
	return releaseTable.insert(ctx, r)
}

func (Emails) Held(ctx context.Context) ([]email.Email, error) {
	return firmEmailTable.list(ctx, isHeld, orderBy("created_at, id"))
}

func (Webhooks) CountHeld(ctx context.Context) (int, error) { return deliveryTable.count(ctx, isHeld) }

func (Webhooks) MoveHeld(ctx context.Context, to webhooks.Status) (int, error) {
	h, err := writeHandle(ctx)
	if err != nil {
		return 0, err
	}
	due := "NULL"
	if to == webhooks.Pending {
		due = "created_at" // so that they go in their first order
	}
	result := h.orm.Exec("UPDATE webhook_deliveries SET status = ?, next_attempt_at = "+due+", version = version + 1, updated_at = ?"+
		" WHERE firm_id = ? AND status = 'held'", to, core.Now(ctx), h.firmID())
	return int(result.RowsAffected), result.Error
}

// ErrNotInstalled means that no server or admin command has ever used the database.
var ErrNotInstalled = errors.New("this database holds no Claimdesk data: give the server's --data or --database-url")

// FindInstallation is Installation for a database that may have no mark, or no tables.
func (s *System) FindInstallation(ctx context.Context) (in Installation, _ error) {
	tables, err := s.db.schema(ctx, s.db.reader)
	if err != nil {
		return in, err
	}
	if !slices.ContainsFunc(tables, func(t schemaTable) bool { return t.name == "installation" }) {
		return in, ErrNotInstalled
	}
	if in, err = s.Installation(ctx); errors.Is(err, sql.ErrNoRows) {
		err = ErrNotInstalled
	}
	return in, err
}

const upsertEvent = "INSERT INTO backup_events (kind, happened_at) VALUES ($1, $2) ON CONFLICT (kind) DO UPDATE SET happened_at = excluded.happened_at"

func recordEvent(ctx context.Context, q querier, event backups.Event, at time.Time) error {
	_, err := q.ExecContext(ctx, upsertEvent, string(event), at.UTC().Truncate(time.Microsecond))
	return err
}

// RecordBackupEvent notes when something last happened.
func (s *System) RecordBackupEvent(ctx context.Context, event backups.Event, at time.Time) error {
	return recordEvent(ctx, s.db.writer, event, at)
}

// ClaimNightly reports whether the caller should take the backup that fell due at a time:
// there is a firm, none has been taken since, and no server has tried within the pause.
func (s *System) ClaimNightly(ctx context.Context, due, now time.Time, pause time.Duration) (bool, error) {
	now = now.UTC().Truncate(time.Microsecond)
	var wanted bool
	// A time in the future is from a clock that was wrong, and must not put backups off until then.
	if err := s.row(ctx, "SELECT EXISTS (SELECT 1 FROM firms) AND NOT EXISTS (SELECT 1 FROM backup_events WHERE kind = $1 AND happened_at BETWEEN $2 AND $3)",
		string(backups.Nightly), due.UTC(), now.Add(pause)).Scan(&wanted); err != nil || !wanted {
		return false, err
	}
	result, err := s.db.writer.ExecContext(ctx, upsertEvent+" WHERE backup_events.happened_at NOT BETWEEN $3 AND $4",
		string(backups.Attempted), now, now.Add(-pause), now.Add(pause))
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n == 1, err
}
