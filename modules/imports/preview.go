package imports

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// previewRows is how many rows a preview shows.
const previewRows = 20

// Preview is what an import would do. Its tally and bad rows are of the rows that were tried.
type Preview struct {
	Report
	// Refusal says why the file cannot be imported as it is.
	Refusal string       `json:"refusal,omitempty"`
	Sample  []PreviewRow `json:"sample,omitempty"`
}

// PreviewRow is a row as it was understood.
type PreviewRow struct {
	BadRow
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	Values  []Value `json:"values"`
}

// Value is one thing that a record would hold.
type Value struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

var previewImport = op.Spec{
	Name: "preview_import", Title: "Preview an import",
	Description: "Tries the first 20 rows of an uploaded file and shows what each would make. Nothing is kept.",
	Kind:        op.Read, Areas: inSettings,
}

func (m *Module) preview(ctx context.Context, in importRef) (out Preview, err error) {
	imp, err := m.Store.Get(ctx, in.ImportID)
	if err != nil {
		return out, err
	}
	out = newPreview(imp)
	spool, err := m.openSpool(ctx, imp)
	if err == nil {
		defer spool.Close()
		err = m.rehearse(ctx, core.ActorOf(ctx), &out, spool, previewRows, func(Import) {})
	}
	if err != nil && !core.IsFault(err) {
		out.Refusal, err = core.AsError(err).Message, nil
	}
	return out, err
}

func newPreview(imp Import) Preview {
	imp.Tally, imp.Position = Tally{}, 0
	return Preview{Report: imp.report(nil)}
}

// DryRun tries every row of a file and stores nothing, not even the file: its rows go to scratch.
func (m *Module) DryRun(
	ctx context.Context, actor *core.Actor, file File, content io.Reader, fieldByHeading map[string]string,
	scratch io.ReadWriteSeeker, progress func(Import),
) (out Preview, err error) {
	if err := m.Runner.Read(ctx, actor, &uploadImport, func(context.Context) error { file, err = op.Check(file); return err }); err != nil {
		return out, err
	}
	imp, err := m.spool(file, content, scratch)
	if err == nil {
		err = m.Runner.Read(ctx, actor, &listImports, func(ctx context.Context) error { return m.recall(ctx, &imp) })
	}
	if err != nil {
		return out, err
	}
	fields, err := imp.Corrected(fieldByHeading)
	if err == nil {
		err = imp.rematch(fields)
	}
	if err != nil {
		return out, err
	}
	out = newPreview(imp)
	err = m.rehearse(ctx, actor, &out, scratch, imp.Rows, progress)
	return out, err
}

var errRehearsed = errors.New("only a rehearsal")

// turn is the wait between a rehearsal's batches. SQLite has no queue across processes, so a server needs a gap to write in.
const turn = 20 * time.Millisecond

// rehearse imports so many rows for real, and rolls each batch back.
func (m *Module) rehearse(ctx context.Context, actor *core.Actor, p *Preview, spool io.ReadSeeker, most int, progress func(Import)) error {
	if err := p.fault(); err != nil {
		return err
	}
	rows, err := m.newRowReader(ctx, actor, p.Import, spool)
	if err != nil {
		return err
	}
	for earlier := map[string]Receipt{}; ; {
		if err := rows.fill(min(batchRows, most-p.Handled())); err != nil || len(rows.ready) == 0 {
			return err
		}
		if p.Handled() > 0 {
			if err := pause(ctx, turn); err != nil {
				return err
			}
		}
		var verdicts []verdict
		if err := m.Dispatcher().Batch(ctx, actor, &runImport, func(ctx context.Context) (err error) {
			if verdicts, err = m.batch(ctx, rows.ready, earlier, func() bool { return true }); err != nil { // it cannot see a server that is waiting
				return err
			}
			return errRehearsed
		}); !errors.Is(err, errRehearsed) {
			return err
		}
		rows.ready = rows.ready[len(verdicts):]
		for _, v := range verdicts {
			if p.note(v); v.outcome == Made {
				earlier[v.key] = v.receipt
			}
		}
		p.Report = p.report(p.BadRows)
		progress(p.Import)
	}
}

func (p *Preview) note(v verdict) {
	if p.count(v); v.outcome == Bad && len(p.BadRows) < shownBadRows {
		p.BadRows = append(p.BadRows, v.badRow())
	}
	if len(p.Sample) == previewRows {
		return
	}
	row := PreviewRow{BadRow: v.badRow(), Name: v.name(), Outcome: v.outcome, Values: []Value{}}
	row.Problems = core.NonNil(row.Problems)
	for _, f := range v.layout.fields {
		input := f.name
		switch input {
		case "address":
			input = v.layout.line1
		case "notes":
			input = v.layout.note
		}
		if text := v.text(input); text != "" {
			row.Values = append(row.Values, Value{f.label, clip(text, 300)})
		}
	}
	p.Sample = append(p.Sample, row)
}
