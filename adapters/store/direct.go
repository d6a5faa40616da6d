package store

import (
	"database/sql"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// Plain reads and inserts are most of what every call does, and building one through
// GORM's chain and callbacks costs more than running it. These write the statement in one go.

// selectRows reads some columns of a table's rows in reach. Ending is added as it is.
func (h *handle) selectRows(columns, name string, r reach, filters []filter, ending string, scan func(*sql.Rows) error) error {
	filters, err := h.confine(name, r, filters)
	if err != nil {
		return err
	}
	s := &gorm.Statement{DB: h.orm, Context: h.context()}
	s.SQL.Grow(len(columns) + 200)
	s.SQL.WriteString("SELECT ")
	s.SQL.WriteString(columns)
	s.SQL.WriteString(" FROM " + name)
	var order, most string
	for _, f := range filters {
		switch {
		case f.join != "":
			s.SQL.WriteString(" " + f.join)
		case f.order != "":
			order += ", " + f.order
		case f.limit != nil:
			most = " LIMIT " + strconv.Itoa(*f.limit)
		}
	}
	before := " WHERE ("
	for _, f := range filters {
		if f.where != "" {
			s.SQL.WriteString(before)
			clause.Expr{SQL: f.where, Vars: f.args}.Build(s)
			before = ") AND ("
		}
	}
	s.SQL.WriteString(")" + strings.Replace(order, ",", " ORDER BY", 1) + most + ending)
	rows, err := h.conn.QueryContext(s.Context, s.SQL.String(), s.Vars...)
	if err != nil {
		return err
	}
	defer rows.Close()
	return errors.Join(scan(rows), rows.Err())
}

// selectInto is selectRows for a pointer to one struct or to a slice of them. It returns how many rows it read.
func (h *handle) selectInto(into any, columns, name string, r reach, filters []filter, ending string) (n int64, err error) {
	err = h.selectRows(columns, name, r, filters, ending, func(rows *sql.Rows) (err error) {
		n, err = scanInto(h.context(), rows, reflect.ValueOf(into).Elem())
		return err
	})
	return n, err
}

// rowsPerInsert keeps the statements of a long write to a few shapes, which stay compiled.
const rowsPerInsert = 16

// insertRows stores structs as they are. Ending is added to each statement.
func insertRows[T any](h *handle, table string, rows []*T, ending string) error {
	l, ctx := layoutFor[T](), h.context()
	values := make([]any, 0, len(l.stored)*min(len(rows), rowsPerInsert))
	for chunk := range slices.Chunk(rows, rowsPerInsert) {
		values = values[:0]
		for _, row := range chunk {
			for _, field := range l.stored {
				value, _ := field.ValueOf(ctx, reflect.ValueOf(row))
				values = append(values, value)
			}
		}
		statement := "INSERT INTO " + table + " (" + l.names + ") VALUES " + h.dialect.placeholders(len(chunk), len(l.stored)) + ending
		if _, err := h.conn.ExecContext(ctx, statement, values...); err != nil {
			return h.orm.Dialector.(gorm.ErrorTranslator).Translate(err) //nolint:forcetypeassert // both dialectors are
		}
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
