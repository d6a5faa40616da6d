package store_test

import (
	"slices"
	"testing"
	"unicode"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

func TestBothDatabasesFoldAsGoDoes(t *testing.T) {
	letters := []rune("한글 李 𐐀 𝐀")
	// Later letters are left out, since how they decompose depends on PostgreSQL's edition of Unicode.
	for r := rune(1); r <= 0xffff; r++ {
		if unicode.IsGraphic(r) && !unicode.In(r, unicode.Han, unicode.Hangul) && (r < 0xa7c0 || r > 0xa7ff) {
			letters = append(letters, r)
		}
	}
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		pool := connect(t, f.Config).Pool()
		for chunk := range slices.Chunk(letters, 64) {
			var got string
			if err := pool.QueryRowContext(t.Context(), "SELECT fold($1)", string(chunk)).Scan(&got); err != nil {
				t.Fatal(err)
			}
			if want := core.Fold(string(chunk)); got != want {
				t.Errorf("from %U: got %+q, want %+q", chunk[0], got, want)
			}
		}
	})
}
