package ports

import (
	"io"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/core"
)

// The most that a spreadsheet may hold to be imported.
const (
	MaxSheetBytes    = 200 << 20
	MaxUnpackedBytes = 1 << 30
	MaxSheetRows     = 250_000
	MaxSheetColumns  = 500
	// HeaderRows is how many rows that are not empty may come before a table's data.
	HeaderRows = 30
)

// The refusals of a spreadsheet that is past a limit.
var (
	ErrSheetTooLarge = core.Errorf(core.TooLarge, "The file is over 200 MB, the most that can be imported at once. Split it.")
	ErrUnpackedSize  = core.Errorf(core.TooLarge, "The workbook unpacks to over 1 GB of cells or 100 MB of anything else. Save the one sheet as CSV UTF-8, or split it.")
	ErrTooManyRows   = core.Errorf(core.TooLarge, "The file has over 250,000 rows, the most that can be imported at once. Split it.")
)

// SheetFormat is a kind of spreadsheet file.
type SheetFormat string

// The formats that are read and written.
const (
	CSV  SheetFormat = "csv"
	XLSX SheetFormat = "xlsx"
)

// TextEncoding is how a CSV file with no byte-order mark was saved. People state it, since the bytes do not:
// a Mac's ñ is a dash on Windows.
type TextEncoding string

// The encodings in which Excel saves CSV: as "CSV UTF-8", and as plain "CSV" on each system.
const (
	UTF8      TextEncoding = "utf-8"
	Windows   TextEncoding = "windows-1252"
	Macintosh TextEncoding = "macintosh"
)

// Values implements core.Enum.
func (TextEncoding) Values() []string { return core.Names(UTF8, Windows, Macintosh) }

// SheetRow is a row that is not empty, numbered as a spreadsheet program shows it.
type SheetRow struct {
	Number int      `json:"n"`
	Cells  []string `json:"c"`
}

// SheetSource says where in a file the rows came from.
type SheetSource struct {
	Format SheetFormat `json:"format"`
	// Sheet is the worksheet that was read, and Unread the others that hold something.
	Sheet  string   `json:"sheet,omitempty"`
	Unread []string `json:"unread_sheets,omitempty"`
}

// CellKind is how a spreadsheet should treat a cell.
type CellKind int

// A DateCell's text is YYYY-MM-DD.
const (
	TextCell CellKind = iota
	NumberCell
	DateCell
)

// SheetColumn is one column of an export.
type SheetColumn struct {
	Heading string
	Kind    CellKind
	// Value picks the cell out of a record as the API returns it.
	Value func(record gjson.Result) string
}

// Sheets reads and writes spreadsheets.
type Sheets interface {
	// Read gives each row of the file's table. Familiar counts the headings that it knows in a row,
	// which picks the separator or the worksheet. A file that cannot be read is a BadRequest that says why.
	Read(content io.Reader, encoding TextEncoding, familiar func(cells []string) int, each func(SheetRow) error) (SheetSource, error)
	// Write makes a file of what rows adds. No text becomes a formula, and Read gives it back as it was.
	Write(to io.Writer, format SheetFormat, columns []SheetColumn, rows func(add func(cells []string) error) error) error
}
