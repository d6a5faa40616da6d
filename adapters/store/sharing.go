package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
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
	// A union keeps each key on its own index, which an OR does not on every planner.
	var parts []string
	var queries []any
	for _, k := range keys {
		if values := slices.DeleteFunc(slices.Clone(k.values), func(v string) bool { return v == "" }); len(values) > 0 {
			parts = append(parts, fmt.Sprintf("SELECT id FROM (SELECT id FROM (?) AS sifted ORDER BY id DESC LIMIT %d) AS %s", maxSharing, k.column))
			queries = append(queries, h.scoped(t.name, t.reach, where(k.column+" IN ? AND id <> ?", values, exceptID)).Select("id").Limit(maxSifted))
		}
	}
	var ids []string
	if len(parts) > 0 {
		err = h.orm.Raw(strings.Join(parts, " UNION "), queries...).Scan(&ids).Error
	}
	if err != nil || len(ids) == 0 {
		return nil, t.wrap(err)
	}
	return t.list(ctx, where("id IN ?", ids), orderBy("id DESC"))
}
