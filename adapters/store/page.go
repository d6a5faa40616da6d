package store

import (
	"context"
	"encoding/base64"
	"regexp"
	"strconv"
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

// page returns one page of the rows in reach that pass the filters. The cursor
// is the last row's place in the order, so rows that change or arrive meanwhile
// do not make a sweep skip or repeat the others.
func (t table[T]) page(ctx context.Context, l listing, filters ...filter) (core.Page[T], error) {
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
	return paginate(q, t.name, l, func(row *T) (time.Time, string) {
		if l.order == newestFirst {
			return meta(row).CreatedAt, meta(row).ID
		}
		return meta(row).UpdatedAt, meta(row).ID
	})
}

var cursorPattern = regexp.MustCompile(`^(\d{1,17}) ([0-9a-f-]{36})$`)

func paginate[T any](q *gorm.DB, table string, l listing, place func(*T) (time.Time, string)) (core.Page[T], error) {
	column, id := table+"."+string(l.order), table+".id"
	if l.page.Cursor != "" {
		text, _ := base64.RawURLEncoding.DecodeString(l.page.Cursor)
		parts := cursorPattern.FindStringSubmatch(string(text))
		if parts == nil {
			return core.Page[T]{}, core.Invalidf("cursor", "must be a next_cursor from this list, unchanged; leave it out for the first page")
		}
		micros, _ := strconv.ParseInt(parts[1], 10, 64) // 17 digits fit
		q = q.Where("("+column+", "+id+") < (?, ?)", time.UnixMicro(micros).UTC(), parts[2])
	}
	page := core.Page[T]{Data: make([]T, 0, l.page.Limit+1)}
	if err := q.Order(column + " DESC, " + id + " DESC").Limit(l.page.Limit + 1).Find(&page.Data).Error; err != nil {
		return page, err
	}
	if len(page.Data) > l.page.Limit {
		page.Data = page.Data[:l.page.Limit]
		at, lastID := place(&page.Data[l.page.Limit-1])
		page.NextCursor = new(base64.RawURLEncoding.EncodeToString([]byte(strconv.FormatInt(at.UnixMicro(), 10) + " " + lastID)))
	}
	return page, nil
}
