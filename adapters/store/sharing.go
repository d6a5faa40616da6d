package store

import (
	"context"
	"database/sql"
	"slices"
	"strconv"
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

// sharing returns rows in reach, other than the given one, that match any of the keys
// and meet a condition. It is how possible duplicates are found.
func (t table[T]) sharing(ctx context.Context, exceptID, condition string, keys ...key) ([]T, error) {
	h, err := readHandle(ctx)
	if err != nil {
		return nil, err
	}
	// A union keeps each key on its own index, which an OR does not on every planner.
	s := h.statement()
	for i, k := range keys {
		values := slices.DeleteFunc(slices.Clone(k.values), func(v string) bool { return v == "" })
		if len(values) == 0 {
			continue
		}
		if s.SQL.Len() > 0 {
			s.SQL.WriteString(" UNION ALL ")
		}
		s.SQL.WriteString("SELECT " + strconv.Itoa(i) + ", id FROM (")
		if err := s.selecting("id, "+condition+" AS kept", t.name, t.reach, []filter{where(k.column+" IN ? AND id <> ?", values, exceptID), limit(maxSifted)}); err != nil {
			return nil, err
		}
		s.SQL.WriteString(") AS sifted WHERE kept")
	}
	if s.SQL.Len() == 0 {
		return nil, nil
	}
	byKey := make([][]string, len(keys))
	err = s.query(func(rows *sql.Rows) (err error) {
		for err == nil && rows.Next() {
			var i int
			var id string
			err = rows.Scan(&i, &id)
			byKey[i] = append(byKey[i], id)
		}
		return err
	})
	var newest []string
	for _, ids := range byKey {
		slices.Sort(ids)
		newest = append(newest, ids[max(0, len(ids)-maxSharing):]...)
	}
	if err != nil || len(newest) == 0 {
		return nil, t.wrap(err)
	}
	return t.list(ctx, where("id IN ?", newest), orderBy("id DESC"))
}
