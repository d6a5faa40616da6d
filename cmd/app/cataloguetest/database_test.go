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
	tallies  *sql.Stmt
	openJobs *sql.Stmt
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

	for _, row := range db.texts(t, catalogue) {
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
	db.tallies, err = db.pool.PrepareContext(t.Context(), strings.Join(tallies, " UNION ALL "))
	must(t, err)
	db.openJobs, err = db.pool.PrepareContext(t.Context(), "SELECT count(*) FROM river_job WHERE state IN ('available', 'running', 'retryable', 'scheduled')")
	must(t, err)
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

func (db *database) texts(t *testing.T, query string, values ...any) (texts []string) {
	t.Helper()
	rows, err := db.pool.QueryContext(t.Context(), query, values...)
	must(t, err)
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

// mentioned returns those of the identifiers in the text that one of the queries selects, as id.
func (db *database) mentioned(t *testing.T, text string, queries []string, values ...any) []string {
	t.Helper()
	found := slices.Compact(slices.Sorted(slices.Values(identifier.FindAllString(text, -1))))
	if len(found) == 0 {
		return nil
	}
	return db.texts(t, "SELECT id FROM ("+strings.Join(queries, " UNION ALL ")+") AS known WHERE id IN ('"+strings.Join(found, "', '")+"')", values...)
}

// ofFirm returns the ids in the text that are of the firm's records.
func (s *stage) ofFirm(t *testing.T, text string) []string {
	t.Helper()
	var queries []string
	for table, columns := range s.columns {
		if slices.Contains(columns, "id") {
			queries = append(queries, "SELECT id FROM "+table+" WHERE firm_id = $1")
		}
	}
	return s.mentioned(t, text, queries, s.ID)
}

// ofTeam returns the identifiers in the text that are of the team's claims, of what hangs on them, or of their parties.
func (s *stage) ofTeam(t *testing.T, text string) []string {
	t.Helper()
	const onClaims = " r JOIN claims c ON c.firm_id = r.firm_id AND c.id = r.claim_id WHERE r.firm_id = $1 AND c.team_id = $2"
	queries := []string{
		"SELECT id FROM claims WHERE firm_id = $1 AND team_id = $2",
		"SELECT claim_number FROM claims WHERE firm_id = $1 AND team_id = $2",
		"SELECT r.contact_id FROM parties" + onClaims,
	}
	for table, columns := range s.columns {
		if slices.Contains(columns, "claim_id") && slices.Contains(columns, "id") {
			queries = append(queries, "SELECT r.id FROM "+table+onClaims)
		}
	}
	return s.mentioned(t, text, queries, s.ID, s.team)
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
