package documents

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSnippet(t *testing.T) {
	filler := strings.Repeat("a ", 60)
	for _, c := range []struct{ text, query, want string }{
		{"The roof\n  leaks.", "roof", "The roof leaks."},
		{"mold " + filler + "Mold is EXCLUDED " + filler, "exclu mold", "… a a a a a a Mold is EXCLUDED " + filler[:42] + "…"},
		{filler + "pays $12,500.00", "12500", "… a a a a a pays $12,500.00"},
		{strings.Repeat(".", 500) + " Muñoz", "munoz", "… Muñoz"},
	} {
		if got := snippet(c.text, searchTerms(c.query)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.query, got, c.want)
		}
	}
}

func TestTextWithNoBreaksIsSplitBetweenCharacters(t *testing.T) {
	text := "x" + strings.Repeat("ñ", 6000)
	pages, err := splitText(text)
	if err != nil || len(pages) != 3 || strings.Join(pages, "") != text {
		t.Fatalf("got %d pages, %v", len(pages), err)
	}
	for i, page := range pages {
		if !utf8.ValidString(page) {
			t.Errorf("page %d splits a character", i+1)
		}
	}
}
