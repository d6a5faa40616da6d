package pgtemp

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestACrashGivesNoWarningAndKeepsWhatWasCommitted(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx := t.Context()
	s, err := Start(ctx)
	if errors.Is(err, ErrNotInstalled) {
		t.Skip(err)
	}
	must(err)
	defer func() { must(s.Stop(ctx)) }()
	db, err := sql.Open("pgx", s.URL)
	must(err)
	defer db.Close()
	db.SetMaxIdleConns(0)
	_, err = db.ExecContext(ctx, "CREATE TABLE kept AS SELECT 7 AS n")
	must(err)

	must(s.Crash(ctx))
	var n int
	must(db.QueryRowContext(ctx, "SELECT n FROM kept").Scan(&n))
	text, err := os.ReadFile(filepath.Join(s.dir, "log"))
	must(err)
	if log := string(text); n != 7 || !strings.Contains(log, "automatic recovery") || strings.Contains(log, "shutdown request") {
		t.Errorf("read %d after:\n%s", n, log)
	}
}
