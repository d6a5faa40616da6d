package imports

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"math/bits"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// shift is how long one job works before it queues the next, so that its timeout, and with that the wait after a crash, can be short.
const shift = 15 * time.Second

var importJob = ports.JobKind[importRef]{
	Name: "run_import", Workers: 2, MaxAttempts: 10, Timeout: time.Minute,
	Backoff: func(attempt int) time.Duration { return time.Duration(attempt*attempt) * time.Second },
}

// The work is audited apart from the calls that ask for it.
var (
	runImport      = op.Spec{Name: "run_import", Kind: op.Write, Areas: inSettings}
	removeImported = op.Spec{Name: "remove_imported", Kind: op.Write, Areas: inSettings}
)

// errOvertaken means that someone else has moved the import on. Each batch checks, so no row is ever dealt with twice.
var errOvertaken = errors.New("another process is working on the import")

// Worker runs imports and undoes them.
func (m *Module) Worker() ports.Worker {
	return importJob.Worker(func(ctx context.Context, attempt ports.Attempt, ref importRef) error {
		imp, err := m.work(ctx, attempt.Actor, ref.ImportID, shift, func(Import) {})
		switch {
		case errors.Is(err, errOvertaken), err == nil && imp.Status.Busy():
			return m.Runner.Write(ctx, attempt.Actor, &runImport, func(ctx context.Context) error { return importJob.Enqueue(ctx, m.Jobs, ref) })
		case err != nil && attempt.Last:
			return errors.Join(err, m.stop(ctx, attempt.Actor, ref.ImportID, "It kept failing on the server, whose log says why."))
		}
		return err
	})
}

const (
	// A server takes about a second to notice a job that another process queued.
	serverPatience = 2500 * time.Millisecond
	// longestPoll is a little more than SQLite ever sleeps between tries for the write lock.
	longestPoll = 110 * time.Millisecond
)

// Finish sees a started import to its end from outside the server. It leaves a long one to a
// server that is running, where it takes turns with other writes, and otherwise does the work itself.
func (m *Module) Finish(ctx context.Context, firm core.Firm, importID string, progress func(Import)) error {
	system, moved, version := core.SystemActor(firm), time.Now(), int64(0)
	for {
		imp, err := m.load(ctx, system, importID)
		if err != nil {
			return err
		}
		if progress(imp); !imp.Status.Busy() {
			return nil
		}
		if imp.Version != version {
			moved, version = time.Now(), imp.Version
		}
		if imp.Rows <= batchRows || time.Since(moved) > serverPatience {
			if _, err := m.work(ctx, system, importID, 24*time.Hour, givingWay(ctx, progress)); err == nil {
				continue
			} else if !errors.Is(err, errOvertaken) {
				return err
			}
		}
		if err := pause(ctx, longestPoll); err != nil {
			return err
		}
	}
}

