package store

import (
	"context"
	"database/sql"
	"errors"
	"reflect"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/callbacks"
	"gorm.io/gorm/logger"
	"gorm.io/gorm/schema"
)

// openORM keeps GORM quiet, since its log lines would hold clients' data.
func openORM(dialector gorm.Dialector) (*gorm.DB, error) {
	orm, err := gorm.Open(dialector, &gorm.Config{SkipDefaultTransaction: true, DisableAutomaticPing: true, TranslateError: true, Logger: logger.Discard})
	if err != nil {
		return nil, err
	}
	return orm, orm.Callback().Query().Replace("gorm:query", query)
}

// query is GORM's Find, but that it scans structs in place. GORM allocates and copies each value twice on the way.
func query(db *gorm.DB) {
	s := db.Statement
	if db.Error != nil || db.DryRun || !wantsStructs(s) {
		callbacks.Query(db)
		return
	}
	if callbacks.BuildQuerySQL(db); db.Error != nil {
		return
	}
	rows, err := s.ConnPool.QueryContext(s.Context, s.SQL.String(), s.Vars...)
	if err == nil {
		defer rows.Close()
		db.RowsAffected, err = scanInto(s.Context, rows, s.ReflectValue)
		err = errors.Join(err, rows.Err())
	}
	_ = db.AddError(err) // it returns what it keeps
}

func wantsStructs(s *gorm.Statement) bool {
	if s.Schema == nil || !s.ReflectValue.IsValid() {
		return false
	}
	t := s.ReflectValue.Type()
	if t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	// A time or a date is a struct too, but is one column's value.
	return t == s.Schema.ModelType && len(s.Schema.DBNames) > 0 && !reflect.PointerTo(t).Implements(reflect.TypeFor[sql.Scanner]())
}

// scanInto reads the first row into a struct, or all of them into a slice, which it never leaves nil.
func scanInto(ctx context.Context, rows *sql.Rows, into reflect.Value) (n int64, _ error) {
	columns, err := rows.Columns()
	if err != nil {
		return 0, err
	}
	if into.Kind() != reflect.Slice {
		if !rows.Next() {
			return 0, nil
		}
		return 1, rows.Scan((&target{ctx, into}).cells(into.Type(), columns)...)
	}
	if into.IsNil() {
		into.Set(reflect.MakeSlice(into.Type(), 0, 0))
	}
	into.SetLen(0)
	current := &target{ctx: ctx}
	for cells := current.cells(into.Type().Elem(), columns); rows.Next(); n++ {
		into.Grow(1)
		into.SetLen(int(n) + 1)
		current.record = into.Index(int(n))
		current.record.SetZero()
		if err := rows.Scan(cells...); err != nil {
			return n, err
		}
	}
	return n, nil
}

// scanPair reads a row, if there is one, that has the stored columns of one struct and then all of another's.
func scanPair[A, B any](ctx context.Context, rows *sql.Rows, a *A, b *B) error {
	columns, err := rows.Columns()
	if err != nil || !rows.Next() {
		return err
	}
	first, second, split := &target{ctx, reflect.ValueOf(a)}, &target{ctx, reflect.ValueOf(b)}, len(layoutFor[A]().stored)
	return rows.Scan(slices.Concat(first.cells(reflect.TypeFor[A](), columns[:split]), second.cells(reflect.TypeFor[B](), columns[split:]))...)
}

// target is the struct that a row is being read into.
type target struct {
	ctx    context.Context //nolint:containedctx // sql.Scanner takes none
	record reflect.Value
}

// cells returns what to scan each column into.
func (t *target) cells(of reflect.Type, columns []string) []any {
	l, cells, scanners := layoutOf(of), make([]cell, len(columns)), make([]any, len(columns))
	for i, column := range columns {
		cells[i], scanners[i] = cell{t, l.field(column)}, &cells[i]
	}
	return scanners
}

// cell is one column of a target. The field is nil if the struct has no place for it.
type cell struct {
	*target
	field *schema.Field
}

// Scan leaves the field as it is for a NULL.
func (c *cell) Scan(value any) error {
	switch {
	case value == nil || c.field == nil || !c.field.Readable:
		return nil
	case c.field.Serializer != nil:
		return c.field.Serializer.Scan(c.ctx, c.field, c.record, value)
	}
	place := c.field.ReflectValueOf(c.ctx, c.record)
	if place.Kind() == reflect.Pointer {
		place.Set(reflect.New(place.Type().Elem()))
		place = place.Elem()
	}
	switch {
	case place.Kind() == reflect.String:
		return convert(value, place.SetString)
	case place.Kind() == reflect.Bool:
		return convert(value, place.SetBool)
	case place.CanInt():
		return convert(value, place.SetInt)
	case place.CanFloat():
		return convert(value, place.SetFloat)
	}
	switch to := place.Addr().Interface().(type) {
	case sql.Scanner:
		return to.Scan(value)
	case *time.Time:
		if text, ok := value.(string); ok {
			instant, err := parseTime(text)
			*to = instant.UTC()
			return err
		}
		return convert(value, func(t time.Time) { *to = t })
	}
	var data sql.Null[[]byte] // which copies, since a driver may reuse its bytes
	err := data.Scan(value)
	place.SetBytes(data.V)
	return err
}

// convert follows database/sql's rules, unless the value needs none.
func convert[T any](value any, set func(T)) error {
	if ready, ok := value.(T); ok {
		set(ready)
		return nil
	}
	var converted sql.Null[T]
	err := converted.Scan(value)
	set(converted.V)
	return err
}
