package core

import (
	"cmp"
	"context"
	"slices"
)

// PageQuery is embedded in the input of every paged list.
type PageQuery struct {
	Selection
	Limit      int    `json:"limit,omitempty" is:"min=1,max=100,default=25"`
	PageNumber int    `json:"page,omitempty" is:"min=1,max=9999" doc:"From 1; adds total."`
	Cursor     string `json:"cursor,omitempty" is:"max=4000" doc:"A next_ or prev_cursor."`
}

// ShortQuery is PageQuery for a list that is short enough to come whole unless a limit is given.
type ShortQuery struct {
	Selection
	Limit      int    `json:"limit,omitempty" is:"min=1,max=100" doc:"All rows if not given."`
	PageNumber int    `json:"page,omitempty" is:"min=1,max=9999" doc:"From 1; adds total."`
	Cursor     string `json:"cursor,omitempty" is:"max=4000" doc:"A next_ or prev_cursor."`
}

// Page is one page of a list. NextCursor is nil on the last, and PrevCursor on the first.
type Page[T any] struct {
	Data       []T     `json:"data"`
	NextCursor *string `json:"next_cursor"`
	PrevCursor *string `json:"prev_cursor,omitempty"`
	// PageNumber and Total are set when a page was asked for by number, since counting costs by the size of the list.
	PageNumber int  `json:"page,omitempty"`
	Total      *int `json:"total,omitempty"`
}

// Paging is all of a Page but its rows, for a reply that has those under other names.
type Paging struct {
	NextCursor *string `json:"next_cursor"`
	PrevCursor *string `json:"prev_cursor,omitempty"`
	PageNumber int     `json:"page,omitempty"`
	Total      *int    `json:"total,omitempty"`
}

// Paging returns where the page stands in its list.
func (p Page[T]) Paging() Paging { return Paging{p.NextCursor, p.PrevCursor, p.PageNumber, p.Total} }

// Repage returns the same page with its rows in another form.
func Repage[From, To any](page Page[From], rows []To) Page[To] {
	return Page[To]{Data: NonNil(rows), NextCursor: page.NextCursor, PrevCursor: page.PrevCursor, PageNumber: page.PageNumber, Total: page.Total}
}

// Whole returns a list that needs no paging, in the same shape as one that does.
func Whole[T any](rows []T) Page[T] { return Page[T]{Data: NonNil(rows)} }

// NonNil makes an empty slice encode as [] rather than null.
func NonNil[T any](rows []T) []T {
	if rows == nil {
		return []T{}
	}
	return rows
}

// Window says which rows to fetch for a page: up to Limit+1 that pass the
// filters, in the order or against it, beyond From or after skipping some.
type Window struct {
	PageQuery
	// Order ends in a key that no two rows share.
	Order Sort
	// From is a place and not a row, so rows that change or go meanwhile do not move it.
	From      Place
	Backwards bool

	list string
}

// allRows is the limit of a ShortQuery that gives none.
const allRows = 1 << 30

// Window reads the query for a named list, whose own order must end in a unique key.
func (q PageQuery) Window(ctx context.Context, list string, natural Sort) (Window, error) {
	q.Limit = cmp.Or(q.Limit, allRows)
	w := Window{PageQuery: q, Order: natural, list: list}
	if err := q.Allowed(ctx); err != nil {
		return w, err
	}
	if len(q.Sort) > 0 {
		tie := SortKey{Field: natural[len(natural)-1].Field, Descending: q.Sort[len(q.Sort)-1].Descending}
		w.Order = append(slices.Clip(q.Sort), tie)
	}
	if q.Cursor == "" || q.Cursor == FirstCursor {
		return w, nil
	}
	if q.PageNumber > 0 {
		return w, Invalidf("page", "cannot be sent with a cursor: use one or the other")
	}
	return w, w.readCursor()
}

// Skip is the number of rows on earlier pages, when the page was asked for by number.
func (w Window) Skip() int { return max(0, w.PageNumber-1) * w.Limit }

// Compare orders two places as their rows are fetched.
func (w Window) Compare(a, b Place) int {
	if w.Backwards {
		return w.Order.Compare(b, a)
	}
	return w.Order.Compare(a, b)
}

// Cut makes a page of the rows fetched for a window. Count is called only if the total is wanted and the rows do not tell it.
func Cut[T any](w Window, rows []T, place func(row int) Place, count func() (int, error)) (page Page[T], err error) {
	more := len(rows) > w.Limit
	page.Data, page.PageNumber = NonNil(rows[:min(len(rows), w.Limit)]), w.PageNumber
	if w.PageNumber > 0 {
		page.Total = new(w.Skip() + len(rows))
		if more || (len(rows) == 0 && w.PageNumber > 1) {
			*page.Total, err = count()
		}
	}
	if len(rows) == 0 {
		if w.Backwards { // all that came before has gone, so the list now starts here
			page.NextCursor = new(FirstCursor)
		}
		return page, err
	}
	var onward, back *string
	if more {
		onward = w.cursor(place(w.Limit-1), w.Backwards)
	}
	if w.From != nil || w.PageNumber > 1 {
		back = w.cursor(place(0), !w.Backwards)
	}
	if page.NextCursor, page.PrevCursor = onward, back; w.Backwards {
		page.NextCursor, page.PrevCursor = back, onward
		slices.Reverse(page.Data)
	}
	return page, err
}
