// Package pdf writes letters as PDF, on US Letter paper.
package pdf

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/text/unicode/norm"

	"github.com/claimdesk/claimdesk/ports"
)

const family = "liberation"

// faces are by fpdf's name for the style. Unlike the Go fonts, these can spell Nguyễn.
var faces = map[string][]byte{"": liberationsansregular.TTF, "B": liberationsansbold.TTF}

// Typesetter implements ports.Typesetter.
type Typesetter struct{ fonts []*sfnt.Font }

// NewTypesetter reads the embedded fonts.
func NewTypesetter() (*Typesetter, error) {
	t := &Typesetter{}
	for _, face := range faces {
		font, err := sfnt.Parse(face)
		if err != nil {
			return nil, fmt.Errorf("read the letters' font: %w", err)
		}
		t.fonts = append(t.fonts, font)
	}
	return t, nil
}

// tidy joins accents to their letters, and drops the invisible marks that come with pasted text.
func tidy(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Cf, r):
			return -1
		case r == '\u2011': // the font has no hyphen of the non-breaking kind
			return '-'
		}
		return r
	}, text))
}

// Unprintable implements ports.Typesetter.
func (t *Typesetter) Unprintable(text string) (rune, bool) {
	var scratch sfnt.Buffer
	for _, r := range tidy(text) {
		if unicode.IsSpace(r) {
			continue
		}
		for _, font := range t.fonts {
			// The font has Hebrew, but it would be set left to right.
			if glyph, err := font.GlyphIndex(&scratch, r); err != nil || glyph == 0 || unicode.In(r, unicode.Hebrew, unicode.Cc) {
				return r, true
			}
		}
	}
	return 0, false
}

// Typeset implements ports.Typesetter.
func (t *Typesetter) Typeset(letter ports.Letter) ([]byte, error) {
	s := &sheet{pdf: fpdf.New("P", "pt", "Letter", ""), typesetter: t}
	for style, face := range faces {
		s.pdf.AddUTF8FontFromBytes(family, style, bytes.Clone(face)) // fpdf writes to the bytes as it subsets them
	}
	s.pdf.SetTitle(letter.Title, true)
	s.pdf.SetAuthor(letter.Firm, true)
	s.pdf.SetLang("en-US")
	s.pdf.SetCreationDate(letter.Date.UTC())
	s.pdf.SetModificationDate(letter.Date.UTC())
	s.letter(letter)
	var out bytes.Buffer
	err := s.pdf.Output(&out)
	return out.Bytes(), err
}
