package backuptest

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/pgtemp"
	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

const publicURL = "https://claims.example.com"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("want a refusal about %q, got %v", words, err)
	}
}

// settings also keep links the same from server to server.
func settings(t *testing.T) func(*app.Config) {
	t.Helper()
	configure := apptest.ForSamples(t)
	return func(c *app.Config) {
		configure(c)
		c.PublicURL = publicURL
	}
}

// empty returns the settings of a new data folder and database.
func empty(t *testing.T, database string) app.Config {
	t.Helper()
	config := app.Defaults()
	config.DataDir = filepath.Join(t.TempDir(), "data")
	config.Clock = atStart
	if database == apptest.Postgres {
		url, drop, err := pgtemp.NewDatabase(t.Context(), os.Getenv(pgtemp.URLVariable))
		must(t, err)
		t.Cleanup(func() { must(t, drop()) })
		config.DatabaseURL = url
	}
	return config
}

func backUp(t *testing.T, config app.Config) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "backup.zip")
	summary, err := app.Backup(t.Context(), config, path)
	if err != nil || len(summary.DamagedDocuments) > 0 {
		t.Fatalf("%+v: %v", summary, err)
	}
	return path
}

// withTables is empty, but as an interrupted restore leaves it. It saves migrating, for a backup that is no older than its tables.
func withTables(t *testing.T, database string) app.Config {
	t.Helper()
	config := apptest.Migrated(t, database)
	config.Clock = atStart
	return config
}

// atStart is no later than the clock of a server that is booted on the data.
func atStart() time.Time { return apptest.Start }

func restore(t *testing.T, config app.Config, path string) app.Config {
	t.Helper()
	_, err := app.Restore(t.Context(), config, path)
	must(t, err)
	return config
}

// serve boots a server on data that exists.
func serve(t *testing.T, data app.Config, more ...func(*app.Config)) *apptest.Server {
	t.Helper()
	return apptest.NewServer(t, apptest.SQLite, func(c *app.Config) {
		c.DataDir, c.DatabaseURL = data.DataDir, data.DatabaseURL
		for _, configure := range append([]func(*app.Config){settings(t)}, more...) {
			configure(c)
		}
	})
}

// read is a call, by the firm's bot or its owner.
type read struct {
	Operation string `json:"operation"`
	Args      args   `json:"args"`
	ByBot     bool   `json:"by_bot"`
}

func newScene(f *apptest.Firm) samples.Scene {
	as := func(c *apptest.Caller) func(string, args) gjson.Result {
		return func(operation string, in args) gjson.Result { return gjson.Parse(c.Do(operation, in).Body) }
	}
	s := samples.Scene{Team: f.NewTeam("Gulf Coast"), Member: f.NewMember(nil).ID, Today: core.DateOf(apptest.Start), Owner: as(f.Owner), Bot: as(f.Bot)}
	s.Claim = s.NewClaim()
	return s
}

// sqlite looks into a database without going through the product.
type sqlite struct {
	t  *testing.T
	db *sql.DB
}

func openSQLite(t *testing.T, path string) sqlite {
	t.Helper()
	db, err := sql.Open("sqlite", path+"?_pragma=busy_timeout(10000)")
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return sqlite{t, db}
}

func inspect(t *testing.T, config app.Config) sqlite {
	t.Helper()
	return openSQLite(t, filepath.Join(config.DataDir, app.DatabaseFile))
}

func (s sqlite) texts(format string, values ...any) (texts []string) {
	s.t.Helper()
	rows, err := s.db.QueryContext(s.t.Context(), fmt.Sprintf(format, values...))
	must(s.t, err)
	defer rows.Close()
	for rows.Next() {
		var text string
		must(s.t, rows.Scan(&text))
		texts = append(texts, text)
	}
	must(s.t, rows.Err())
	return texts
}

func (s sqlite) exec(format string, values ...any) {
	s.t.Helper()
	_, err := s.db.ExecContext(s.t.Context(), fmt.Sprintf(format, values...))
	must(s.t, err)
}
