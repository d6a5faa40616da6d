package imports

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// A spool holds a file's data rows as lines of JSON, so that work can resume at any byte of it.
func spoolKey(firmID, importID string) string { return firmID + "/imports/" + importID }

// stage reads a file into a stored spool, and returns the draft that describes it.
func (m *Module) stage(ctx context.Context, file File, content io.Reader) (imp Import, err error) {
	firm, id := core.ActorOf(ctx).Firm, core.NewID()
	key := spoolKey(firm.ID, id)
	if err := m.Runner.Write(ctx, core.SystemActor(firm), &uploadImport, func(ctx context.Context) error {
		return m.Store.SweepLater(ctx, key)
	}); err != nil {
		return imp, err
	}
	out, in := io.Pipe()
	stored := make(chan error, 1)
	go func() {
		err := m.Blobs.Put(ctx, key, out)
		_ = out.CloseWithError(err) // always nil
		stored <- err
	}()
	defer in.CloseWithError(io.ErrUnexpectedEOF) // on a panic
	imp, err = m.spool(file, content, in)
	in.CloseWithError(err)
	if storing := <-stored; err == nil {
		err = storing
	}
	imp.ID = id
	return imp, err
}

func (m *Module) openSpool(ctx context.Context, imp Import) (io.ReadSeekCloser, error) {
	spool, err := m.Blobs.Open(ctx, spoolKey(imp.FirmID, imp.ID))
	if errors.Is(err, fs.ErrNotExist) {
		err = core.Errorf(core.Conflict, "An uploaded file is kept for only a day. Upload it again: rows that are in already will be passed over.")
	}
	return spool, err
}

func (m *Module) spool(file File, content io.Reader, to io.Writer) (Import, error) {
	s := spooler{Kind: file.Kind, FileName: file.FileName, Status: Draft, layout: layouts[file.Kind], out: bufio.NewWriterSize(to, 64<<10)}
	source, err := m.Sheets.Read(content, file.Encoding, s.layout.familiar, s.take)
	if err == nil && s.header == nil {
		err = s.findHeader()
	}
	if err != nil {
		return Import{}, err
	}
	if s.Rows == 0 {
		return Import{}, core.Errorf(core.BadRequest, "The file has no rows to import. It needs a row of column names, with data below it.")
	}
	if s.Source = source; source.Format == ports.CSV {
		s.Columns = s.Columns[:len(s.header)] // a longer row is a stray separator, not another column
	}
	s.Matching = s.layout.match(s.Columns)
	return s.Import, s.out.Flush()
}

// spooler finds a table's header, and surveys and writes the rows below it.
type spooler struct {
	Import
	layout *layout
	top    []ports.SheetRow
	header []string
	out    *bufio.Writer
	bytes  int
}

func (s *spooler) take(row ports.SheetRow) error {
	for len(row.Cells) > ports.MaxSheetColumns {
		if last := len(row.Cells) - 1; row.Cells[last] == "" {
			row.Cells = row.Cells[:last]
			continue
		}
		return core.Errorf(core.TooLarge, "Row %d has over %d columns, the most that can be imported.", row.Number, ports.MaxSheetColumns)
	}
	if s.header != nil {
		return s.add(row)
	}
	if s.top = append(s.top, row); len(s.top) == ports.HeaderRows {
		return s.findHeader()
	}
	return nil
}

// findHeader takes the first row with the most familiar names, or failing any, the first that is about as full as the fullest.
func (s *spooler) findHeader() error {
	var at, most, widest int
	for i, row := range s.top {
		if known := s.layout.familiar(row.Cells); known > most {
			at, most = i, known
		}
		widest = max(widest, countFilled(row.Cells))
	}
	// One familiar word may be a title, or a value.
	if most < 2 {
		at = slices.IndexFunc(s.top, func(row ports.SheetRow) bool {
			return 2*countFilled(row.Cells) > widest || (2*countFilled(row.Cells) == widest && s.layout.familiar(row.Cells) > 0)
		})
	}
	if at < 0 {
		return nil
	}
	s.header = s.top[at].Cells
	s.widen(len(s.header))
	for _, row := range s.top[at+1:] {
		if err := s.add(row); err != nil {
			return err
		}
	}
	return nil
}

func (s *spooler) widen(width int) {
	for i := len(s.Columns); i < width; i++ {
		column := Column{Heading: fmt.Sprint("Column ", i+1)}
		if i < len(s.header) && oneLine(s.header[i]) != "" {
			column.Heading = clip(oneLine(s.header[i]), 200)
		}
		s.Columns = append(s.Columns, column)
	}
}

func (s *spooler) add(row ports.SheetRow) error {
	if slices.Equal(row.Cells, s.header) || isFurniture(row.Cells) { // a report repeats its header on each page
		return nil
	}
	if s.Rows++; s.Rows > ports.MaxSheetRows {
		return ports.ErrTooManyRows
	}
	s.widen(len(row.Cells))
	for i, cell := range row.Cells {
		s.Columns[i].survey(row.Number, cell)
	}
	line, err := json.Marshal(row)
	if err != nil {
		return err
	}
	if s.bytes += len(line); s.bytes > ports.MaxUnpackedBytes { // a workbook can repeat one long text at no cost
		return ports.ErrUnpackedSize
	}
	_, err = s.out.Write(append(line, '\n'))
	return err
}

func countFilled(cells []string) (n int) {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

// rowReader turns a spool into entries, outside any transaction.
type rowReader struct {
	*interpreter
	lines    *bufio.Reader
	position int64
	// ready are the entries that have been read and not yet dealt with.
	ready []*entry
}

// fill reads until there are so many entries ready, or no more.
func (r *rowReader) fill(entries int) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // on a goroutine of its own, one odd row would end the server
			err = fmt.Errorf("read the spool at byte %d: panic: %v\n%s", r.position, cause, debug.Stack())
		}
	}()
	for len(r.ready) < entries {
		line, err := r.lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) && len(line) == 0 {
			return nil
		}
		var row ports.SheetRow
		if err == nil {
			err = json.Unmarshal(line, &row)
		}
		if err != nil {
			return fmt.Errorf("read the spool at byte %d: %w", r.position, err)
		}
		r.position += int64(len(line))
		e := r.interpret(row)
		if e.end = r.position; len(e.problems) == 0 {
			e.call = r.prepare(e.input)
		}
		r.ready = append(r.ready, e)
	}
	return nil
}
