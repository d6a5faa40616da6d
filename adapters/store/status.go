package store

import "gorm.io/gorm"

// inStatus is anyOf for a paged list whose table has an index named <table>_status.
// Given several statuses SQLite would rather walk the whole newest-first index
// than sort, though by status it reads only a page's worth of each.
func inStatus[V ~string](table string, statuses []V) filter {
	return func(q *gorm.DB) *gorm.DB {
		if len(statuses) > 1 && q.Name() == "sqlite" {
			q = q.Table(table + " INDEXED BY " + table + "_status")
			q.Statement.Table = table
		}
		return anyOf(table+".status", statuses)(q)
	}
}
