package core

import (
	"context"
	"slices"
)

// Readers get each field of a model from a row, for a list that is put together in memory.
type Readers[T any] map[string]func(T) Value

func (r Readers[T]) read(field ModelField, row T) Value {
	value := r[field.Name](row)
	if field.Folds() {
		value.Text = Fold(value.Text)
	}
	if field.Optional && !field.numeric() && value.Text == "" {
		return Value{}
	}
	return value
}

// Placed is a row and where it stands.
type Placed[T any] struct {
	Row   T
	Place Place
}

func (r Readers[T]) place(filters Filters, order Sort, rows []T) []Placed[T] {
	var kept []Placed[T]
	for _, row := range rows {
		if slices.ContainsFunc(filters, func(c Condition) bool { return !c.holds(r.read(c.Field, row)) }) {
			continue
		}
		place := make(Place, len(order))
		for i, key := range order {
			place[i] = r.read(key.Field, row)
			place[i].Text = SortedPart(place[i].Text)
		}
		kept = append(kept, Placed[T]{row, place})
	}
	return kept
}

// Page returns one page of a named list, which is all of it when the query has no limit.
func (r Readers[T]) Page(ctx context.Context, q PageQuery, list string, natural Sort, rows []T) (Page[T], error) {
	w, err := q.Window(ctx, list, natural)
	if err != nil {
		return Page[T]{}, err
	}
	kept := r.place(q.Filters, w.Order, rows)
	total := len(kept)
	if w.From != nil {
		kept = slices.DeleteFunc(kept, func(p Placed[T]) bool { return w.Compare(p.Place, w.From) <= 0 })
	}
	return Merge(w, kept, func() (int, error) { return total, nil })
}

// Merge is Cut for rows that are in no order and have not had earlier pages skipped.
func Merge[T any](w Window, rows []Placed[T], count func() (int, error)) (Page[T], error) {
	slices.SortFunc(rows, func(a, b Placed[T]) int { return w.Compare(a.Place, b.Place) })
	rows = rows[min(len(rows), w.Skip()):]
	return Cut(w, Rows(rows[:min(len(rows), w.Limit+1)]), func(i int) Place { return rows[i].Place }, count)
}

// Rows drops the places.
func Rows[T any](placed []Placed[T]) []T {
	rows := make([]T, len(placed))
	for i := range placed {
		rows[i] = placed[i].Row
	}
	return rows
}

// SortedPart is as much of a folded text as decides its place.
func SortedPart(text string) string {
	if len(text) <= SortedLetters {
		return text
	}
	letters := []rune(text)
	return string(letters[:min(len(letters), SortedLetters)])
}
