package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"reflect"
	"strconv"
	"time"

	"gorm.io/gorm/schema"
)

// target is the struct that a row is being read into.
type target struct {
	ctx    context.Context //nolint:containedctx // sql.Scanner takes none
	record reflect.Value
}

// cells returns what to scan each column into.
func (t *target) cells(of reflect.Type, columns []string) []any {
	l, cells, scanners := layoutOf(of), make([]cell, len(columns)), make([]any, len(columns))
	for i, column := range columns {
		cells[i], scanners[i] = cell{t, l.placeFor(column)}, &cells[i]
	}
	return scanners
}

// cell is one column of a target.
type cell struct {
	*target
	columnPlace
}

// Scan leaves a field as it is for a NULL.
func (c *cell) Scan(value any) error {
	switch {
	case c.packed != nil:
		return unpack(value, len(c.packed), func(i int, text string) error {
			switch p := &c.packed[i]; {
			case p.field == nil:
				return nil
			case p.serialized:
				return p.field.Serializer.Scan(c.ctx, p.field, c.record, text)
			default:
				return setText(c.record.FieldByIndex(p.path), text)
			}
		})
	case value == nil || c.field == nil:
		return nil
	case c.field.Serializer != nil:
		return c.field.Serializer.Scan(c.ctx, c.field, c.record, value)
	}
	return set(c.field.ReflectValueOf(c.ctx, c.record), value)
}

// allocated follows a pointer to a new value.
func allocated(place reflect.Value) reflect.Value {
	if place.Kind() != reflect.Pointer {
		return place
	}
	place.Set(reflect.New(place.Type().Elem()))
	return place.Elem()
}

// setText is set without the cost of boxing the text.
func setText(place reflect.Value, text string) error {
	switch place = allocated(place); {
	case place.Kind() == reflect.String:
		place.SetString(text)
		return nil
	case place.Kind() == reflect.Bool:
		yes, err := strconv.ParseBool(text)
		place.SetBool(yes)
		return err
	case place.CanInt():
		n, err := strconv.ParseInt(text, 10, 64)
		place.SetInt(n)
		return err
	}
	return set(place, text)
}

// set puts a driver's value, which is not NULL, in a field.
func set(place reflect.Value, value any) error {
	switch place = allocated(place); {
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

// parameter is a record's field as a statement takes it. database/sql would find the plain kinds more slowly.
func parameter(ctx context.Context, field *schema.Field, record reflect.Value) (driver.Value, error) {
	place := field.ReflectValueOf(ctx, record)
	switch {
	case place.Kind() == reflect.Pointer && place.IsNil():
		return nil, nil //nolint:nilnil // NULL
	case field.Serializer != nil:
		return field.Serializer.Value(ctx, field, record, place.Interface())
	}
	switch place = reflect.Indirect(place); {
	case place.Kind() == reflect.String:
		return place.String(), nil
	case place.Kind() == reflect.Bool:
		return place.Bool(), nil
	case place.CanInt():
		return place.Int(), nil
	}
	return place.Interface(), nil
}
