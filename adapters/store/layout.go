package store

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"gorm.io/gorm/schema"

	"github.com/claimdesk/claimdesk/core"
)

// layout is what GORM's schema says of a struct, sorted once for the reads and writes that every call makes.
type layout struct {
	*schema.Schema
	// stored fields have a column. Derived ones are only read, and data is what is stored beside core.Record.
	stored, derived, data []*schema.Field
	// audited is the data that the audit trail names, and secret the part of that whose values it leaves out.
	audited, secret []*schema.Field
	// names lists the stored columns.
	names      string
	selections sync.Map // selection to string
	places     sync.Map // a result's column to its columnPlace
	inserts    sync.Map // insertion to string
}

var layouts, schemas sync.Map // by type

var recordType = reflect.TypeFor[core.Record]()

// layoutOf panics for a struct that GORM cannot map, which the first test to touch it shows.
func layoutOf(t reflect.Type) *layout {
	if kept, ok := layouts.Load(t); ok {
		return kept.(*layout) //nolint:forcetypeassert // nothing else is stored
	}
	parsed, err := schema.Parse(reflect.New(t).Interface(), &schemas, schema.NamingStrategy{})
	if err != nil {
		panic(err)
	}
	l := &layout{Schema: parsed}
	var names []string
	for _, name := range parsed.DBNames {
		field := parsed.FieldsByDBName[name]
		if !field.Updatable {
			l.derived = append(l.derived, field)
			continue
		}
		l.stored, names = append(l.stored, field), append(names, name)
		if slices.Contains(field.BindNames, recordType.Name()) {
			continue
		}
		l.data = append(l.data, field)
		rule := field.Tag.Get("audit")
		if rule != "-" {
			l.audited = append(l.audited, field)
		}
		if rule == "secret" {
			l.secret = append(l.secret, field)
		}
	}
	l.names = quoted(names...)
	layouts.Store(t, l)
	return l
}

func layoutFor[T any]() *layout { return layoutOf(reflect.TypeFor[T]()) }

type selection struct {
	table    string
	embedded bool
}

// columns selects a struct's stored fields from a table.
func (l *layout) columns(h *handle, table string) string {
	key := selection{table, h.conn.pool.embedded}
	if kept, ok := l.selections.Load(key); ok {
		return kept.(string) //nolint:forcetypeassert // nothing else is stored
	}
	text := l.selecting(key)
	l.selections.Store(key, text)
	return text
}

// selecting writes what columns keeps, and can leave some fields out.
func (l *layout) selecting(from selection, without ...string) string {
	var list, names []string
	for _, field := range l.stored {
		if !slices.Contains(without, field.DBName) {
			list, names = append(list, from.table+"."+field.DBName), append(names, field.DBName)
		}
	}
	if from.embedded && !slices.ContainsFunc(l.stored, lostInText) {
		return pack(list, names)
	}
	return strings.Join(list, ", ")
}

// lostInText reports whether a field would not survive being packed.
func lostInText(field *schema.Field) bool {
	return field.Serializer == nil && (field.DataType == schema.Bytes || field.DataType == schema.Float)
}

// columnPlace is the field that a result's column goes in, or the fields of a packed one. Each is nil if the struct has no place for it.
type columnPlace struct {
	field  *schema.Field
	packed []packedField
}

// packedField repeats what is wanted of a field for every row, since fetching it from all over memory costs more than using it.
type packedField struct {
	field      *schema.Field
	path       []int
	serialized bool
}

func (l *layout) placeFor(column string) (place columnPlace) {
	if kept, ok := l.places.Load(column); ok {
		return kept.(columnPlace) //nolint:forcetypeassert // nothing else is stored
	}
	place.field = l.readable(column)
	for _, name := range packedNames(column) {
		var packed packedField
		if field := l.readable(name); field != nil {
			packed = packedField{field, slices.Clone(field.StructField.Index), field.Serializer != nil}
		}
		place.packed = append(place.packed, packed)
	}
	if place.field != nil || place.packed != nil { // others may be endlessly many
		l.places.Store(column, place)
	}
	return place
}

func (l *layout) readable(column string) *schema.Field {
	if field := l.FieldsByDBName[column]; field != nil && field.Readable {
		return field
	}
	return nil
}
