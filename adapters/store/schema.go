package store

import (
	"context"
	"database/sql"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pressly/goose/v3"
)

// portable is what a dialect does so that rows can move between databases.
type portable interface {
	// columnsQuery selects table, column, type and place in the primary key (or 0), for every stored column.
	columnsQuery() string
	// unchecked runs work in a transaction on a connection, and checks foreign keys only
	// at its end. Tables can thus be filled in any order, whatever refers to what.
	unchecked(ctx context.Context, c *sql.Conn, work func(*sql.Tx) error) error
	// restoreRows returns a statement for so many rows, and rowsPerRestore the most that is worth giving one.
	restoreRows(t schemaTable, rows int) string
	rowsPerRestore(t schemaTable) int
	// indexPage enters a page that is already stored in the index of words.
	indexPage(ctx context.Context, tx *sql.Tx, page storedPage, words string) error
}

func (db *DB) portable() portable {
	return db.dialect.(portable) //nolint:forcetypeassert // both dialects implement it
}

// schemaTable is a table as the database itself describes it.
type schemaTable struct {
	name    string
	columns []schemaColumn
	key     []string
	// indexes are PostgreSQL's columns of words, which are not copied but made again.
	indexes []string
}

type schemaColumn struct{ name, sqlType string }

func (t schemaTable) columnNames() (names []string) {
	for _, c := range t.columns {
		names = append(names, c.name)
	}
	return names
}

func quoted(names ...string) string { return `"` + strings.Join(names, `", "`) + `"` }

var namesTable = regexp.MustCompile(`(?i)(?:CREATE\s+(?:UNLOGGED\s+)?TABLE(?:\s+IF\s+NOT\s+EXISTS)?|RENAME\s+TO)\s+"?(\w+)`)

// tablesMade names the tables that a dialect's migrations make, up to a version.
func tablesMade(dialect string, upTo int64) (tables []string) {
	for _, name := range migrationNames() {
		if version, _ := goose.NumericComponent(name); version > upTo || !runsOn(dialect, name) { // goose refuses a name with no number
			continue
		}
		text, _ := migrations.ReadFile(name) // it is embedded
		for _, match := range namesTable.FindAllStringSubmatch(string(text), -1) {
			tables = append(tables, strings.ToLower(match[1]))
		}
	}
	return tables
}

// ownTables are those that the migrations make on both databases. That leaves out
// search indexes, which fill themselves, and whatever else shares the database.
var ownTables = sync.OnceValue(func() map[string]bool {
	own, onPostgres := map[string]bool{}, tablesMade("postgres", math.MaxInt64)
	for _, table := range tablesMade("sqlite", math.MaxInt64) {
		own[table] = slices.Contains(onPostgres, table)
	}
	return own
})

// schema describes our tables as they now are, with tables and columns in name order.
func (db *DB) schema(ctx context.Context, q querier) (tables []schemaTable, _ error) {
	type described struct {
		table string
		schemaColumn
		keyPlace int
	}
	all, err := collect(ctx, q, func(d *described) []any { return []any{&d.table, &d.name, &d.sqlType, &d.keyPlace} }, db.portable().columnsQuery())
	if err != nil {
		return nil, err
	}
	slices.SortFunc(all, func(a, b described) int { return slices.Compare([]string{a.table, a.name}, []string{b.table, b.name}) })
	for _, d := range all {
		if !ownTables()[d.table] {
			continue
		}
		if len(tables) == 0 || tables[len(tables)-1].name != d.table {
			tables = append(tables, schemaTable{name: d.table})
		}
		t := &tables[len(tables)-1]
		if d.sqlType = strings.ToLower(d.sqlType); d.sqlType == "tsvector" {
			t.indexes = append(t.indexes, d.name)
		} else {
			t.columns = append(t.columns, d.schemaColumn)
		}
		if d.keyPlace > 0 {
			t.key = append(t.key, make([]string, max(0, d.keyPlace-len(t.key)))...)
			t.key[d.keyPlace-1] = d.name
		}
	}
	return tables, nil
}

// collect reads all of a query's rows, each into the fields that into picks.
func collect[Row any](ctx context.Context, q querier, into func(*Row) []any, query string, args ...any) (all []Row, _ error) {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var row Row
		if err := rows.Scan(into(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

func texts(ctx context.Context, q querier, query string, args ...any) ([]string, error) {
	return collect(ctx, q, func(text *string) []any { return []any{text} }, query, args...)
}
