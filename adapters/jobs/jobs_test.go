package jobs_test

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/adapters/jobs"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/pgtemp"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/firms"
	"github.com/claimdesk/claimdesk/ports"
)

var greet = ports.JobKind[string]{Name: "greet", Workers: 2, MaxAttempts: 3, Timeout: 20 * time.Second,
	Backoff: func(attempt int) time.Duration { return time.Duration(attempt-1) * time.Hour }}

// rig is a database with two firms, and a queue in it.
type rig struct {
	t       *testing.T
	db      *store.DB
	url     string
	clock   *apptest.Clock
	queue   *jobs.Queue
	runner  *op.Runner
	actors  ports.Actors
	firmIDs []string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func each(t *testing.T, test func(t *testing.T, r *rig)) {
	t.Helper()
	apptest.OnEachDatabase(t, func(t *testing.T, database string) {
		r := &rig{t: t, clock: &apptest.Clock{}}
		r.clock.Set(apptest.Start)
		var err error
		if database == apptest.Postgres {
			var drop func() error
			r.url, drop, err = pgtemp.NewDatabase(context.Background(), os.Getenv(pgtemp.URLVariable))
			must(t, err)
			t.Cleanup(func() { must(t, drop()) })
			r.db, err = store.OpenPostgres(t.Context(), r.url)
		} else {
			r.db, err = store.OpenSQLite(filepath.Join(t.TempDir(), "jobs.db"))
		}
		must(t, err)
		t.Cleanup(func() { must(t, r.db.Close()) })
		r.queue = r.open()
		must(t, r.db.Migrate(t.Context(), nil, r.queue.Migrate))
		r.runner, r.actors = op.NewRunner(r.db, nil, r.clock.Now), firms.Actors{Directory: store.NewSystem(r.db)}
		founder := &firms.Module{Store: store.Firms{}, Runner: r.runner}
		for range 2 {
			firm, err := founder.Found(t.Context(), firms.NewFirm{Name: "Harborlight", OwnerName: "Olive", OwnerEmail: core.NewID() + "@example.com"})
			must(t, err)
			r.firmIDs = append(r.firmIDs, firm.ID)
		}
		test(t, r)
	})
}

func (r *rig) open() *jobs.Queue {
	queue, err := jobs.Open(r.t.Context(), r.db.Pool(), r.url, r.clock.Now, slog.New(slog.DiscardHandler))
	must(r.t, err)
	r.t.Cleanup(func() { must(r.t, queue.Close()) })
	return queue
}

// start works through a queue of its own, as another process would.
func (r *rig) start(run func(context.Context, ports.Attempt, string) error, chores ...ports.Chore) *jobs.Runner {
	runner, err := jobs.NewRunner(r.open(), r.actors, []ports.Worker{greet.Worker(run)}, chores)
	must(r.t, err)
	must(r.t, runner.Start(context.Background()))
	r.t.Cleanup(func() { must(r.t, runner.Stop(context.Background())) })
	return runner
}

// enqueue queues a job in a transaction that ends with outcome.
func (r *rig) enqueue(name string, at time.Time, outcome error) {
	err := r.runner.Write(r.t.Context(), core.SystemActor(core.Firm{ID: r.firmIDs[0]}), &op.Spec{Name: "test"}, func(ctx context.Context) error {
		return errors.Join(greet.EnqueueAt(ctx, r.queue, at, name), outcome)
	})
	if !errors.Is(err, outcome) {
		r.t.Fatal(err)
	}
}

func receive[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(time.Minute):
		t.Fatal("no job ran")
	}
	return value
}

func TestOnlyCommittedJobsRunAndNotBeforeTheirTime(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		ran := make(chan string, 3)
		runner := r.start(func(_ context.Context, attempt ports.Attempt, name string) error {
			ran <- name + " " + attempt.Actor.Firm.ID
			return nil
		})
		r.enqueue("undone", time.Time{}, errors.New("roll back"))
		r.enqueue("later", r.clock.Now().Add(time.Hour), nil)
		r.enqueue("now", time.Time{}, nil)
		first := receive(t, ran)
		must(t, runner.Settle(t.Context()))
		if first != "now "+r.firmIDs[0] || len(ran) > 0 {
			t.Fatalf("ran %q and %d more", first, len(ran))
		}
		r.clock.Advance(time.Hour)
		must(t, runner.Settle(t.Context()))
		if len(ran) != 1 || <-ran != "later "+r.firmIDs[0] {
			t.Error("the scheduled job did not run alone when its time came")
		}
		if err := greet.Enqueue(t.Context(), r.queue, "loose"); err == nil {
			t.Error("a job was queued outside a write")
		}
	})
}

