package imports

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

var inSettings = op.In(core.AreaSettings)

var uploadImport = op.Spec{
	Name: "upload_import", Title: "Upload a spreadsheet",
	Description: "Reads a CSV or XLSX file of up to 3 MiB and matches its columns. Nothing is made until start_import. The web app and admin import take larger files.",
	Kind:        op.Write, Areas: inSettings,
}

// File names a spreadsheet and says what its rows are.
type File struct {
	Kind     Kind               `json:"kind" is:"required"`
	FileName string             `json:"file_name" is:"required,max=255"`
	Encoding ports.TextEncoding `json:"encoding" is:"default=utf-8" doc:"Of a CSV file with no byte-order mark."`
}

type uploadInput struct {
	File
	Content []byte `json:"content_base64" is:"required,max=3145728"`
}

func (m *Module) stageUpload(ctx context.Context, in uploadInput) (Import, error) {
	return m.stage(ctx, in.File, bytes.NewReader(in.Content))
}

func (m *Module) upload(ctx context.Context, _ uploadInput, imp Import) (Import, error) {
	imp.Author = core.ActorOf(ctx).Party
	err := m.recall(ctx, &imp)
	if err == nil {
		err = m.Store.Insert(ctx, &imp)
	}
	return imp, err
}

// recalledImports is how far back an upload looks for its own columns.
const recalledImports = 25

// recall matches a file's columns as they were last time, so that a correction also holds for
// its bad rows and for a second run. An import that was undone may have been matched wrongly.
func (m *Module) recall(ctx context.Context, imp *Import) error {
	recent, err := m.Store.Started(ctx, core.PageQuery{Limit: recalledImports})
	for _, earlier := range recent.Data {
		if earlier.Status != Undoing && earlier.Status != Undone && imp.follow(earlier) {
			break
		}
	}
	return err
}

// Upload is upload_import for a stream of any allowed size.
func (m *Module) Upload(ctx context.Context, actor *core.Actor, file File, content io.Reader) (imp Import, err error) {
	if err := m.Runner.Read(ctx, actor, &uploadImport, func(ctx context.Context) error {
		if file, err = op.Check(file); err == nil {
			imp, err = m.stage(ctx, file, content)
		}
		return err
	}); err != nil {
		return imp, err
	}
	err = m.Runner.Write(ctx, actor, &uploadImport, func(ctx context.Context) error {
		imp, err = m.upload(ctx, uploadInput{}, imp)
		return err
	})
	return imp, err
}

type importRef struct {
	ImportID string `json:"import_id" is:"required"`
}

var matchColumns = op.Spec{
	Name: "match_import_columns", Title: "Match an import's columns",
	Description: "Corrects which field each column of an uploaded file goes to.",
	Kind:        op.Write, Areas: inSettings, Overwrites: true,
}

type matchInput struct {
	importRef
	Fields []string `json:"matching" is:"required,max=500" doc:"A field for each column, in order, or note."`
}

func (m *Module) match(ctx context.Context, in matchInput) (Import, error) {
	imp, err := m.Store.Get(ctx, in.ImportID)
	if err != nil {
		return imp, err
	}
	if imp.Status != Draft {
		return imp, core.Errorf(core.Conflict, "This import has started, so its columns are settled. Undo it and upload the file again.")
	}
	if err := imp.rematch(in.Fields); err != nil {
		return imp, err
	}
	err = m.Store.Update(ctx, &imp)
	return imp, err
}

var startImport = op.Spec{
	Name: "start_import", Title: "Start an import",
	Description: "Imports an uploaded file's good rows in the background, or goes on with an import that stopped. Follow it with get_import.",
	Kind:        op.Write, Areas: inSettings,
}

func (m *Module) start(ctx context.Context, in importRef) (Import, error) {
	imp, err := m.Store.Get(ctx, in.ImportID)
	if err != nil {
		return imp, err
	}
	if imp.Status != Draft && !imp.Resumable() {
		return imp, core.Errorf(core.Conflict, "This import has been started already. To run the file again, upload it again.")
	}
	if err := imp.fault(); err != nil {
		return imp, err
	}
	return m.queue(ctx, imp, Running)
}

