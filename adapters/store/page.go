package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/claimdesk/claimdesk/core"
)

// order is the column that a list is sorted by, newest first. The table needs
// an index that ends in that column and id.
type order string

const (
	newestFirst  order = "created_at"
	changedFirst order = "updated_at"
)

// listing is one page of a list to fetch.
type listing struct {
	page  core.PageQuery
	order order
	// search is matched against search_text; see core.SearchText.
	search string
	// columns, if set, is selected in place of the whole row. It must include id and the order's column.
	columns string
}

// page returns one page of the rows in reach that pass the filters, and those of the listing.
func (t table[T]) page(ctx context.Context, l listing, filters ...filter) (core.Page[T], error) {
	return t.pageBy(ctx, l, filters, func(row *T) (time.Time, string) {
		if l.order == newestFirst {
			return meta(row).CreatedAt, meta(row).ID
		}
		return meta(row).UpdatedAt, meta(row).ID
	})
}

// pageBy is page for rows that need not be whole records.
func (t table[T]) pageBy(ctx context.Context, l listing, filters []filter, place func(*T) (time.Time, string)) (core.Page[T], error) {
	h, err := readHandle(ctx)
	if err != nil {
		return core.Page[T]{}, err
	}
	q := t.rows(h, filters...)
	if l.columns != "" {
		q = q.Select(l.columns)
	}
	if terms := core.SearchTerms(l.search); len(terms) > 0 {
		if q, err = h.dialect.search(h, q, t.name, terms); err != nil {
			return core.Page[T]{}, t.wrap(err)
		}
	}
	return paginate(q, t.name, l, place)
}

// paginate fetches a page of a query. Place gives a row's time and id in the listing's own order.
func paginate[T any](q *gorm.DB, table string, l listing, place func(*T) (time.Time, string)) (core.Page[T], error) {
	w, err := l.page.Window(q.Statement.Context, table, core.Sort{core.TimeField(string(l.order)).Descending(), core.IDField("id").Descending()})
	if err != nil {
		return core.Page[T]{}, err
	}
	c := columnsIn(q, table)
	if len(w.Sort) > 0 {
		return sortedPage[T](c, q, w)
	}
	q = c.meeting(q, w.Filters)
	if w.PageNumber > 0 {
		q = q.Session(&gorm.Session{}) // it is counted too
	}
	rows := make([]T, 0, w.Limit+1)
	if err := c.within(q, w).Offset(w.Skip()).Limit(w.Limit + 1).Find(&rows).Error; err != nil {
		return core.Page[T]{}, fmt.Errorf("%s: %w", table, err)
	}
	return core.Cut(w, rows, func(i int) core.Place {
		at, id := place(&rows[i])
		return core.Place{core.TimeValue(at), core.TextValue(id)}
	}, counter(q))
}

// sortedPage fetches a page in any order.
func sortedPage[T any](c columns, q *gorm.DB, w core.Window) (core.Page[T], error) {
	q = c.meeting(q, w.Filters).Session(&gorm.Session{})
	rows, err := placed[T](c, c.within(q, w).Offset(w.Skip()).Limit(w.Limit+1), w.Order)
	if err != nil {
		return core.Page[T]{}, err
	}
	return core.Cut(w, core.Rows(rows), func(i int) core.Place { return rows[i].Place }, counter(q))
}

// counter counts the rows of some queries, when it is called.
func counter(queries ...*gorm.DB) func() (int, error) {
	return func() (total int, err error) {
		for _, q := range queries {
			var n int
			if err := q.Select("count(*)").Scan(&n).Error; err != nil {
				return 0, err
			}
			total += n
		}
		return total, nil
	}
}

// keyed is a row with room for core.MaxSortKeys and the key that breaks ties.
type keyed[T any] struct {
	Row                    T `gorm:"embedded"`
	Key0, Key1, Key2, Key3 *string
}

// placed reads each row with its place as the database figures it, so that a cursor cannot disagree with the order.
func placed[T any](c columns, q *gorm.DB, order core.Sort) ([]core.Placed[T], error) {
	selected := slices.Clone(q.Statement.Selects)
	if len(selected) == 0 {
		selected = []string{c.table + ".*"}
	}
	for i, key := range order {
		selected = append(selected, fmt.Sprintf("%s AS key%d", c.ordered(key.Field), i))
	}
	var found []keyed[T]
	if err := q.Select(selected).Find(&found).Error; err != nil {
		return nil, fmt.Errorf("%s: %w", c.table, err)
	}
	rows := make([]core.Placed[T], len(found))
	for i, row := range found {
		rows[i].Row = row.Row
		for j, text := range []*string{row.Key0, row.Key1, row.Key2, row.Key3}[:len(order)] {
			value, err := scanned(order[j].Field, text)
			if err != nil {
				return nil, fmt.Errorf("%s.%s: %w", c.table, order[j].Field.Name, err)
			}
			rows[i].Place = append(rows[i].Place, value)
		}
	}
	return rows, nil
}
