package store

import (
	"fmt"

	"gorm.io/gorm"
)

// filter is one part of a query. Name columns with their table where another may be joined.
type filter struct {
	join, where string
	args        []any // of where
	order       string
	limit       *int
	// index is the one that SQLite must use.
	index string
}

func where(condition string, args ...any) filter { return filter{where: condition, args: args} }

func join(clause string) filter { return filter{join: clause} }

func orderBy(columns string) filter { return filter{order: columns} }

func limit(rows int) filter { return filter{limit: &rows} }

// anyOf keeps rows whose column has one of the values, or all rows when there are none.
func anyOf[V ~string](column string, values []V) filter {
	if len(values) == 0 {
		return filter{}
	}
	return where(column+" IN ?", values)
}

// inStatus is anyOf for a paged list whose table has an index named <table>_status.
// Given several statuses SQLite would rather walk the whole newest-first index
// than sort, though by status it reads only a page's worth of each.
func inStatus[V ~string](table string, statuses []V) filter {
	f := anyOf(table+".status", statuses)
	if len(statuses) > 1 {
		f.index = table + "_status"
	}
	return f
}

// nameOf selects, as alias, the name of the member or team that a column points to.
func nameOf(other, table, column, alias string) string {
	return fmt.Sprintf("(SELECT x.name FROM %s x WHERE x.firm_id = %s.firm_id AND x.id = %[2]s.%s) AS %s", other, table, column, alias)
}

// narrow adds the filter to a query on a table.
func (f filter) narrow(q *gorm.DB, table string) *gorm.DB {
	if f.index != "" && q.Name() == "sqlite" {
		q = q.Table(table + " INDEXED BY " + f.index)
		q.Statement.Table = table
	}
	switch {
	case f.join != "":
		return q.Joins(f.join)
	case f.where != "":
		return q.Where(f.where, f.args...)
	case f.order != "":
		return q.Order(f.order)
	case f.limit != nil:
		return q.Limit(*f.limit)
	}
	return q
}
