package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"gorm.io/gorm/schema"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// journal gathers what one write changes. Tables add to it as they store rows,
// so no operation can forget the audit trail.
//
// A field tagged audit:"-" is left out; one tagged audit:"secret" is named without its values.
type journal struct {
	changes []journalled
	// subject is the first record that the write concerned and that teams limit.
	// A replay is refused once it is out of reach.
	subject struct{ table, id string }
}

type journalled struct {
	call    *core.Call
	claimID string
	change  ports.Change
}

func (j *journal) mark() int       { return len(j.changes) }
func (j *journal) rewind(mark int) { j.changes = j.changes[:mark] }

// fileUnder makes the changes since a mark part of each claim's own timeline.
func (j *journal) fileUnder(mark int, claimIDs []string) {
	changes := slices.Clone(j.changes[mark:])
	j.rewind(mark)
	for _, claimID := range claimIDs {
		for _, c := range changes {
			c.claimID, c.change.Area = claimID, core.AreaClaims
			j.changes = append(j.changes, c)
		}
	}
}

func (j *journal) concern(table string, r reach, id, claimID string) {
	switch {
	case claimID != "" && j.subject.table != claimTable.name:
		j.subject.table, j.subject.id = claimTable.name, claimID
	case (r == byParty || table == leadTable.name) && j.subject.table == "": // either may join a claim later
		j.subject.table, j.subject.id = table, id
	}
}

// flush writes an entry for each operation and claim.
func (j *journal) flush(h *handle) error {
	type group struct {
		call    *core.Call
		claimID string
	}
	var entries []*ports.AuditEntry
	places := map[group]int{}
	for _, c := range j.changes {
		i, started := places[group{c.call, c.claimID}]
		if !started {
			i = len(entries)
			places[group{c.call, c.claimID}] = i
			actor := c.call.Actor
			entries = append(entries, &ports.AuditEntry{
				ID: core.NewID(), FirmID: actor.Firm.ID, CreatedAt: c.call.Now, Operation: c.call.Operation,
				Actor: actor.Party, Via: actor.Via, RequestedBy: c.call.RequestedBy,
			})
			if actor.Plugin != nil {
				entries[i].Plugin = actor.Plugin.Name
			}
			if c.claimID != "" {
				entries[i].ClaimID = &c.claimID
			}
		}
		entries[i].Changes = append(entries[i].Changes, c.change)
	}
	if err := h.insertRows(auditTable, entries, ""); err != nil {
		return fmt.Errorf("write the audit trail: %w", err)
	}
	return nil
}

// difference is a column's two values, as JSON.
type difference struct {
	column   *schema.Field
	old, new json.RawMessage
}

// told is what the audit trail says of a difference.
func (l *layout) told(d difference) ports.FieldChange {
	if slices.Contains(l.secret, d.column) {
		return ports.FieldChange{Field: d.column.DBName}
	}
	return ports.FieldChange{Field: d.column.DBName, Old: d.old, New: d.new}
}

// audit notes a row that was created (before is nil) or removed (after is nil), with the columns that it has set.
func (t table[T]) audit(h *handle, action ports.Action, before, after *T) error {
	if t.unaudited {
		return nil
	}
	row, l := cmp.Or(after, before), layoutFor[T]()
	record := reflect.ValueOf(row).Elem()
	fields := make([]ports.FieldChange, 0, len(l.audited))
	for _, column := range l.audited {
		value := column.ReflectValueOf(h.context(), record)
		if value.IsZero() {
			continue
		}
		switch text, err := json.Marshal(value.Addr().Interface()); {
		case err != nil:
			return err
		case isEmptyList(text):
		case action == ports.Created:
			fields = append(fields, l.told(difference{column: column, new: text}))
		default:
			fields = append(fields, l.told(difference{column: column, old: text}))
		}
	}
	t.note(h, action, row, fields)
	return nil
}

// auditUpdate notes a row that has changed, unless only in what the trail leaves out.
func (t table[T]) auditUpdate(h *handle, row *T, changed []difference) {
	var fields []ports.FieldChange
	for _, d := range changed {
		if l := layoutFor[T](); slices.Contains(l.audited, d.column) {
			fields = append(fields, l.told(d))
		}
	}
	if !t.unaudited && len(fields) > 0 {
		t.note(h, ports.Updated, row, fields)
	}
}

func (t table[T]) note(h *handle, action ports.Action, row *T, fields []ports.FieldChange) {
	change := ports.Change{Entity: t.noun, EntityID: meta(row).ID, Area: t.area, Action: action, Fields: fields}
	h.journal.changes = append(h.journal.changes, journalled{h.call, claimOf(t.reach, row), change})
}

// differences compares the stored columns of two rows, apart from core.Record's.
func (h *handle) differences[T any](before, after *T) (changed []difference, err error) {
	ctx := h.context()
	for _, column := range layoutFor[T]().data {
		was, is := column.ReflectValueOf(ctx, reflect.ValueOf(before)).Interface(), column.ReflectValueOf(ctx, reflect.ValueOf(after)).Interface()
		if reflect.DeepEqual(was, is) {
			continue
		}
		d := difference{column: column}
		if d.old, err = json.Marshal(was); err != nil {
			return nil, err
		}
		if d.new, err = json.Marshal(is); err != nil {
			return nil, err
		}
		// Equal times can differ inside, and a nil list is an empty one.
		if !bytes.Equal(d.old, d.new) && (!isEmptyList(d.old) || !isEmptyList(d.new)) {
			changed = append(changed, d)
		}
	}
	return changed, nil
}

func isEmptyList(value json.RawMessage) bool { return string(value) == "[]" || string(value) == "null" }
