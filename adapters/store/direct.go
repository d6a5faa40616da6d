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

// Plain reads are most of what every call does, and building one through
// GORM's chain and callbacks costs more than running it. These write the statement in one go.

// statement is SQL being written, with its parameters.
type statement struct {
	gorm.Statement
	h *handle
}

func (h *handle) statement() *statement {
	return &statement{gorm.Statement{DB: h.orm, Context: h.context()}, h}
}

// selecting writes a SELECT of some columns of a table's rows in reach.
func (s *statement) selecting(columns, name string, r reach, filters []filter) error {
	filters, err := s.h.confine(name, r, filters)
	if err != nil {
		return err
	}
	s.SQL.Grow(len(columns) + 300)
	s.SQL.WriteString("SELECT ")
	s.SQL.WriteString(columns)
	s.SQL.WriteString(" FROM " + name)
	if at := slices.IndexFunc(filters, func(f filter) bool { return f.index != "" }); at >= 0 && s.h.conn.pool.embedded {
		s.SQL.WriteString(" INDEXED BY " + filters[at].index)
	}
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
			clause.Expr{SQL: f.where, Vars: f.args}.Build(&s.Statement)
			before = ") AND ("
		}
	}
	s.SQL.WriteString(")" + strings.Replace(order, ",", " ORDER BY", 1) + most)
	return nil
}

func (s *statement) query(scan func(*sql.Rows) error) error {
	rows, err := s.h.conn.QueryContext(s.Context, s.SQL.String(), s.Vars...)
	if err != nil {
		return err
	}
	defer rows.Close()
	return errors.Join(scan(rows), rows.Err())
}

// selectRows reads some columns of a table's rows in reach. Ending is added as it is.
func (h *handle) selectRows(columns, name string, r reach, filters []filter, ending string, scan func(*sql.Rows) error) error {
	s := h.statement()
	if err := s.selecting(columns, name, r, filters); err != nil {
		return err
	}
	s.SQL.WriteString(ending)
	return s.query(scan)
}

// selectInto is selectRows for a pointer to one struct or to a slice of them. It returns how many rows it read.
func (h *handle) selectInto(into any, columns, name string, r reach, filters []filter, ending string) (n int64, err error) {
	err = h.selectRows(columns, name, r, filters, ending, func(rows *sql.Rows) (err error) {
		n, err = scanInto(h.context(), rows, reflect.ValueOf(into).Elem())
		return err
	})
	return n, err
}
