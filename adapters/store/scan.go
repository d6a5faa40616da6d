package store

import (
	"database/sql"
	"errors"
	"reflect"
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

// query is GORM's Find, but that it scans records in place. GORM allocates and copies each value twice on the way.
func query(db *gorm.DB) {
	s := db.Statement
	if db.Error != nil || db.DryRun || !wantsRecords(s) {
		callbacks.Query(db)
		return
	}
	if callbacks.BuildQuerySQL(db); db.Error != nil {
		return
	}
	rows, err := s.ConnPool.QueryContext(s.Context, s.SQL.String(), s.Vars...)
	if err == nil {
		defer rows.Close()
		err = errors.Join(scanRecords(db, rows), rows.Err())
	}
	_ = db.AddError(err) // it returns what it keeps
}

func wantsRecords(s *gorm.Statement) bool {
	if s.Schema == nil || !s.ReflectValue.IsValid() {
		return false
	}
	t := s.ReflectValue.Type()
	if t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	return t == s.Schema.ModelType && s.Schema.FieldsByDBName["firm_id"] != nil
}

func scanRecords(db *gorm.DB, rows *sql.Rows) error {
	s := db.Statement
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	into := &target{Statement: s, record: s.ReflectValue}
	cells, scanners := make([]cell, len(columns)), make([]any, len(columns))
	for i, column := range columns {
		cells[i], scanners[i] = cell{into, s.Schema.FieldsByDBName[column]}, &cells[i]
	}
	many := s.ReflectValue.Kind() == reflect.Slice
	if many {
		s.ReflectValue.SetLen(0)
	}
	for db.RowsAffected = 0; (many || db.RowsAffected == 0) && rows.Next(); db.RowsAffected++ {
		if n := int(db.RowsAffected); many {
			s.ReflectValue.Grow(1)
			s.ReflectValue.SetLen(n + 1)
			into.record = s.ReflectValue.Index(n)
			into.record.SetZero()
		}
		if err := rows.Scan(scanners...); err != nil {
			return err
		}
	}
	if many && s.ReflectValue.IsNil() { // so that no rows encode as []
		s.ReflectValue.Set(reflect.MakeSlice(s.ReflectValue.Type(), 0, 0))
	}
	return nil
}

// target is the record that a row is being read into.
type target struct {
	*gorm.Statement
	record reflect.Value
}

// cell is one column of it. The field is nil if the record has no place for it.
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
		return c.field.Serializer.Scan(c.Context, c.field, c.record, value)
	}
	place := c.field.ReflectValueOf(c.Context, c.record)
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
