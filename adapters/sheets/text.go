package sheets

import (
	"bufio"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/claimdesk/claimdesk/ports"
)

// maxRowBytes bounds what is held of a row, which a stray quotation mark can make as long as the file.
const maxRowBytes = 1 << 20

var errLongRow = errors.New("row too long")

// For UTF-8 the bytes pass as they are, so that a wrong one is refused and not replaced.
var encodings = map[ports.TextEncoding]encoding.Encoding{ports.UTF8: encoding.Nop, ports.Windows: charmap.Windows1252, ports.Macintosh: charmap.Macintosh}

// decode reads what a byte-order mark says, and otherwise the stated encoding.
func decode(content io.Reader, stated ports.TextEncoding) io.Reader {
	return transform.NewReader(content, transform.Chain(unicode.BOMOverride(encodings[stated].NewDecoder()), encoding.UTF8Validator))
}

func readText(whole func() io.Reader, familiar func([]string) int, each func(ports.SheetRow) error) error {
	var separator rune
	best := -1
	for _, candidate := range ",;\t|" {
		if p := promise(familiar, func(each func(ports.SheetRow) error) error { return scan(whole(), candidate, true, each) }); p > best {
			separator, best = candidate, p
		}
	}
	// A lenient reading keeps the inch mark in 2" hail, but would let an unclosed quotation
	// swallow the rows below it. So a strict one goes first, which also counts the rows quickly.
	var rows int
	if err := scan(whole(), separator, false, func(ports.SheetRow) error {
		if rows++; rows > ports.MaxSheetRows+ports.HeaderRows {
			return ports.ErrTooManyRows
		}
		return nil
	}); err != nil {
		return err
	}
	return scan(whole(), separator, true, each)
}

func scan(content io.Reader, separator rune, lenient bool, each func(ports.SheetRow) error) error {
	text := &lines{Reader: bufio.NewReader(content)}
	reader := csv.NewReader(text)
	reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, lenient, -1, separator != '\t'
	for folded := 0; ; { // line breaks inside cells, which a spreadsheet does not count as rows
		text.inRow = 0
		cells, err := reader.Read()
		syntax, _ := errors.AsType[*csv.ParseError](err)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, csv.ErrBareQuote):
			continue
		case errors.Is(err, encoding.ErrInvalidUTF8):
			return unreadable(`The file's text encoding is not UTF-8, so line %d has a letter that cannot be read for certain. `+
				`Import it again with its encoding set to %s if it was saved on Windows, or to %s if on a Mac. Or save it as "CSV UTF-8" or XLSX.`,
				text.ended+1, ports.Windows, ports.Macintosh)
		case errors.Is(err, errLongRow):
			return unreadable("The row that runs to line %d is over 1 MB long. Look above it for a quotation mark that is never closed.", text.ended+1)
		case syntax != nil:
			return unreadable("A quotation mark in the row that starts on line %d is never closed, or has text after it.", syntax.StartLine)
		case err != nil:
			return err
		}
		line, _ := reader.FieldPos(0)
		number := line - folded
		for i, cell := range cells {
			folded += strings.Count(cell, "\n")
			cells[i] = unguard(cell)
		}
		if err := unlessEmpty(each, number, cells); err != nil {
			return err
		}
	}
}

// lines ends every line with a line feed, as encoding/csv needs: older Macs use a carriage return.
type lines struct {
	*bufio.Reader
	afterReturn  bool
	ended, inRow int
}

func (l *lines) Read(p []byte) (kept int, err error) {
	if l.inRow > maxRowBytes {
		return 0, errLongRow
	}
	n, err := l.Reader.Read(p)
	for _, c := range p[:n] {
		secondHalf := c == '\n' && l.afterReturn
		if l.afterReturn = c == '\r'; secondHalf {
			continue
		}
		if c == '\r' || c == '\n' {
			c, l.inRow = '\n', l.inRow-1 // blank lines make no row longer
			l.ended++
		}
		p[kept] = c
		kept++
	}
	l.inRow += kept
	return kept, err
}

// formulaLike is text that a spreadsheet would work out, or that looks like such text already guarded.
var formulaLike = regexp.MustCompile(`^'*(\s*[=+\-@]|[\t\r])`)

func guard(text string) string {
	if formulaLike.MatchString(text) {
		return "'" + text
	}
	return text
}

// unguard undoes guard, and the ="007" with which other systems keep leading zeros.
func unguard(cell string) string {
	if rest, ok := strings.CutPrefix(cell, "'"); ok && formulaLike.MatchString(rest) {
		return rest
	}
	if rest, ok := strings.CutPrefix(cell, `="`); ok && rest != "" && strings.Index(rest, `"`) == len(rest)-1 {
		return rest[:len(rest)-1]
	}
	return cell
}

func writeText(to io.Writer, columns []ports.SheetColumn, rows func(func([]string) error) error) error {
	// Nothing leaves the buffer at first, so that a refusal can still be shown in place of the file.
	buffer := bufio.NewWriterSize(to, 64<<10)
	_, _ = buffer.WriteString("\uFEFF") // without it Excel does not take the file for UTF-8
	out := csv.NewWriter(buffer)
	out.UseCRLF = true
	line := make([]string, len(columns))
	for i, column := range columns {
		line[i] = guard(column.Heading)
	}
	if err := out.Write(line); err != nil {
		return err
	}
	if err := rows(func(cells []string) error {
		line = line[:0]
		for i, cell := range cells {
			if i >= len(columns) || columns[i].Kind == ports.TextCell {
				cell = guard(cell)
			}
			line = append(line, cell)
		}
		return out.Write(line)
	}); err != nil {
		return err
	}
	out.Flush()
	return errors.Join(out.Error(), buffer.Flush())
}
