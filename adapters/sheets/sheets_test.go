package sheets_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/claimdesk/claimdesk/adapters/sheets"
	"github.com/claimdesk/claimdesk/ports"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func familiar(cells []string) int { return slices.Index(cells, "Name") + 1 }

// read returns each row as its number and cells.
func read(content io.Reader) (rows []string, source ports.SheetSource, err error) {
	source, err = sheets.Files{}.Read(content, ports.UTF8, familiar, func(row ports.SheetRow) error {
		rows = append(rows, fmt.Sprint(row.Number, ":", strings.Join(row.Cells, "|")))
		return nil
	})
	return rows, source, err
}

func TestTextReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "Name,Town\n\n\"Peña, Inés\",\"two\nlines\"\nAl,007\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	must(t, err)
	for how, content := range map[string]string{
		"plain": clean, "marked": "\uFEFF" + clean, "UTF-16": wide,
		"Windows": strings.ReplaceAll(clean, "\n", "\r\n"), "old Mac": strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons": "Name;Town\n;\nPeña, Inés;\"two\nlines\"\nAl;007", "tabs": "Name\tTown\n \nPeña, Inés\t\"two\nlines\"\nAl\t007\n",
		"spaced": "Name, Town\n\n\"Peña, Inés\", \"two\nlines\"\nAl, =\"007\"\n",
	} {
		if rows, _, err := read(strings.NewReader(content)); err != nil || !slices.Equal(rows, []string{"1:Name|Town", "3:Peña, Inés|two\nlines", "4:Al|007"}) {
			t.Errorf("%s: %q, %v", how, rows, err)
		}
	}
}

func TestAnAccentFarIntoAFileIsRead(t *testing.T) {
	rows, _, err := read(strings.NewReader("Name\n" + strings.Repeat(strings.Repeat("a", 999)+"\n", 1100) + "Muñoz\n"))
	if must(t, err); rows[len(rows)-1] != "1102:Muñoz" {
		t.Errorf("got %q", rows[len(rows)-1])
	}
}

func TestAWorkbookGivesValuesNotTheirLooks(t *testing.T) {
	day := time.Date(2024, time.October, 9, 0, 0, 0, 0, time.UTC)
	cells := []struct {
		value any
		style excelize.Style
		want  string
	}{
		{day, excelize.Style{NumFmt: 14}, "2024-10-09"}, {day, excelize.Style{NumFmt: 16}, "2024-10-09"},
		{day, excelize.Style{CustomNumFmt: new("[$-809]dd/mm/yy;@")}, "2024-10-09"}, {day.Add(15 * time.Hour), excelize.Style{NumFmt: 22}, "2024-10-09 15:00"},
		{0.125, excelize.Style{NumFmt: 9}, "12.500%"}, {0.1, excelize.Style{NumFmt: 10}, "10.0%"},
		{1200.5, excelize.Style{CustomNumFmt: new(`"$"#,##0`)}, "1200.5"}, {123.456, excelize.Style{NumFmt: 44}, "123.46"}, {0.1 + 0.2, excelize.Style{}, "0.3"},
		{8753, excelize.Style{CustomNumFmt: new("00000")}, "08753"}, {123456789012, excelize.Style{NumFmt: 11}, "123456789012"},
		{2395550100, excelize.Style{CustomNumFmt: new(`[<=9999999]###\-####;\(###\)\ ###\-####`)}, "2395550100"},
		{"0071234", excelize.Style{NumFmt: 2}, "0071234"}, {"10/9/24", excelize.Style{NumFmt: 14}, "10/9/24"},
	}
	for _, from1904 := range []bool{false, true} {
		book := excelize.NewFile()
		must(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
		must(t, book.SetCellStr("Sheet1", "A1", "Read me first"))
		_, err := book.NewSheet("Files")
		must(t, err)
		must(t, book.SetCellStr("Files", "A2", "Name"))
		want := []string{"2:Name"}
		for i, cell := range cells {
			style, err := book.NewStyle(&cell.style)
			at := fmt.Sprint("B", i+4)
			must(t, errors.Join(err, book.SetCellValue("Files", at, cell.value), book.SetCellStyle("Files", at, at, style)))
			want = append(want, fmt.Sprint(i+4, ":|", cell.want))
		}
		content, err := book.WriteToBuffer()
		must(t, err)
		rows, source, err := read(content)
		if err != nil || !slices.Equal(rows, want) || source.Sheet != "Files" || !slices.Equal(source.Unread, []string{"Sheet1"}) {
			t.Errorf("got %q from %+v, %v\nwant %q", rows, source, err, want)
		}
	}
}

func TestAWorkbookPastALimitIsRefusedUnparsed(t *testing.T) {
	var huge, long bytes.Buffer
	archive := zip.NewWriter(&huge)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", Method: zip.Deflate, UncompressedSize64: 2 << 30})
	must(t, errors.Join(err, archive.Close()))
	archive = zip.NewWriter(&long)
	part, err := archive.CreateHeader(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml"})
	must(t, err)
	_, err = io.WriteString(part, strings.Repeat("<v>1</v></row>", 250_100))
	must(t, errors.Join(err, archive.Close()))
	for want, content := range map[error]io.Reader{ports.ErrUnpackedSize: &huge, ports.ErrTooManyRows: &long} {
		if _, _, err := read(content); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func FuzzWhatIsWrittenReadsBackAndIsNoFormula(f *testing.F) {
	for _, seed := range []string{"=SUM(A1)", "+1 239 555 0100", "-2+3", "@cmd", " =1", "\t=1", "'=1", "'tis", `="007"`, "a,\"b\"\nc", "Inés", "007"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || len(text) > 1000 || strings.ContainsFunc(text, func(r rune) bool { return (r < ' ' && r != '\t' && r != '\n') || r >= 0xFFFE }) {
			t.Skip("no cell holds this")
		}
		columns := []ports.SheetColumn{{Heading: "Name"}, {Heading: "Day", Kind: ports.DateCell}, {Heading: "Sum", Kind: ports.NumberCell}}
		for _, format := range []ports.SheetFormat{ports.CSV, ports.XLSX} {
			var file bytes.Buffer
			must(t, sheets.Files{}.Write(&file, format, columns, func(add func([]string) error) error { return add([]string{text, "2024-10-09", "-12.25"}) }))
			if _, row, _ := strings.Cut(file.String(), "\r\n"); format == ports.CSV && strings.ContainsAny(strings.TrimPrefix(row, `"`)[:1], "=+-@\t") {
				t.Errorf("%q is written as %q", text, row)
			}
			if rows, _, err := read(&file); err != nil || !slices.Equal(rows, []string{"1:Name|Day|Sum", "2:" + text + "|2024-10-09|-12.25"}) {
				t.Errorf("%q came back from %s as %q, %v", text, format, rows, err)
			}
		}
	})
}
