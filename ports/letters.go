package ports

import "time"

// Letter is what a letter says, top to bottom. Its layout is the Typesetter's.
type Letter struct {
	Firm string
	// FirmDetails are the lines under the firm's name.
	FirmDetails []string
	Date        time.Time
	Recipient   []string
	Title       string
	Facts       []LetterFact
	Body        []LetterPart
	// Footer is on every page, so that a loose one finds its file.
	Footer string
}

// LetterFact is a line of the block that says which claim a letter is about.
type LetterFact struct{ Label, Value string }

// LetterPart is a paragraph, or else a table. The lines of a paragraph that
// start with "- " or "1. " are items of a list.
type LetterPart struct {
	Text  string
	Table *LetterTable
}

// LetterTable is rows of figures.
type LetterTable struct {
	Columns []LetterColumn
	Rows    []LetterRow
}

// LetterColumn is a column's heading, and its share of the width.
type LetterColumn struct {
	Title   string
	Share   int
	Amounts bool
}

// LetterRow has a cell for each column.
type LetterRow struct {
	Cells []string
	Total bool
}

// Typesetter turns letters into PDF.
type Typesetter interface {
	// Unprintable returns the first character of a text that a letter cannot show, if there is one.
	Unprintable(text string) (character rune, found bool)
	// Typeset fails rather than print a blank for such a character.
	Typeset(letter Letter) ([]byte, error)
}
