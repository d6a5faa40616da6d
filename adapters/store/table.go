package store

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"gorm.io/gorm"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// table is the way to the rows of one record type, which embeds core.Record.
// Everything it reads is confined to the call's firm and teams, and everything
// it writes is stamped and audited.
type table[T any] struct {
	name string
	// noun names a row in errors and in the audit trail.
	noun  string
	reach reach
	// area is the access that shows a row's changes in its claim's timeline.
	area core.Area
	// derived selects the record's read-only (gorm:"->") fields.
	derived string
	// unaudited is for bookkeeping that is nobody's act, such as delivery attempts.
	unaudited bool
}

// query starts a custom read, such as a sum or a join, on the rows in reach.
func (t table[T]) query(ctx context.Context, filters ...filter) (*gorm.DB, error) {
	h, err := readHandle(ctx)
	if err != nil {
		return nil, err
	}
	return h.scoped(t.name, t.reach, filters...), nil
}

// columns selects the whole record.
func (t table[T]) columns(h *handle) string {
	if t.derived == "" {
		return layoutFor[T]().columns(h, t.name)
	}
	return layoutFor[T]().columns(h, t.name) + ", " + t.derived
}

func (t table[T]) rows(h *handle, filters ...filter) *gorm.DB {
	return h.scoped(t.name, t.reach, filters...).Select(t.columns(h))
}

// list returns the rows in reach that pass the filters, and never nil.
func (t table[T]) list(ctx context.Context, filters ...filter) (rows []T, _ error) {
	h, err := readHandle(ctx)
	if err != nil {
		return nil, err
	}
	_, err = h.selectInto(&rows, t.columns(h), t.name, t.reach, filters, "")
	return rows, t.wrap(err)
}

func (t table[T]) count(ctx context.Context, filters ...filter) (int, error) {
	q, err := t.query(ctx, filters...)
	if err != nil {
		return 0, err
	}
	var n int64
	err = q.Count(&n).Error
	return int(n), t.wrap(err)
}

// get is find by id.
func (t table[T]) get(ctx context.Context, id string, filters ...filter) (T, error) {
	return t.find(ctx, append(filters, where(t.name+".id = ?", id))...)
}

// find returns one row, or NotFound. In a write it first locks the row, or the
// claim that the row hangs on, so that what is read stays true until the commit.
func (t table[T]) find(ctx context.Context, filters ...filter) (row T, err error) {
	h, err := readHandle(ctx)
	if err != nil {
		return row, err
	}
	var lock string
	if strength := h.dialect.rowLock(); strength != "" && h.journal != nil {
		if t.reach != byClaim {
			lock = " FOR " + strength + " OF " + t.name
		} else if err := h.orm.Exec("SELECT 1 FROM claims WHERE firm_id = ? AND id = (?) FOR "+strength, h.firmID(),
			h.scoped(t.name, t.reach, filters...).Select(t.name+".claim_id").Limit(1)).Error; err != nil {
			return row, t.wrap(err)
		}
	}
	switch found, err := h.selectInto(&row, t.columns(h), t.name, t.reach, filters, " LIMIT 1"+lock); {
	case err != nil:
		return row, t.wrap(err)
	case found == 0:
		return row, core.NoSuch(t.noun)
	case h.journal != nil:
		h.journal.concern(t.name, t.reach, meta(&row).ID, claimOf(t.reach, &row))
	}
	return row, nil
}

// peek is get with no lock, for a write that only needs to know that a row exists.
func (t table[T]) peek(ctx context.Context, id string) (row T, err error) {
	rows, err := t.list(ctx, where(t.name+".id = ?", id))
	if err != nil {
		return row, err
	}
	if len(rows) == 0 {
		return row, core.NoSuch(t.noun)
	}
	return rows[0], nil
}

