package cataloguetest

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
)

// database looks into a server's tables. It finds them by their columns, so a new one is watched at once.
type database struct {
	pool     *sql.DB
	postgres bool
	columns  map[string][]string // of each table that has a firm_id

	tallies, openJobs, firmIDs, teamIDs *sql.Stmt
}

func openDatabase(t *testing.T, config app.Config) *database {
	t.Helper()
	db := &database{postgres: config.DatabaseURL != "", columns: map[string][]string{}}
	driver, source := "sqlite", filepath.Join(config.DataDir, app.DatabaseFile)+"?_pragma=busy_timeout(10000)"
	catalogue := "SELECT m.name || ' ' || c.name FROM sqlite_schema m, pragma_table_info(m.name) c WHERE m.type = 'table'"
	if db.postgres {
		driver, source = "pgx", config.DatabaseURL
		catalogue = "SELECT table_name || ' ' || column_name FROM information_schema.columns WHERE table_schema = current_schema()"
	}
	var err error
	db.pool, err = sql.Open(driver, source)
	must(t, err)
	t.Cleanup(func() { must(t, db.pool.Close()) })
	if db.pool.SetMaxOpenConns(1); db.postgres {
		db.exec(t, "SET plan_cache_mode = force_generic_plan") // planning the long unions below takes ten times as long as running them
	}

	rows, err := db.pool.QueryContext(t.Context(), catalogue)
	must(t, err)
	for _, row := range texts(t, rows) {
		table, column, _ := strings.Cut(row, " ")
		db.columns[table] = append(db.columns[table], column)
	}
	tallies := []string{`SELECT 'jobs', count(*), 0 FROM river_job WHERE args ->> 'firm_id' = $1`}
	for table, columns := range db.columns {
		// A file is noted as pending before its transaction, so that it can be swept away if that fails.
		// The request log has refusals too.
		if !slices.Contains(columns, "firm_id") || slices.Contains([]string{"pending_blobs", "request_log", "usage_days"}, table) {
			delete(db.columns, table)
			continue
		}
		edits := "0"
		if table == "counters" {
			edits = "value"
		} else if slices.Contains(columns, "version") {
			edits = "version"
		}
		tallies = append(tallies, fmt.Sprintf("SELECT '%s', count(*), coalesce(sum(%s), 0) FROM %[1]s WHERE firm_id = $1", table, edits))
	}
	db.tallies = db.prepare(t, strings.Join(tallies, " UNION ALL "))
	db.openJobs = db.prepare(t, "SELECT count(*) FROM river_job WHERE state IN ('available', 'running', 'retryable', 'scheduled')")
	db.prepareLookups(t)
	return db
}

// settle is Settle, which costs far more than asking whether there is anything to wait for.
func (s *stage) settle(t *testing.T) {
	t.Helper()
	var open int
	if must(t, s.openJobs.QueryRowContext(t.Context()).Scan(&open)); open > 0 {
		s.Settle(t)
	}
}

// tally changes whenever a table's rows do, since each edit raises a row's version.
type tally struct{ Rows, Versions int64 }

func (db *database) state(t *testing.T, firmID string) map[string]tally {
	t.Helper()
	rows, err := db.tallies.QueryContext(t.Context(), firmID)
	must(t, err)
	defer rows.Close()
	state := map[string]tally{}
	for rows.Next() {
		var table string
		var n tally
		must(t, rows.Scan(&table, &n.Rows, &n.Versions))
		state[table] = n
	}
	must(t, rows.Err())
	return state
}

func texts(t *testing.T, rows *sql.Rows) (texts []string) {
	t.Helper()
	defer rows.Close()
	for rows.Next() {
		var text string
		must(t, rows.Scan(&text))
		texts = append(texts, text)
	}
	must(t, rows.Err())
	return texts
}

func (db *database) exec(t *testing.T, statement string) {
	t.Helper()
	_, err := db.pool.ExecContext(t.Context(), statement)
	must(t, err)
}

