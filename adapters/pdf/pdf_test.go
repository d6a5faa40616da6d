package pdf

import (
	"flag"
	"strings"
	"testing"

	"codeberg.org/go-pdf/fpdf"
	"pgregory.net/rapid"

	"github.com/claimdesk/claimdesk/ports"
)

func newTypesetter(t *testing.T) *Typesetter {
	t.Helper()
	typesetter, err := NewTypesetter()
	if err != nil {
		t.Fatal(err)
	}
	return typesetter
}

func TestUnprintable(t *testing.T) {
	typesetter := newTypesetter(t)
	for text, want := range map[string]rune{
		"José Muñoz, Nguyễn Thị Ánh, Łukasz Żółć, Gülşen, Ελένη, Дмитрий": 0,
		"Jose\u0301 “O’Neal” – § 5 • −€3\t\u00a0\u200e\u2011\n":           0,
		"Li 李": '李', "roof 🏠": '🏠', "דוד": 'ד', "bell\a": '\a',
	} {
		got, found := typesetter.Unprintable(text)
		_, err := typesetter.Typeset(ports.Letter{Title: text})
		if got != want || found != (want != 0) || found != (err != nil) {
			t.Errorf("%q: found %q, want %q; typesetting gave %v", text, got, want, err)
		}
	}
}

func TestLinesFitAndLoseNothing(t *testing.T) {
	s := &sheet{pdf: fpdf.New("P", "pt", "Letter", ""), typesetter: newTypesetter(t)}
	s.pdf.AddUTF8FontFromBytes(family, "", faces[""])
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("WWimñễ- \n")), 0, 400, -1).Draw(t, "text")
		width := rapid.Float64Range(12, 468).Draw(t, "width")
		lines := s.set(text, bodyStyle, left, width).lines
		for _, line := range lines {
			if got := s.pdf.GetStringWidth(line); got > width+0.001 {
				t.Fatalf("%q is %.1f wide", line, got)
			}
		}
		if squeeze(strings.Join(lines, "")) != squeeze(text) {
			t.Fatalf("set as %q", lines)
		}
	})
}
