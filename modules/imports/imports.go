// Package imports brings claims, contacts and leads in from spreadsheets.
//
// An upload is read once, into a spool of plain rows. Each row then becomes one
// call of an ordinary operation, so it passes the checks that any write does.
package imports

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Kind is what a file's rows are.
type Kind string

// The kinds of record that can be imported.
const (
	Claims   Kind = "claims"
	Contacts Kind = "contacts"
	Leads    Kind = "leads"
)

// Values implements core.Enum.
func (Kind) Values() []string { return core.Names(Claims, Contacts, Leads) }

// Status is where an import stands.
type Status string

// A Draft has made nothing yet. A Stopped import says why, and keeps what it made.
const (
	Draft   Status = "draft"
	Running Status = "running"
	Done    Status = "done"
	Stopped Status = "stopped"
	Undoing Status = "undoing"
	Undone  Status = "undone"
)

// Busy reports whether there is work left to do.
func (s Status) Busy() bool { return s == Running || s == Undoing }

// Import is one file, and what has come of it.
type Import struct {
	core.Record
	Kind     Kind              `json:"kind"`
	FileName string            `json:"file_name"`
	Source   ports.SheetSource `json:"source" gorm:"serializer:json" audit:"-"`
	Columns  []Column          `json:"columns" gorm:"serializer:json" audit:"-"`
	// Matching is the field that each column goes to, or ToNote.
	Matching []string   `json:"matching" gorm:"serializer:json"`
	Rows     int        `json:"rows" gorm:"column:row_count"`
	Status   Status     `json:"status"`
	Reason   string     `json:"reason,omitempty"`
	Author   core.Party `json:"author" gorm:"embedded;embeddedPrefix:author_"`
	Tally
	// Removed and Kept are what undoing did with the records that were made.
	Removed int `json:"removed" audit:"-"`
	Kept    int `json:"kept" audit:"-"`

	// The work is done as the member who last asked for it.
	WorkerID string   `json:"-" audit:"-"`
	Via      core.Via `json:"-" audit:"-"`
	// Position is the byte of the spool that the import has reached.
	Position int64 `json:"-" audit:"-"`
}

// Tally counts rows by what came of them.
type Tally struct {
	Made        int `json:"made" audit:"-"`
	AlreadyHere int `json:"already_here" audit:"-"`
	Bad         int `json:"bad" audit:"-"`
	// Stateless and Nameless count the claims that were made with no state, and with no insured.
	Stateless int `json:"without_state,omitempty" audit:"-"`
	Nameless  int `json:"without_insured,omitempty" audit:"-"`
	// Strangers are some of the adjusters and teams that the file names and the firm lacks.
	Strangers []string `json:"unknown_names,omitempty" gorm:"serializer:json" audit:"-"`
}

// Handled is how many rows have been dealt with.
func (t Tally) Handled() int { return t.Made + t.AlreadyHere + t.Bad }

// Withdrawn is how many records undoing has dealt with.
func (i Import) Withdrawn() int { return i.Removed + i.Kept }

// Resumable reports whether an import has stopped with rows left, and no undoing begun.
func (i Import) Resumable() bool {
	return i.Status == Stopped && i.Withdrawn() == 0 && i.Handled() < i.Rows
}

// report adds what a person should know that stops no row.
func (i Import) report(bad []BadRow) Report {
	r := Report{Import: i, UnmatchedColumns: i.unmatched(), Remarks: []string{}, BadRows: core.NonNil(bad)}
	remark := func(format string, names []string) {
		if len(names) > 0 {
			r.Remarks = append(r.Remarks, fmt.Sprintf(format, strings.Join(names, ", ")))
		}
	}
	remark("Unmatched, and kept in a note on each record: %s.", r.UnmatchedColumns)
	remark("Not the name of exactly one member or team, so left unassigned and kept in the note: %s.", i.Strangers)
	if i.Stateless > 0 {
		r.Remarks = append(r.Remarks, fmt.Sprintf("Claims with no state, and so none of a state's legal deadlines until one is given: %d.", i.Stateless))
	}
	if i.Nameless > 0 {
		r.Remarks = append(r.Remarks, fmt.Sprintf("Claims with no insured, as when one cell is merged over several rows: %d.", i.Nameless))
	}
	remark("Only one sheet is imported. Save these as files of their own if they hold records too: %s.", i.Source.Unread)
	return r
}

