package pdf

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"codeberg.org/go-pdf/fpdf"
)

// The text area, in points from the top left of the page.
const (
	left   = 72.0
	width  = 468.0
	top    = 54.0
	bottom = 726.0
)

// style is a way of setting text. Grey runs from 0, black, to 255.
type style struct {
	face          string
	size, leading float64
	grey          int
}

// column is text that has been broken into lines, and where they go.
type column struct {
	style
	x, width float64
	right    bool
	lines    []string
}

// row is columns side by side.
type row []column

func (r row) height() (height float64) {
	for _, c := range r {
		height = max(height, float64(len(c.lines))*c.leading)
	}
	return height
}

// sheet is a PDF being filled from the top down.
type sheet struct {
	pdf        *fpdf.Fpdf
	typesetter *Typesetter
	y          float64
}

func (s *sheet) newPage() {
	s.pdf.AddPage()
	s.y = top
}

// keep starts a new page unless that much fits on this one, and reports whether it did.
func (s *sheet) keep(height float64) bool {
	full := s.y+height > bottom && s.y > top
	if full {
		s.newPage()
	}
	return full
}

// set breaks text into a column. fpdf's own SplitText misjudges accents that have no width.
func (s *sheet) set(text string, style style, x, width float64) column {
	if r, found := s.typesetter.Unprintable(text); found {
		s.pdf.SetErrorf("the font has no %U", r)
	}
	s.pdf.SetFont(family, style.face, style.size)
	c := column{style: style, x: x, width: width}
	for line := range strings.SplitSeq(tidy(text), "\n") {
		for rest := strings.Join(strings.Fields(line), " "); ; {
			end := s.fit(rest, width)
			c.lines = append(c.lines, strings.TrimSpace(rest[:end]))
			if rest = strings.TrimSpace(rest[end:]); rest == "" {
				break
			}
		}
	}
	return c
}

// fit returns how much of a text goes on a line: up to a space, or failing that a hyphen, or failing that the margin.
func (s *sheet) fit(text string, width float64) int {
	for i, r := range text {
		if width -= s.pdf.GetStringWidth(string(r)); width >= 0 || r == ' ' {
			continue
		}
		for _, joint := range []string{" ", "-"} {
			if at := strings.LastIndex(text[:i], joint); at > 0 {
				return at + 1
			}
		}
		return cmp.Or(i, utf8.RuneLen(r))
	}
	return len(text)
}

// draw puts a row on the page. One that is too long runs on to the next.
func (s *sheet) draw(r row) {
	for i := 0; ; i++ {
		var leading float64
		for _, c := range r {
			if i < len(c.lines) {
				leading = max(leading, c.leading)
			}
		}
		if leading == 0 {
			return
		}
		s.keep(leading)
		for _, c := range r {
			if i < len(c.lines) {
				s.write(c, c.lines[i], s.y+leading*0.75)
			}
		}
		s.y += leading
	}
}

func (s *sheet) write(c column, line string, baseline float64) {
	s.pdf.SetFont(family, c.face, c.size)
	s.pdf.SetTextColor(c.grey, c.grey, c.grey)
	x := c.x
	if c.right {
		x += c.width - s.pdf.GetStringWidth(line)
	}
	s.pdf.Text(x, baseline, line)
}

func (s *sheet) rule(thickness float64, grey int) {
	s.pdf.SetLineWidth(thickness)
	s.pdf.SetDrawColor(grey, grey, grey)
	s.pdf.Line(left, s.y, left+width, s.y)
}
