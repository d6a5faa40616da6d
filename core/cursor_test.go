package core_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/claimdesk/claimdesk/core"
)

var fuzzedSort = core.Sort{core.TextField("name").Ascending(), core.TimeField("due_at").OrNone().Descending(), core.BooleanField("done").Ascending()}

func readCursor(t testing.TB, cursor string) (core.Window, error) {
	query := core.PageQuery{Sort: fuzzedSort, Limit: 1, Cursor: cursor}
	return query.Window(t.Context(), "things", core.Sort{core.IDField("id").Ascending()})
}

// cursorAt returns the cursor that goes on from a place, the way that the window runs.
func cursorAt(t testing.TB, w core.Window, place core.Place) string {
	page, err := core.Cut(w, []int{1, 2}, func(int) core.Place { return place }, nil)
	if err != nil {
		t.Fatal(err)
	}
	if w.Backwards {
		return *page.PrevCursor
	}
	return *page.NextCursor
}

// Any text is refused by name, or is a place that a database can hold and that gives the same text again.
func FuzzCursor(f *testing.F) {
	start, _ := readCursor(f, "")
	id := core.TextValue(core.NewID())
	for _, place := range []core.Place{
		{core.TextValue("muñoz"), core.NumberValue(1800000000000000), core.BooleanValue(true), id},
		{{}, {}, core.BooleanValue(false), id},
		{core.TextValue("="), core.NumberValue(-1), core.BooleanValue(false), id},
	} {
		cursor := cursorAt(f, start, place)
		if w, err := readCursor(f, cursor); err != nil || !slices.Equal(w.From, place) {
			f.Errorf("%v came back as %v, %v", place, w.From, err)
		}
		f.Add(cursor)
		f.Add(cursor[:len(cursor)/2])
	}
	f.Add(cursorAt(f, start, core.Place{core.TextValue("a\xff"), core.NumberValue(1 << 62), core.NumberValue(2), {}}))
	f.Add(cursorAt(f, start, core.Place{{}, core.NumberValue(1 << 62), core.BooleanValue(true), id}))
	f.Add("page2")
	f.Fuzz(func(t *testing.T, cursor string) {
		w, err := readCursor(t, cursor)
		switch {
		case cursor == "" || cursor == core.FirstCursor:
		case err != nil:
			if !strings.HasPrefix(core.AsError(err).Message, "cursor ") {
				t.Errorf("the refusal is %v", err)
			}
		case cursorAt(t, w, w.From) != cursor, w.From[1].Time().Year() > 9999, !utf8.ValidString(w.From[0].Text), !w.From[3].Set:
			t.Errorf("%q was taken as %v", cursor, w.From)
		}
	})
}
