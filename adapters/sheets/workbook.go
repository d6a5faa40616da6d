package sheets

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/claimdesk/claimdesk/ports"
)

// maxInMemory bounds the parts of a workbook that excelize holds whole: all but large sheets and their strings.
const (
	maxInMemory = 100 << 20
	maxPartHeld = 4 << 20
)

var errDamaged = unreadable("The file is not an XLSX workbook, or is damaged. Open it in a spreadsheet program and save it as XLSX or CSV UTF-8.")

func (f Files) readWorkbook(path string, familiar func([]string) int, each func(ports.SheetRow) error) (source ports.SheetSource, err error) {
	if err := measure(path); err != nil {
		return source, err
	}
	book, err := excelize.OpenFile(path, excelize.Options{UnzipSizeLimit: ports.MaxUnpackedBytes, UnzipXMLSizeLimit: maxPartHeld, TmpDir: f.TempDir})
	if book != nil {
		defer book.Close()
	}
	if err != nil || len(book.GetSheetList()) == 0 || showPlainly(book) != nil {
		return source, errDamaged
	}
	source.Format = ports.XLSX
	var best int
	for _, name := range book.GetSheetList() {
		p := promise(familiar, func(each func(ports.SheetRow) error) error { return walk(book, name, each) })
		if p == 0 {
			continue
		}
		source.Unread = append(source.Unread, name)
		if visible, _ := book.GetSheetVisible(name); visible && p > best {
			source.Sheet, best = name, p
		}
	}
	if best == 0 {
		return source, nil
	}
	source.Unread = slices.DeleteFunc(source.Unread, func(name string) bool { return name == source.Sheet })
	return source, walk(book, source.Sheet, each)
}

func walk(book *excelize.File, sheet string, each func(ports.SheetRow) error) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return errDamaged
	}
	defer rows.Close()
	for number := 1; rows.Next(); number++ {
		cells, err := rows.Columns()
		if err != nil {
			return errDamaged
		}
		if err := unlessEmpty(each, number, cells); err != nil {
			return err
		}
	}
	if rows.Error() != nil {
		return errDamaged
	}
	return nil
}

// measure refuses a workbook that is past a limit, in a fraction of the time that parsing it would take.
func measure(path string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return errDamaged
	}
	defer archive.Close()
	var total, held uint64
	var sheets []*zip.File
	for _, part := range archive.File { // archive/zip fails a part that outgrows its stated size
		size, name := min(part.UncompressedSize64, ports.MaxUnpackedBytes+1), strings.ToLower(part.Name)
		isSheet := strings.HasPrefix(name, "xl/worksheets/sheet")
		if isSheet {
			sheets = append(sheets, part)
		}
		if total += size; size <= maxPartHeld || (!isSheet && name != "xl/sharedstrings.xml") {
			held += size
		}
	}
	if total > ports.MaxUnpackedBytes || held > maxInMemory {
		return ports.ErrUnpackedSize
	}
	for _, sheet := range sheets {
		if err := countRows(sheet); err != nil {
			return err
		}
	}
	return nil
}

// countRows counts the rows that have a value. A sheet may hold a million that are only formatted.
func countRows(sheet *zip.File) error {
	content, err := sheet.Open()
	if err != nil {
		return errDamaged
	}
	defer content.Close()
	tags := bufio.NewReader(content)
	for rows, valued := 0, false; rows <= ports.MaxSheetRows+ports.HeaderRows; {
		switch tag, err := tags.ReadSlice('>'); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return errDamaged
		case len(tag) > len("</v>") && (bytes.HasSuffix(tag, []byte("</v>")) || bytes.HasSuffix(tag, []byte("</t>"))):
			valued = true
		case valued && bytes.HasSuffix(tag, []byte("</row>")):
			rows, valued = rows+1, false
		}
	}
	return ports.ErrTooManyRows
}

// showPlainly changes each number format to one that loses nothing and reads one way. As
// displayed, a date may lack its year or come day first, and 12.5% may show as 13%.
func showPlainly(book *excelize.File) error {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return nil
	}
	custom := map[int]string{}
	if formats := book.Styles.NumFmts; formats != nil {
		for _, format := range formats.NumFmt {
			custom[format.NumFmtID] = format.FormatCode
		}
	}
	ids := map[string]*int{"": new(1 << 20)} // a number that is no format, as the general one would shorten a long number
	for i, style := range slices.Clone(book.Styles.CellXfs.Xf) {
		if style.NumFmtID == nil {
			continue
		}
		code, isCustom := custom[*style.NumFmtID]
		if !isCustom {
			code = builtIn(*style.NumFmtID)
		}
		code = plainFormat(code)
		if _, made := ids[code]; !made {
			made, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
			if err != nil {
				return err
			}
			ids[code] = book.Styles.CellXfs.Xf[made].NumFmtID
		}
		book.Styles.CellXfs.Xf[i].NumFmtID = ids[code]
	}
	return nil
}

const (
	dateFormat  = "yyyy-mm-dd"
	stampFormat = "yyyy-mm-dd hh:mm"
)

// builtIn returns a format like the one that ECMA-376 gives the number.
func builtIn(id int) string {
	switch {
	case id == 9 || id == 10:
		return "0%"
	case id == 22:
		return stampFormat
	case id >= 18 && id <= 21:
		return "hh:mm"
	case (id >= 14 && id <= 17) || (id >= 27 && id <= 31) || (id >= 50 && id <= 58):
		return dateFormat
	case slices.Contains([]int{2, 4, 7, 8, 39, 40, 43, 44}, id):
		return "0.00"
	}
	return ""
}

var (
	// literals are the parts of a format that say nothing of the value: text, colours, locales and padding.
	literals  = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].|general`)
	condition = regexp.MustCompile(`\[[<>=]`)
	twoPlaces = regexp.MustCompile(`\.00([^0#e]|$)`)
)

// plainFormat returns "" for the bare value.
func plainFormat(code string) string {
	switch bare := literals.ReplaceAllString(strings.ToLower(code), ""); {
	case strings.ContainsAny(bare, "dy") && strings.Contains(bare, "h"):
		return stampFormat
	case strings.ContainsAny(bare, "dy"):
		return dateFormat
	case strings.Contains(bare, "%"):
		return "0.0#####%"
	case twoPlaces.MatchString(bare):
		return "0.00" // a figured amount is meant to the cent
	case condition.MatchString(code):
		return "" // excelize would lay out every number by the first part, as in Excel's own format for phones
	case strings.ContainsAny(bare, ".,e/") || strings.Trim(bare, "$ ") == "0":
		return ""
	}
	return code // it pads a ZIP code, lays out a phone number or shows a time
}
