package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// However common a key's value, it brings only the newest maxSharing of at most maxSifted rows.
const (
	maxSharing = 10
	maxSifted  = 100
)

// key is an indexed column and the values to look for in it. Empty values match nothing.
type key struct {
	column string
	values []string
}

// sharing returns rows in reach, other than the given one, that match any of
// the keys. It is how possible duplicates are found.
func (t table[T]) sharing(ctx context.Context, exceptID string, keys ...key) ([]T, error) {
	h, err := readHandle(ctx)
	if err != nil {
		return nil, err
	}
	var matches []filter
	for _, k := range keys {
		if values := slices.DeleteFunc(slices.Clone(k.values), func(v string) bool { return v == "" }); len(values) > 0 {
			matches = append(matches, where(k.column+" IN ? AND id <> ?", values, exceptID))
		}
	}
	// Most records are like no other, which is far cheaper to find out.
	if some, err := h.anyRow(t.name, matches...); !some {
		return nil, t.wrap(err)
	}
	// A union keeps each key on its own index, which an OR does not on every planner.
	var parts []string
	var queries []any
	for i, match := range matches {
		parts = append(parts, fmt.Sprintf("SELECT id FROM (SELECT id FROM (?) AS sifted ORDER BY id DESC LIMIT %d) AS key%d", maxSharing, i))
		queries = append(queries, h.scoped(t.name, t.reach, match).Select("id").Limit(maxSifted))
	}
	var ids []string
	err = h.orm.Raw(strings.Join(parts, " UNION "), queries...).Scan(&ids).Error
	if err != nil || len(ids) == 0 {
		return nil, t.wrap(err)
	}
	return t.list(ctx, where("id IN ?", ids), orderBy("id DESC"))
}

// anyRow reports whether a row of the firm's, in reach or not, meets one of the conditions.
func (h *handle) anyRow(table string, conditions ...filter) (found bool, err error) {
	s := &gorm.Statement{DB: h.orm, Context: h.context()}
	s.SQL.WriteString("SELECT FALSE")
	for _, c := range conditions {
		clause.Expr{SQL: " OR EXISTS (SELECT 1 FROM " + table + " WHERE firm_id = ? AND " + c.where + ")", Vars: append([]any{h.firmID()}, c.args...)}.Build(s)
	}
	err = h.conn.QueryRowContext(s.Context, s.SQL.String(), s.Vars...).Scan(&found)
	return found, err
}
