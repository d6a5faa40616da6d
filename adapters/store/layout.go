package store

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"gorm.io/gorm/schema"

	"github.com/claimdesk/claimdesk/core"
)

// layout is what GORM's schema says of a struct, sorted once for the reads and writes that every call makes.
type layout struct {
	*schema.Schema
	// stored fields have a column. Derived ones are only read, and data is what is stored beside core.Record.
	stored, derived, data []*schema.Field
	// names lists the stored columns.
	names      string
	selections sync.Map // selection to string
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
		if !slices.Contains(field.BindNames, recordType.Name()) {
			l.data = append(l.data, field)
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
	list := make([]string, len(l.stored))
	for i, field := range l.stored {
		list[i] = table + "." + field.DBName
		// The plus hides the column's type from SQLite's driver, which would find each value's format by trial and error.
		if t := field.IndirectFieldType; key.embedded && (t == reflect.TypeFor[time.Time]() || t == reflect.TypeFor[core.Date]()) {
			list[i] = "+" + list[i]
		}
	}
	text := strings.Join(list, ", ")
	l.selections.Store(key, text)
	return text
}

// field finds where a result's column goes, or nil. SQLite names one that has a plus by its whole text.
func (l *layout) field(column string) *schema.Field {
	return l.FieldsByDBName[column[strings.LastIndexByte(column, '.')+1:]]
}
