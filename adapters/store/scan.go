package store

import (
	"context"
	"database/sql"
	"errors"
	"reflect"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/callbacks"
	"gorm.io/gorm/logger"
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

// nextStruct names an empty column between those of two structs.
const nextStruct = "next_struct"

// scanPair reads a row, if there is one, into two structs.
func scanPair[A, B any](ctx context.Context, rows *sql.Rows, a *A, b *B) error {
	columns, err := rows.Columns()
	if err != nil || !rows.Next() {
		return err
	}
	first, second, split := &target{ctx, reflect.ValueOf(a).Elem()}, &target{ctx, reflect.ValueOf(b).Elem()}, slices.Index(columns, nextStruct)
	return rows.Scan(slices.Concat(first.cells(reflect.TypeFor[A](), columns[:split]), second.cells(reflect.TypeFor[B](), columns[split:]))...)
}