// givingWay leaves gaps between batches, in which a server that is there after all can write, and take over.
func givingWay(ctx context.Context, progress func(Import)) func(Import) {
	rested := time.Now()
	return func(imp Import) {
		if progress(imp); time.Since(rested) > time.Second {
			_ = pause(ctx, longestPoll) // the work sees a context that has ended
			rested = time.Now()
		} else if imp.Rows <= batchRows && imp.Status.Busy() {
			_ = pause(ctx, turn)
		}
	}
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (m *Module) load(ctx context.Context, system *core.Actor, id string) (imp Import, err error) {
	err = m.Runner.Read(ctx, system, &getImport, func(ctx context.Context) error {
		imp, err = m.Store.Get(ctx, id)
		return err
	})
	return imp, err
}

// step does one batch, as a member, and returns the import as it then stands.
type step func(ctx context.Context, member *core.Actor, imp Import) (Import, error)

// work does batches for about so long. A refusal, such as of a member who has since been disabled, stops the import.
func (m *Module) work(ctx context.Context, system *core.Actor, id string, most time.Duration, progress func(Import)) (Import, error) {
	imp, err := m.load(ctx, system, id)
	if err != nil || !imp.Status.Busy() {
		return imp, err
	}
	next, status := step(m.withdrawSome), imp.Status
	if status == Running {
		var spool io.ReadSeekCloser
		if spool, err = m.openSpool(ctx, imp); err == nil {
			defer spool.Close()
			next = m.importer(spool)
		}
	}
	for began := time.Now(); err == nil && imp.Status == status && time.Since(began) < most; {
		var member *core.Actor
		if member, err = m.Actors.ByID(ctx, core.Member, imp.WorkerID); err != nil {
			break
		}
		member.Via = imp.Via
		if imp, err = next(ctx, member, imp); err == nil {
			progress(imp)
			err = ctx.Err()
		}
	}
	if err == nil || core.IsFault(err) {
		return imp, err
	}
	imp.Status = Stopped
	return imp, m.stop(ctx, system, id, core.AsError(err).Message)
}

func (m *Module) stop(ctx context.Context, system *core.Actor, id, reason string) error {
	return m.Runner.Write(ctx, system, &runImport, func(ctx context.Context) error {
		imp, err := m.Store.Get(ctx, id)
		if err != nil || !imp.Status.Busy() {
			return err
		}
		imp.Status, imp.Reason = Stopped, reason
		return m.Store.Update(ctx, &imp)
	})
}

// advance runs one batch under the import's lock, and stores the progress with it.
func (m *Module) advance(ctx context.Context, member *core.Actor, spec *op.Spec, was Import, batch func(context.Context, *Import) error) (imp Import, err error) {
	err = m.Dispatcher().Batch(ctx, member, spec, func(ctx context.Context) error {
		if imp, err = m.Store.Get(ctx, was.ID); err != nil {
			return err
		}
		if imp.Version != was.Version {
			return errOvertaken
		}
		if err := batch(ctx, &imp); err != nil {
			return err
		}
		return m.Store.Update(ctx, &imp)
	})
	return imp, err
}

func (m *Module) newRowReader(ctx context.Context, member *core.Actor, imp Import, spool io.ReadSeeker) (*rowReader, error) {
	in, err := m.newInterpreter(ctx, member, imp)
	if err == nil {
		_, err = spool.Seek(imp.Position, io.SeekStart)
	}
	return &rowReader{interpreter: in, lines: bufio.NewReaderSize(spool, 64<<10), position: imp.Position}, err
}

func (m *Module) importer(spool io.ReadSeeker) step {
	var rows *rowReader
	return func(ctx context.Context, member *core.Actor, imp Import) (_ Import, err error) {
		if rows == nil {
			if rows, err = m.newRowReader(ctx, member, imp, spool); err != nil {
				return imp, err
			}
		}
		if err := rows.fill(batchRows); err != nil {
			return imp, err
		}
		// The next batch is read on another core meanwhile.
		ready, filled := rows.ready, make(chan error, 1)
		go func() { filled <- rows.fill(2 * batchRows) }()
		var verdicts []verdict
		made := imp.Made
		imp, err = m.advance(ctx, member, &runImport, imp, func(ctx context.Context, imp *Import) error {
			awaited, err := m.Store.Awaited(ctx)
			if err == nil {
				verdicts, err = m.batch(ctx, ready[:min(len(ready), batchRows)], nil, awaited)
			}
			if err != nil {
				return err
			}
			return m.record(ctx, imp, verdicts)
		})
		err = cmp.Or(err, <-filled)
		rows.ready = rows.ready[len(verdicts):]
		if err == nil && bits.Len(uint(imp.Made/fewRows)) > bits.Len(uint(made/fewRows)) { // each time that it doubles
			if err := m.Runner.Read(ctx, member, &runImport, m.Store.Grown); err != nil {
				m.Log.WarnContext(ctx, "the import goes on without new statistics, and may be slow", "error", err)
			}
		}
		return imp, err
	}
}

func (m *Module) record(ctx context.Context, imp *Import, verdicts []verdict) error {
	var receipts []Receipt
	var bad []BadRow
	for _, v := range verdicts {
		imp.count(v)
		if imp.Position = v.end; v.outcome == Made {
			receipts = append(receipts, v.receipt)
		} else if v.outcome == Bad {
			bad = append(bad, v.badRow())
		}
	}
	if imp.Handled() == imp.Rows {
		imp.Status = Done
	} else if len(verdicts) == 0 {
		return core.Errorf(core.Conflict, "The stored copy of the file ends early. Upload it again.")
	}
	if err := m.Store.AddReceipts(ctx, receipts); err != nil {
		return err
	}
	return m.Store.AddBadRows(ctx, imp.ID, bad)
}

// withdrawSome undoes the last rows first, so that a client of several claims goes with the one that brought them.
func (m *Module) withdrawSome(ctx context.Context, member *core.Actor, imp Import) (Import, error) {
	return m.advance(ctx, member, &removeImported, imp, func(ctx context.Context, imp *Import) error {
		began := time.Now()
		receipts, err := m.Store.LastReceipts(ctx, imp.ID, imp.Kept, batchRows)
		if err != nil {
			return err
		}
		if len(receipts) == 0 {
			imp.Status = Undone
		}
		for _, receipt := range receipts {
			switch removed, err := m.Store.Withdraw(ctx, imp.Kind, receipt); {
			case err != nil:
				return err
			case removed:
				imp.Removed++
			default:
				imp.Kept++
			}
			if time.Since(began) > batchTime {
				break
			}
		}
		return nil
	})
}
