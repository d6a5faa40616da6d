// Package sheets reads and writes CSV and XLSX files, a row at a time.
package sheets

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// Files implements ports.Sheets.
type Files struct {
	// TempDir holds a file while it is read. Empty means the system's.
	TempDir string
}

// Read implements ports.Sheets. It goes by the content, since names lie: many a ".xls" export is text.
func (f Files) Read(
	content io.Reader, encoding ports.TextEncoding, familiar func([]string) int, each func(ports.SheetRow) error,
) (source ports.SheetSource, err error) {
	file, err := os.CreateTemp(f.TempDir, "claimdesk-import-")
	if err != nil {
		return source, err
	}
	defer func() { _, _ = file.Close(), os.Remove(file.Name()) }()
	size, err := io.Copy(file, io.LimitReader(content, ports.MaxSheetBytes+1))
	if err != nil {
		return source, err
	}
	if size > ports.MaxSheetBytes {
		return source, ports.ErrSheetTooLarge
	}
	whole := func() io.Reader { return io.NewSectionReader(file, 0, size) }
	kind, err := mimetype.DetectReader(whole())
	if err != nil {
		return source, err
	}
	for ; kind != nil; kind = kind.Parent() {
		switch {
		case kind.Is("application/zip"):
			return f.readWorkbook(file.Name(), familiar, each)
		case kind.Is("application/x-ole-storage"):
			return source, unreadable("The file is an old Excel workbook (.xls), or has a password. Save it as XLSX with no password, or as CSV UTF-8.")
		case kind.Is("application/pdf"), kind.Is("text/html"), kind.Is("text/xml"):
			return source, unreadable("The file is %s, not a spreadsheet. Save or export it as XLSX or CSV UTF-8.", strings.ToUpper(kind.Extension()[1:]))
		}
	}
	return ports.SheetSource{Format: ports.CSV}, readText(func() io.Reader { return decode(whole(), encoding) }, familiar, each)
}

// Write implements ports.Sheets.
func (f Files) Write(to io.Writer, format ports.SheetFormat, columns []ports.SheetColumn, rows func(func([]string) error) error) error {
	switch format {
	case ports.CSV:
		return writeText(to, columns, rows)
	case ports.XLSX:
		return f.writeWorkbook(to, columns, rows)
	}
	return core.Invalidf("format", "must be csv or xlsx")
}

func unreadable(format string, args ...any) error {
	return core.Errorf(core.BadRequest, format, args...)
}

func filled(cell string) bool { return strings.TrimSpace(cell) != "" }

// unlessEmpty passes on the rows that hold something.
func unlessEmpty(each func(ports.SheetRow) error, number int, cells []string) error {
	if !slices.ContainsFunc(cells, filled) {
		return nil
	}
	return each(ports.SheetRow{Number: number, Cells: cells})
}

var errEnough = errors.New("enough rows")

// promise rates one reading of a file by its best header: familiar names first, then width. It is 0 with no rows.
// An error only ends the look, as the full reading will meet it again.
func promise(familiar func([]string) int, read func(each func(ports.SheetRow) error) error) (best int) {
	var seen int
	_ = read(func(row ports.SheetRow) error {
		best = max(best, familiar(row.Cells)*(ports.MaxSheetColumns+1)+min(len(row.Cells), ports.MaxSheetColumns))
		if seen++; seen == ports.HeaderRows {
			return errEnough
		}
		return nil
	})
	return best
}
