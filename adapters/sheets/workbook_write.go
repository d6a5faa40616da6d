package sheets

import (
	"io"
	"strconv"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// writeWorkbook types every cell, and a cell of text is never worked out.
func (f Files) writeWorkbook(to io.Writer, columns []ports.SheetColumn, rows func(func([]string) error) error) error {
	book := excelize.NewFile(excelize.Options{TmpDir: f.TempDir})
	defer book.Close()
	const asText = 49 // so that editing the cell does not make a formula of it either
	var styles [3]int
	for i, style := range []excelize.Style{{Font: &excelize.Font{Bold: true}}, {CustomNumFmt: new(dateFormat)}, {NumFmt: asText}} {
		var err error
		if styles[i], err = book.NewStyle(&style); err != nil {
			return err
		}
	}
	bold, dated, text := styles[0], styles[1], styles[2]
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return err
	}
	if err := sheet.SetColWidth(1, max(1, len(columns)), 20); err != nil {
		return err
	}
	if err := sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}); err != nil {
		return err
	}
	line := make([]any, len(columns))
	for i, column := range columns {
		line[i] = excelize.Cell{StyleID: bold, Value: column.Heading}
	}
	if err := sheet.SetRow("A1", line); err != nil {
		return err
	}
	number := 1
	if err := rows(func(cells []string) error {
		if number++; number > excelize.TotalRows {
			return core.Errorf(core.TooLarge, "The list has more rows than a workbook can hold. Export it as CSV, or narrow it.")
		}
		for i, cell := range cells {
			if len(cell) > excelize.TotalCellChars && len(utf16.Encode([]rune(cell))) > excelize.TotalCellChars {
				return core.Errorf(core.TooLarge, "%s in row %d is longer than a workbook's cell can be. Export the list as CSV.", columns[i].Heading, number)
			}
			line[i] = typed(cell, columns[i].Kind, dated, text)
		}
		return sheet.SetRow("A"+strconv.Itoa(number), line)
	}); err != nil {
		return err
	}
	if err := sheet.Flush(); err != nil {
		return err
	}
	return book.Write(to)
}

func typed(cell string, kind ports.CellKind, dateStyle, textStyle int) any {
	switch kind {
	case ports.NumberCell:
		if number, err := strconv.ParseFloat(cell, 64); err == nil {
			return number
		}
	case ports.DateCell:
		if day, err := time.Parse(time.DateOnly, cell); err == nil {
			return excelize.Cell{StyleID: dateStyle, Value: day}
		}
	case ports.TextCell:
	}
	if cell == "" {
		return nil
	}
	return excelize.Cell{StyleID: textStyle, Value: cell}
}
