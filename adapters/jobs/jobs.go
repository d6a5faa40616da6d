// Package jobs runs background work on River, in the same database as
// everything else, so that a job commits with the change that caused it.
package jobs

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/riverqueue/river/rivertype"

	"github.com/claimdesk/claimdesk/adapters/internal/sqltx"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// Queue implements ports.Jobs. Any process can queue work; a Runner does it.
type Queue struct {
	pool     *sql.DB
	turns    turns
	driver   riverdriver.Driver[*sql.Tx]
	listener *pgxpool.Pool // nil on SQLite
	client   *river.Client[*sql.Tx]
	clock    clock
	log      *slog.Logger
}

// Open returns the queue in a database. postgresURL is empty for SQLite.
func Open(ctx context.Context, pool *sql.DB, postgresURL string, now func() time.Time, log *slog.Logger) (_ *Queue, err error) {
	q := &Queue{pool: pool, driver: riversqlite.New(pool), clock: now, log: log}
	if postgresURL != "" {
		// database/sql cannot LISTEN. This pool connects only when a Runner starts.
		if q.listener, err = pgxpool.New(ctx, postgresURL); err != nil {
			return nil, errors.New("the job queue cannot use the database URL") // err may quote the password
		}
		q.driver = riverdatabasesql.NewWithPgxListener(pool, q.listener)
	}
	if q.client, err = river.NewClient(q.driver, q.config()); err != nil {
		return nil, errors.Join(err, q.Close())
	}
	return q, nil
}

func (q *Queue) config() *river.Config {
	return &river.Config{
		Logger: slog.New(warnings{q.log.Handler()}),
		Test:   river.TestConfig{Time: q.clock},
		// A job queued within this time of the last is not announced, and may wait for the next poll.
		FetchCooldown: river.FetchCooldownMin,
	}
}

// Close releases what Open took. The pool that it was given stays open.
func (q *Queue) Close() error {
	if q.listener != nil {
		q.listener.Close()
	}
	return nil
}

// Migrate brings River's tables up to date.
func (q *Queue) Migrate(ctx context.Context) error {
	migrator, err := rivermigrate.New(q.driver, &rivermigrate.Config{Logger: q.config().Logger})
	if err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return fmt.Errorf("migrate the job queue: %w", err)
	}
	return nil
}

// Enqueue implements ports.Jobs.
func (q *Queue) Enqueue(ctx context.Context, job ports.Job) error {
	tx := sqltx.From(ctx)
	if tx == nil {
		return fmt.Errorf("the job %s was queued outside a write", job.Spec.Name)
	}
	firmID, opts := core.ActorOf(ctx).Firm.ID, insertOpts(job.Spec)
	opts.Priority = q.turns.priority(firmQueue{firmID, job.Spec.Name}, q.clock())
	if job.At.After(core.Now(ctx)) {
		opts.ScheduledAt = job.At
	}
	_, err := q.client.InsertTx(ctx, tx, envelope{kind: job.Spec.Name, FirmID: firmID, Args: job.Args}, opts)
	return err
}

// insertOpts allows one attempt more than the spec does. It is used only when
// the process dies during the last, so that the worker can still record how the job ended.
func insertOpts(spec ports.JobSpec) *river.InsertOpts {
	return &river.InsertOpts{Queue: spec.Name, MaxAttempts: max(spec.MaxAttempts, 1) + 1}
}

// envelope is what River stores for a job of any kind.
type envelope struct {
	kind   string
	FirmID string          `json:"firm_id,omitempty"`
	Args   json.RawMessage `json:"args,omitempty"`
}

// Kind implements river.JobArgs.
func (e envelope) Kind() string { return e.kind }

// clock makes River read the app's clock, and never the database's.
type clock func() time.Time

func (c clock) Now() time.Time       { return c() }
func (c clock) NowOrNil() *time.Time { return new(c().UTC()) }

// warnings drops River's running commentary.
type warnings struct{ slog.Handler }

func (w warnings) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}

// Handle drops the complaint that a queue's row is missing. River deletes rows a day behind the
// wall clock, as after a machine's long sleep, and puts them back. They hold only a pause, which we never set.
func (w warnings) Handle(ctx context.Context, record slog.Record) error {
	if strings.HasSuffix(record.Message, "Error fetching queue settings") {
		for attr := range record.Attrs {
			if attr.Key == "err" && attr.Value.String() == rivertype.ErrNotFound.Error() {
				return nil
			}
		}
	}
	return w.Handler.Handle(ctx, record)
}