// unmatched names the columns that hold something and are kept in a note.
func (i Import) unmatched() []string {
	headings := []string{}
	for n, column := range i.Columns {
		if i.Matching[n] == ToNote && column.Example != "" && !column.ours() {
			headings = append(headings, column.Heading)
		}
	}
	return headings
}

// Problem is why a row was not imported. Column is empty when no one cell is at fault.
type Problem struct {
	Column  string `json:"column"`
	Message string `json:"message"`
}

func (p Problem) String() string { return core.JoinWords(" ", p.Column, p.Message) + "." }

// BadRow is a row that was not imported, as it stood in the file.
type BadRow struct {
	Row      int       `json:"row" gorm:"column:line"`
	Problems []Problem `json:"problems" gorm:"serializer:json"`
	Cells    []string  `json:"-" gorm:"serializer:json"`
}

// Receipt ties a row to the record that it made, so that it makes no second one and can be undone.
type Receipt struct {
	// RowKey stands for which record the row is about, and Digest for all that it says.
	RowKey, Digest string
	ImportID       string
	Line           int
	RecordID       string
}

// Store keeps imports. A caller who is limited to some teams reaches only their own.
type Store interface {
	Get(ctx context.Context, id string) (Import, error)
	// Started lists all but drafts.
	Started(ctx context.Context, page core.PageQuery) (core.Page[Import], error)
	Insert(ctx context.Context, imp *Import) error
	Update(ctx context.Context, imp *Import) error
	// TakeTurn keeps the firm's other imports waiting until this write ends, so that each sees the other's receipts.
	TakeTurn(ctx context.Context) error
	// Awaited returns a way to ask, during a write, whether another may be waiting for it to end.
	Awaited(ctx context.Context) (func() bool, error)
	// Grown tells the database, outside a write, that tables may be much larger than it thinks.
	Grown(ctx context.Context) error
	// SweepLater has a blob deleted a day from now.
	SweepLater(ctx context.Context, blobKey string) error

	AddBadRows(ctx context.Context, importID string, rows []BadRow) error
	BadRows(ctx context.Context, importID string, afterRow, most int) ([]BadRow, error)

	// Receipts returns those that have one of the keys.
	Receipts(ctx context.Context, keys []string) ([]Receipt, error)
	AddReceipts(ctx context.Context, receipts []Receipt) error
	// LastReceipts returns an import's, from the end of its file, after skipping some.
	LastReceipts(ctx context.Context, importID string, skip, most int) ([]Receipt, error)
	// Withdraw removes a receipt, its record and what was made with that, unless anybody has touched the record or added to it.
	Withdraw(ctx context.Context, kind Kind, receipt Receipt) (removed bool, err error)

	Exists(ctx context.Context, kind Kind, id string) (bool, error)
	// Namesakes returns contacts with the same name, and the same email or else phone.
	Namesakes(ctx context.Context, keys ports.PersonKeys) ([]ports.Contact, error)
}

// Module holds the operations on imports, and does their work.
type Module struct {
	Store  Store
	Sheets ports.Sheets
	Blobs  ports.Blobs
	Jobs   ports.Jobs
	Actors ports.Actors
	Runner *op.Runner
	Log    *slog.Logger
	// Dispatcher is a function because the dispatcher is made after the modules.
	Dispatcher func() *op.Dispatcher
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{
		op.NewPrepared(uploadImport, m.stageUpload, m.upload),
		op.New(matchColumns, m.match),
		op.New(previewImport, m.preview),
		op.New(startImport, m.start),
		op.New(getImport, m.get),
		op.New(listImports, m.list),
		op.New(undoImport, m.undo),
	}
}

const (
	// batchTime is how long one transaction takes on new rows. With its audit entries and commit, it holds the writer for under 50 ms.
	batchTime = 32 * time.Millisecond
	// longestBatch is how long it may go on while nobody is waiting. Fewer commits write each busy page fewer times.
	longestBatch = 200 * time.Millisecond
	// batchRows is the most that it takes.
	batchRows = 200
	// lookAhead is how many rows' receipts are fetched at once.
	lookAhead = 16
	// fewRows are so few that it does not matter how a database looks for one of them.
	fewRows = 64
	// shownBadRows is how many bad rows a reply lists.
	shownBadRows = 100
)