// prepareLookups makes the statements of ofFirm and ofTeam, which are too long to plan at every call.
func (db *database) prepareLookups(t *testing.T) {
	t.Helper()
	const onClaims = " r JOIN claims c ON c.firm_id = r.firm_id AND c.id = r.claim_id WHERE r.firm_id = $1 AND c.team_id = $3"
	var ofFirm []string
	ofTeam := []string{
		"SELECT id FROM claims WHERE firm_id = $1 AND team_id = $3 AND id",
		"SELECT claim_number FROM claims WHERE firm_id = $1 AND team_id = $3 AND claim_number",
		"SELECT r.contact_id FROM parties" + onClaims + " AND r.contact_id",
	}
	for table, columns := range db.columns {
		if slices.Contains(columns, "id") {
			if ofFirm = append(ofFirm, "SELECT id FROM "+table+" WHERE firm_id = $1 AND id"); slices.Contains(columns, "claim_id") {
				ofTeam = append(ofTeam, "SELECT r.id FROM "+table+onClaims+" AND r.id")
			}
		}
	}
	among := " IN (SELECT value FROM json_each($2))"
	if db.postgres {
		among = " = ANY (ARRAY (SELECT json_array_elements_text($2)))"
	}
	db.firmIDs = db.prepare(t, strings.Join(ofFirm, among+" UNION ALL ")+among)
	db.teamIDs = db.prepare(t, strings.Join(ofTeam, among+" UNION ALL ")+among)
}

func (db *database) prepare(t *testing.T, query string) *sql.Stmt {
	t.Helper()
	statement, err := db.pool.PrepareContext(t.Context(), query)
	must(t, err)
	return statement
}

// mentioned returns those of the identifiers in the text that the lookup finds.
func (s *stage) mentioned(t *testing.T, text string, lookup *sql.Stmt, more ...any) []string {
	t.Helper()
	found := slices.Compact(slices.Sorted(slices.Values(identifier.FindAllString(text, -1))))
	if len(found) == 0 {
		return nil
	}
	rows, err := lookup.QueryContext(t.Context(), append([]any{s.ID, `["` + strings.Join(found, `","`) + `"]`}, more...)...)
	must(t, err)
	return texts(t, rows)
}

// ofFirm returns the ids in the text that are of the firm's records.
func (s *stage) ofFirm(t *testing.T, text string) []string {
	t.Helper()
	return s.mentioned(t, text, s.firmIDs)
}

// ofTeam returns the identifiers in the text that are of the team's claims, of what hangs on them, or of their parties.
func (s *stage) ofTeam(t *testing.T, text string) []string {
	t.Helper()
	return s.mentioned(t, text, s.teamIDs, s.team)
}

const sabotage = "sabotaged"

// prepareSabotage returns a way to make audited writes fail at their very end:
// on SQLite in the last statement, and on PostgreSQL in the commit itself.
func (db *database) prepareSabotage(t *testing.T) (sabotaged func(t *testing.T, work func())) {
	t.Helper()
	db.exec(t, "CREATE TABLE sabotage (armed INTEGER)")
	if db.postgres {
		db.exec(t, `CREATE FUNCTION sabotage() RETURNS trigger LANGUAGE plpgsql AS
			$$ BEGIN IF EXISTS (SELECT 1 FROM sabotage) THEN RAISE '`+sabotage+`'; END IF; RETURN NULL; END $$`)
		db.exec(t, `CREATE CONSTRAINT TRIGGER sabotage AFTER INSERT ON audit_entries
			INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION sabotage()`)
	} else {
		db.exec(t, `CREATE TRIGGER sabotage AFTER INSERT ON audit_entries
			WHEN EXISTS (SELECT 1 FROM sabotage) BEGIN SELECT RAISE(ABORT, '`+sabotage+`'); END`)
	}
	return func(t *testing.T, work func()) {
		t.Helper()
		db.exec(t, "INSERT INTO sabotage VALUES (1)")
		defer db.exec(t, "DELETE FROM sabotage")
		work()
	}
}
