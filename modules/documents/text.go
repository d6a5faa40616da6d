package documents

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

const (
	// textPageBytes is about a printed page, for plain text, which has no pages of its own.
	textPageBytes = 5000
	// maxPageBytes is the most that is kept of a page, and that one reply holds.
	maxPageBytes = 30_000
)

// Page is the text of one page, which is empty for a scan or a photo.
type Page struct {
	Number int    `json:"page"`
	Text   string `json:"text"`
	// Image says that the page is among the reply's images, which are in page order.
	Image bool `json:"image,omitempty" gorm:"-"`
}

// IndexedPage is a page and the words that find it, with spaces between.
type IndexedPage struct {
	Page
	Words string
}

// decodeText reads UTF-8, or what a byte order mark says.
func decodeText(content io.Reader) io.Reader {
	return transform.NewReader(content, encoding.BOMOverride(encoding.UTF8.NewDecoder()))
}

// splitText breaks plain text at form feeds, and otherwise at the end of a line or a word.
func splitText(text string) (pages []string, err error) {
	for rest := range strings.SplitSeq(tidy(text), "\f") {
		for rest = strings.Trim(rest, "\n"); rest != ""; rest = strings.TrimLeft(rest, "\n") {
			page := cut(rest, textPageBytes)
			if pages, rest = append(pages, page), rest[len(page):]; len(pages) > ports.MaxPages {
				return nil, ports.ErrTooLong
			}
		}
	}
	return pages, nil
}

// cut returns as much of the start of text as fits, ending with a line or a word if that wastes under half.
func cut(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for _, end := range []string{"\n", " "} {
		if at := strings.LastIndex(text[:size], end); at >= size/2 {
			return text[:at+1]
		}
	}
	for !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}

// PDFium writes U+FFFE or U+0002 for a hyphen at the end of a line.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufffe", "-", "\x02", "-")

// tidy leaves one kind of line break, and no characters that a database or a terminal would choke on.
func tidy(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, lineEnds.Replace(text))
}

// paginate numbers a document's pages and says what came of reading it.
func paginate(format ports.Format, texts []string) ([]Page, ports.Reading) {
	pages := make([]Page, len(texts))
	var blank, long int
	var undecoded bool
	for i, text := range texts {
		text = strings.TrimRightFunc(tidy(text), unicode.IsSpace)
		pages[i] = Page{Number: i + 1, Text: cut(text, maxPageBytes)}
		if text == "" {
			blank++
		} else if len(text) > maxPageBytes {
			long++
		}
		undecoded = undecoded || strings.ContainsRune(text, utf8.RuneError)
	}

	reading := ports.Reading{Status: ports.ReadingDone, Pages: len(pages)}
	if blank == len(pages) {
		reading.Status = ports.WithoutText
	}
	switch {
	case format == ports.ImageFormat:
		reading.Reason = "It is a picture, so it can be looked at but not searched."
	case format == ports.TextFormat && blank == len(pages):
		reading.Reason = "The file is blank."
	case format == ports.TextFormat && undecoded:
		reading.Reason = "The file is not in UTF-8, so some characters show as \ufffd. Save it as UTF-8 and upload it again to have them read."
	case format == ports.PDFFormat && blank > 0:
		reading.Reason = fmt.Sprintf("Pages with no text, such as scans, can be looked at but not searched: %d of %d.", blank, len(pages))
	}
	if long > 0 {
		reading.Reason = core.JoinWords(" ", reading.Reason, fmt.Sprintf("Pages cut short at %d bytes of text: %d.", maxPageBytes, long))
	}
	return pages, reading
}
