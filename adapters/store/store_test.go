package store_test

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

func TestMain(m *testing.M) { apptest.Main(m) }

// connect opens a second connection to a server's database.
func connect(t *testing.T, config app.Config) *store.DB {
	t.Helper()
	open := func() (*store.DB, error) { return store.OpenSQLite(filepath.Join(config.DataDir, app.DatabaseFile)) }
	if config.DatabaseURL != "" {
		open = func() (*store.DB, error) { return store.OpenPostgres(t.Context(), config.DatabaseURL) }
	}
	db, err := open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestWritesThatShareACommitFailAlone(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		type input struct {
			Name string `json:"name"`
		}
		spec := op.Spec{Name: "make_team", Title: "Make", Description: "Makes.", Kind: op.Write, Areas: op.In(core.AreaSettings)}
		catalogue, err := op.NewCatalogue(op.New(spec, func(ctx context.Context, in input) (op.None, error) {
			err := store.Firms{}.InsertTeam(ctx, &ports.Team{Name: in.Name + core.NewID()})
			switch in.Name {
			case "panic":
				panic("a bug")
			case "fail":
				err = errors.New("a fault")
			}
			return op.None{}, err
		}))
		if err != nil {
			t.Fatal(err)
		}
		system, err := f.Actors.System(t.Context(), f.ID)
		if err != nil {
			t.Fatal(err)
		}
		dispatcher := op.NewDispatcher(catalogue, op.Parts{Runner: op.NewRunner(connect(t, f.Config), nil, time.Now), Replies: store.Replies{}, Log: slog.New(slog.DiscardHandler)})

		var calls sync.WaitGroup
		for i := range 60 {
			name := []string{"keep", "fail", "panic"}[i%3]
			calls.Go(func() {
				_, err := dispatcher.Call(t.Context(), system, spec.Name, op.Args{"name": op.Quote(name)}, op.Exact)
				if core.Is(err, core.Internal) == (name == "keep") {
					t.Errorf("%s: %v", name, err)
				}
			})
		}
		calls.Wait()
		f.Bot.Do("list_team_members", nil).Want("teams.#", "20", `teams.#(name%"keep*")#|#`, "20")
		f.Owner.Do("list_audit_entries", apptest.Args{"limit": 100}).Want(`data.#(operation=="make_team")#|#`, "20")
	})
}

func TestAStoreNeedsACallAndCannotWriteInARead(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		db := connect(t, f.Config)
		list := func(ctx context.Context) error { _, err := store.Firms{}.Members(ctx); return err }
		if list(t.Context()) == nil || db.Read(t.Context(), false, list) == nil {
			t.Error("members were read with no call")
		}
		ctx := core.WithCall(t.Context(), &core.Call{Actor: core.SystemActor(core.Firm{ID: f.ID})})
		if err := db.Read(ctx, true, list); err != nil {
			t.Error(err)
		}
		if db.Read(ctx, false, func(ctx context.Context) error { return store.Firms{}.InsertTeam(ctx, &ports.Team{Name: "A"}) }) == nil {
			t.Error("a team was written during a read")
		}
	})
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	apptest.EachAlone(t, nil, func(t *testing.T, f *apptest.Firm) {
		if _, err := connect(t, f.Config).Pool().ExecContext(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, TRUE)"); err != nil {
			t.Fatal(err)
		}
		if _, err := app.Open(t.Context(), f.Config); err == nil || !strings.Contains(err.Error(), "newer build") {
			t.Errorf("got %v", err)
		}
	})
}

func TestProcessesThatStartTogetherShareOneDatabase(t *testing.T) {
	config := app.Defaults()
	config.DataDir = filepath.Join(t.TempDir(), "my data #1?")
	var starts sync.WaitGroup
	for range 3 {
		starts.Go(func() {
			opened, err := app.Open(t.Context(), config)
			if err == nil {
				err = opened.Close()
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	starts.Wait()
	for _, name := range []string{".", app.DatabaseFile, "secret.key"} {
		if info, err := os.Stat(filepath.Join(config.DataDir, name)); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not its owner's alone: %v, %v", name, info, err)
		}
	}
}