// insert stores new rows. It fills in their core.Record, keeping an id that is already set.
func (t table[T]) insert(ctx context.Context, rows ...*T) error {
	h, err := writeHandle(ctx)
	if err != nil || len(rows) == 0 {
		return err
	}
	for _, row := range rows {
		record := meta(row)
		if record.ID == "" {
			record.ID = core.NewID()
		}
		record.FirmID, record.Version, record.CreatedAt, record.UpdatedAt = h.firmID(), 1, h.call.Now, h.call.Now
	}
	if err := h.insertRows(t.name, rows, ""); err != nil {
		return t.wrap(err)
	}
	for _, row := range rows {
		h.journal.concern(t.name, t.reach, meta(row).ID, claimOf(t.reach, row))
		if err := errors.Join(t.audit(h, ports.Created, nil, row), t.refresh(h, row)); err != nil {
			return err
		}
	}
	return nil
}

// errStale means that a row changed between being read and written. PostgreSQL writes start again on it.
var errStale = core.Errorf(core.Conflict, "Someone else changed this record at the same time. Read it again and retry.")

// update stores what differs between a row and its stored state. If nothing
// does, the version and updated_at stay as they are.
func (t table[T]) update(ctx context.Context, row *T) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	record := meta(row)
	var stored T
	if _, err := h.selectInto(&stored, layoutFor[T]().columns(h, t.name), t.name, t.reach, []filter{where("id = ?", record.ID)}, ""); err != nil {
		return t.wrap(err)
	}
	if meta(&stored).Version != record.Version {
		return errStale
	}
	changed, err := h.differences(&stored, row)
	if err != nil || len(changed) == 0 {
		return err
	}
	// A row that bears this call's time has moved on through the call itself.
	if seen, said := core.SeenVersion(ctx, record.ID); said && seen != record.Version && !meta(&stored).UpdatedAt.Equal(h.call.Now) {
		return core.ChangedMeanwhile(t.noun)
	}
	columns := []string{"version", "updated_at"}
	for _, difference := range changed {
		columns = append(columns, difference.column.DBName)
	}
	record.Version++
	record.UpdatedAt = h.call.Now
	result := h.scoped(t.name, wholeFirm, where("version = ?", record.Version-1)).Select(columns).Updates(row)
	if result.Error != nil {
		return t.wrap(result.Error)
	}
	if result.RowsAffected != 1 {
		return errStale
	}
	t.auditUpdate(h, row, changed)
	return t.refresh(h, row)
}

// remove deletes a row for good. Records that a firm must keep are marked with update instead.
func (t table[T]) remove(ctx context.Context, row *T) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	if err := h.scoped(t.name, t.reach).Delete(row).Error; err != nil {
		return t.wrap(err)
	}
	return t.audit(h, ports.Removed, row, nil)
}

// refresh reads a written row's derived fields.
func (t table[T]) refresh(h *handle, row *T) error {
	if t.derived == "" {
		return nil
	}
	// A NULL leaves a field as it is, so the row is read into a new value.
	var fresh T
	if _, err := h.selectInto(&fresh, t.derived, t.name, wholeFirm, []filter{where("id = ?", meta(row).ID)}, ""); err != nil {
		return t.wrap(err)
	}
	for _, field := range layoutFor[T]().derived {
		field.ReflectValueOf(h.context(), reflect.ValueOf(row)).Set(field.ReflectValueOf(h.context(), reflect.ValueOf(&fresh)))
	}
	return nil
}

func (t table[T]) wrap(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, gorm.ErrDuplicatedKey):
		return core.Errorf(core.Conflict, "That %s already exists.", t.noun)
	}
	return fmt.Errorf("%s: %w", t.name, err)
}

func meta[T any](row *T) *core.Record {
	return any(row).(interface{ Meta() *core.Record }).Meta() //nolint:forcetypeassert // every table's type embeds one
}

// claimOf returns the claim that a row is, or hangs on.
func claimOf[T any](r reach, row *T) string {
	if child, ok := any(row).(interface{ OwningClaim() string }); ok {
		return child.OwningClaim()
	}
	if r == byTeam {
		return meta(row).ID
	}
	return ""
}