var undoImport = op.Spec{
	Name: "undo_import", Title: "Undo an import",
	Description: "Removes, in the background, the records that an import made, except those that anybody has changed or added to since. It also ends one that is running.",
	Kind:        op.Write, Areas: inSettings,
}

func (m *Module) undo(ctx context.Context, in importRef) (Import, error) {
	imp, err := m.Store.Get(ctx, in.ImportID)
	if err != nil {
		return imp, err
	}
	if imp.Status == Draft || imp.Status == Undoing || imp.Status == Undone {
		return imp, core.Errorf(core.Conflict, "There is nothing to undo: this import's status is %s.", imp.Status)
	}
	return m.queue(ctx, imp, Undoing)
}

func (m *Module) queue(ctx context.Context, imp Import, status Status) (Import, error) {
	if err := core.Require(ctx, layouts[imp.Kind].area, core.Write); err != nil {
		return imp, err
	}
	actor := core.ActorOf(ctx)
	imp.Status, imp.Reason, imp.WorkerID, imp.Via = status, "", actor.ID, actor.Via
	if err := m.Store.Update(ctx, &imp); err != nil {
		return imp, err
	}
	return imp, importJob.Enqueue(ctx, m.Jobs, importRef{imp.ID})
}

var getImport = op.Spec{
	Name: "get_import", Title: "Get an import",
	Description: "How far an import has come, its unmatched columns, and its first 100 bad rows.",
	Kind:        op.Read, Areas: inSettings, Snapshot: true,
}

// Report is an import with what a person should know of it.
type Report struct {
	Import
	UnmatchedColumns []string `json:"unmatched_columns"`
	Remarks          []string `json:"remarks"`
	BadRows          []BadRow `json:"bad_rows"`
}

func (m *Module) get(ctx context.Context, in importRef) (Report, error) {
	imp, err := m.Store.Get(ctx, in.ImportID)
	if err != nil {
		return Report{}, err
	}
	bad, err := m.Store.BadRows(ctx, imp.ID, 0, shownBadRows)
	return imp.report(bad), err
}

var listImports = op.Spec{
	Name: "list_imports", Title: "List imports",
	Description: "The imports that have been started, newest first.",
	Kind:        op.Read, Areas: inSettings,
}

func (m *Module) list(ctx context.Context, in core.PageQuery) (core.Page[Import], error) {
	return m.Store.Started(ctx, in)
}

// The columns that a file of bad rows starts with. An import passes over them.
const (
	rowHeading     = "Import row"
	problemHeading = "Import problem"
)

// WriteBadRows writes an import's bad rows, with their causes, as a CSV file that can be fixed and imported.
func (m *Module) WriteBadRows(ctx context.Context, actor *core.Actor, importID string, to io.Writer) error {
	spec := getImport
	spec.Snapshot = false // a slow download must not hold a connection
	return m.Runner.Read(ctx, actor, &spec, func(ctx context.Context) error {
		imp, err := m.Store.Get(ctx, importID)
		if err != nil {
			return err
		}
		earlier := imp.leading()
		columns := []ports.SheetColumn{{Heading: rowHeading}, {Heading: problemHeading}}
		for _, column := range imp.Columns[earlier:] {
			columns = append(columns, ports.SheetColumn{Heading: column.Heading})
		}
		return m.Sheets.Write(to, ports.CSV, columns, func(add func([]string) error) error {
			for after := 0; ; {
				rows, err := m.Store.BadRows(ctx, imp.ID, after, 1000)
				if err != nil || len(rows) == 0 {
					return err
				}
				for _, row := range rows {
					if err := add(slices.Concat([]string{strconv.Itoa(row.Row), row.Causes()}, row.Cells[min(earlier, len(row.Cells)):])); err != nil {
						return err
					}
					after = row.Row
				}
			}
		})
	})
}

// Causes is the row's problems in sentences.
func (r BadRow) Causes() string {
	sentences := make([]string, len(r.Problems))
	for i, problem := range r.Problems {
		sentences[i] = problem.String()
	}
	return strings.Join(sentences, " ")
}
