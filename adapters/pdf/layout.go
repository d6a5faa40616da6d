package pdf

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/claimdesk/claimdesk/ports"
)

const muted = 85

var (
	firmStyle    = style{face: "B", size: 16, leading: 20}
	titleStyle   = style{face: "B", size: 12.5, leading: 17}
	bodyStyle    = style{size: 10.5, leading: 14}
	labelStyle   = style{size: 10.5, leading: 14, grey: muted}
	smallStyle   = style{size: 8.5, leading: 12, grey: muted}
	headingStyle = style{face: "B", size: 9.5, leading: 12.5, grey: muted}
	cellStyle    = style{size: 9.5, leading: 12.5}
	totalStyle   = style{face: "B", size: 9.5, leading: 12.5}
)

const (
	gap        = 8.0 // between paragraphs
	labelWidth = 104.0
	listIndent = 22.0
	cellMargin = 3.5
	gutter     = 10.0
	// unbroken is the most that moves to the next page to stay in one piece.
	unbroken = 220.0
)

func (s *sheet) across(text string, style style) row { return row{s.set(text, style, left, width)} }

func (s *sheet) letter(l ports.Letter) {
	s.newPage()
	s.draw(s.across(l.Firm, firmStyle))
	s.draw(s.across(strings.Join(l.FirmDetails, "\n"), smallStyle))
	s.y += gap
	s.rule(0.8, 0)
	s.y += 2 * gap
	s.draw(s.across(l.Date.Format("January 2, 2006"), bodyStyle))
	s.y += gap
	s.draw(s.across(strings.Join(l.Recipient, "\n"), bodyStyle))
	s.y += 1.5 * gap
	s.draw(s.across(l.Title, titleStyle))
	s.y += gap / 4
	for _, fact := range l.Facts {
		s.draw(row{s.set(fact.Label, labelStyle, left, labelWidth-gutter), s.set(fact.Value, bodyStyle, left+labelWidth, width-labelWidth)})
	}
	s.y += gap / 2
	s.body(l.Body)
	s.footers(l.Footer)
}

func (s *sheet) body(parts []ports.LetterPart) {
	paragraphs := make([][]row, len(parts))
	for i, part := range parts {
		paragraphs[i] = s.paragraph(part.Text)
	}
	for i, part := range parts {
		s.y += gap
		if part.Table != nil {
			s.table(*part.Table)
			continue
		}
		// A signature is never alone on its page, nor a list parted from the words that lead to it.
		need := heightOf(paragraphs[i])
		if i == len(parts)-2 || (i < len(parts)-1 && strings.HasSuffix(part.Text, ":")) {
			need += gap + heightOf(paragraphs[i+1])
		}
		if need > unbroken {
			need = 3 * bodyStyle.leading
		}
		s.keep(need)
		for _, r := range paragraphs[i] {
			s.draw(r)
		}
	}
}

func heightOf(rows []row) (height float64) {
	for _, r := range rows {
		height += r.height()
	}
	return height
}

var listMarker = regexp.MustCompile(`^(-|\d{1,2}\.) `)

func (s *sheet) paragraph(text string) (rows []row) {
	for line := range strings.SplitSeq(text, "\n") {
		marker := listMarker.FindString(line)
		if marker == "" {
			rows = append(rows, s.across(line, bodyStyle))
			continue
		}
		number := s.set(strings.Replace(marker, "-", "•", 1), bodyStyle, left, listIndent-6)
		number.right = true
		rows = append(rows, row{number, s.set(line[len(marker):], bodyStyle, left+listIndent, width-listIndent)})
	}
	return rows
}

func (s *sheet) table(t ports.LetterTable) {
	titles := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		titles[i] = c.Title
	}
	heading := s.cells(t.Columns, titles, headingStyle)
	rows := make([]row, len(t.Rows))
	for i, r := range t.Rows {
		style := cellStyle
		if r.Total {
			style = totalStyle
		}
		rows[i] = s.cells(t.Columns, r.Cells, style)
	}
	padded := func(rows ...row) float64 { return heightOf(rows) + 2*cellMargin*float64(len(rows)) }
	put := func(r row, ruleGrey int) {
		s.y += cellMargin
		s.draw(r)
		s.y += cellMargin
		s.rule(0.5, ruleGrey)
	}

	s.keep(padded(heading) + min(padded(rows...), unbroken))
	put(heading, muted)
	for i, r := range rows {
		together, ruleGrey := rows[i:i+1], 215
		if i+1 < len(rows) && t.Rows[i+1].Total {
			together, ruleGrey = rows[i:i+2], muted
		}
		if s.keep(padded(together...)) {
			put(heading, muted)
		}
		put(r, ruleGrey)
	}
	s.y += gap / 2
}

func (s *sheet) cells(columns []ports.LetterColumn, texts []string, style style) row {
	var shares int
	for _, c := range columns {
		shares += c.Share
	}
	r, x := make(row, len(columns)), left
	for i, c := range columns {
		r[i] = s.set(texts[i], style, x, (width-gutter*float64(len(columns)-1))*float64(c.Share)/float64(shares))
		r[i].right = c.Amounts
		x += r[i].width + gutter
	}
	return r
}

// footers come last, when the number of pages is known.
func (s *sheet) footers(text string) {
	const numberWidth, baseline = 90, bottom + 28
	footer := s.set(text, smallStyle, left, width-numberWidth)
	number := column{style: smallStyle, x: left, width: width, right: true}
	for page, pages := 1, s.pdf.PageCount(); page <= pages; page++ {
		s.pdf.SetPage(page)
		s.write(footer, footer.lines[0], baseline)
		s.write(number, fmt.Sprintf("Page %d of %d", page, pages), baseline)
	}
}