func TestFailuresAndPanicsAreRetriedByTheClock(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		var attempts, lasts atomic.Int32
		runner := r.start(func(_ context.Context, attempt ports.Attempt, _ string) error {
			attempts.Add(1)
			if attempt.Last {
				lasts.Add(1)
			}
			if attempt.Number%2 == 1 {
				panic("a bug")
			}
			return errors.New("no answer")
		})
		r.enqueue("doomed", time.Time{}, nil)
		must(t, runner.Settle(t.Context()))
		for _, step := range []struct {
			wait            time.Duration
			attempts, lasts int32
		}{{time.Second, 2, 0}, {59 * time.Minute, 2, 0}, {time.Minute, 3, 1}, {100 * time.Hour, 3, 1}} {
			r.clock.Advance(step.wait)
			must(t, runner.Settle(t.Context()))
			if attempts.Load() != step.attempts || lasts.Load() != step.lasts {
				t.Fatalf("%d attempts, %d of them the last; want %+v", attempts.Load(), lasts.Load(), step)
			}
		}
	})
}

func TestAJobThatOutlastsShutdownRunsAgainAtNoCost(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		began := make(chan int, 1)
		first := r.start(func(ctx context.Context, attempt ports.Attempt, _ string) error {
			began <- attempt.Number
			<-ctx.Done()
			return errors.New("cut short")
		})
		r.enqueue("slow", time.Time{}, nil)
		receive(t, began)
		expired, cancel := context.WithCancel(t.Context())
		cancel()
		must(t, first.Stop(expired))
		r.start(func(_ context.Context, attempt ports.Attempt, _ string) error { began <- attempt.Number; return nil })
		if number := receive(t, began); number != 1 {
			t.Errorf("ran again as attempt %d", number)
		}
	})
}

func TestAJobThatADeadProcessLeftRunningIsRescuedWithinMinutes(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		r.clock.Set(time.Now().Add(-2 * time.Minute)) // the rescuer goes by the wall clock
		r.enqueue("orphan", time.Time{}, nil)
		_, err := r.db.Pool().ExecContext(t.Context(), "UPDATE river_job SET state = 'running', attempt = 3, attempted_at = scheduled_at")
		must(t, err)
		r.clock.Set(time.Now())
		ran := make(chan ports.Attempt, 1)
		runner := r.start(func(_ context.Context, attempt ports.Attempt, _ string) error { ran <- attempt; return nil })
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		must(t, runner.Settle(ctx))
		r.clock.Advance(2 * time.Hour)
		must(t, runner.Settle(ctx))
		if !receive(t, ran).Last {
			t.Error("the worker was not told that this is its last chance")
		}
	})
}

func TestChoresRunAtStartForEveryFirmDespiteAFailure(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		slices.Sort(r.firmIDs)
		visited := make(chan string, 4)
		runner := r.start(nil, ports.Chore{Name: "sweep", Every: time.Hour, Run: func(_ context.Context, actor *core.Actor) error {
			if visited <- actor.Firm.ID; actor.Firm.ID == r.firmIDs[0] {
				panic("a bug")
			}
			return nil
		}})
		if got := []string{receive(t, visited), receive(t, visited)}; !slices.Equal(got, r.firmIDs) {
			t.Errorf("visited %v, want %v", got, r.firmIDs)
		}
		if err := runner.RunChore(t.Context(), "sweep"); err == nil || !strings.Contains(err.Error(), r.firmIDs[0]) || len(visited) != 2 {
			t.Errorf("visited %d firms and reported %v", len(visited), err)
		}
	})
}

func TestAFirmsBacklogDoesNotHoldUpAnothersJob(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		const flood = 40
		for range flood {
			r.enqueue("flood", time.Time{}, nil)
		}
		slices.Reverse(r.firmIDs)
		r.enqueue("quiet", time.Time{}, nil)
		var waiting int
		must(t, r.queue.Backlog(t.Context(), func(_, _ string, jobs int) { waiting += jobs }))
		if waiting != flood+1 {
			t.Errorf("the backlog is %d", waiting)
		}
		ran := make(chan string, flood+1)
		r.start(func(_ context.Context, _ ports.Attempt, name string) error { ran <- name; return nil })
		for ahead := 0; receive(t, ran) != "quiet"; ahead++ {
			if ahead > flood/2 {
				t.Fatal("the other firm's job waited for the flood")
			}
		}
	})
}
