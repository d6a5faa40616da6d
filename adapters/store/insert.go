package store

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"
)

// rowsPerInsert keeps the statements of a long write to a few shapes, which stay compiled.
const rowsPerInsert = 16

// insertRows stores structs as they are. Ending is added to each statement.
func (h *handle) insertRows[T any](table string, rows []*T, ending string) error {
	l, ctx := layoutFor[T](), h.context()
	values := make([]any, 0, len(l.stored)*min(len(rows), rowsPerInsert))
	for chunk := range slices.Chunk(rows, rowsPerInsert) {
		values = values[:0]
		for _, row := range chunk {
			record := reflect.ValueOf(row).Elem()
			for _, field := range l.stored {
				value, err := parameter(ctx, field, record)
				if err != nil {
					return err
				}
				values = append(values, value)
			}
		}
		if _, err := h.conn.ExecContext(ctx, l.insert(h.dialect, insertion{h.dialect.name(), table, ending, len(chunk)}), values...); err != nil {
			return h.orm.Dialector.(gorm.ErrorTranslator).Translate(err) //nolint:forcetypeassert // both dialectors are
		}
	}
	return nil
}

type insertion struct {
	dialect, table, ending string
	rows                   int
}

func (l *layout) insert(d dialect, key insertion) string {
	kept, ok := l.inserts.Load(key)
	if !ok {
		kept = "INSERT INTO " + key.table + " (" + l.names + ") VALUES " + d.placeholders(key.rows, len(l.stored)) + key.ending
		l.inserts.Store(key, kept)
	}
	return kept.(string) //nolint:forcetypeassert // nothing else is stored
}

type owned[T any] struct {
	FirmID string
	Row    T `gorm:"embedded"`
}

// insertOwned stores, for the call's firm, rows that are not records.
func insertOwned[T any](ctx context.Context, table string, rows []T, ending string) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	all := make([]*owned[T], len(rows))
	for i, row := range rows {
		all[i] = &owned[T]{h.firmID(), row}
	}
	if err := h.insertRows(table, all, ending); err != nil {
		return fmt.Errorf("%s: %w", table, err)
	}
	return nil
}

// Numbered parameters would be looked up by name, each among all the others.
func (*sqlite) placeholders(rows, columns int) string {
	row := ", (?" + strings.Repeat(",?", columns-1) + ")"
	return strings.Repeat(row, rows)[len(", "):]
}

func (*postgres) placeholders(rows, columns int) string {
	var text []byte
	for i := range rows * columns {
		switch {
		case i == 0:
			text = append(text, "($"...)
		case i%columns == 0:
			text = append(text, "), ($"...)
		default:
			text = append(text, ",$"...)
		}
		text = strconv.AppendInt(text, int64(i+1), 10)
	}
	return string(text) + ")"
}
