package store_test

import (
	"fmt"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

func TestPostgresIsToldOfTheRowsThatAnImportMakes(t *testing.T) {
	apptest.NeedPostgres(t)
	t.Parallel()
	f := apptest.NewServer(t, apptest.Postgres, nil).NewFirm(t)
	pool := connect(t, f.Config).Pool()
	if _, err := pool.ExecContext(t.Context(), "ALTER TABLE claims SET (autovacuum_enabled = false); CREATE TABLE stock (n int)"); err != nil {
		t.Fatal(err)
	}
	// Another application keeps its own table locked throughout.
	neighbour, err := pool.BeginTx(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer neighbour.Rollback() //nolint:errcheck // it wrote nothing
	if _, err := neighbour.ExecContext(t.Context(), "LOCK stock"); err != nil {
		t.Fatal(err)
	}
	file := []byte("File #,Insured\n")
	for n := range 70 {
		file = fmt.Appendf(file, "%d,Al Ray\n", n+1)
	}
	ref := apptest.Args{"import_id": f.Owner.Do("upload_import", apptest.Args{"kind": "claims", "file_name": "claims.csv", "content_base64": file}).ID()}
	f.Owner.Do("start_import", ref)
	f.Settle(t)
	f.Owner.Do("get_import", ref).Want("status", "done", "made", "70")
	var known int
	if err := pool.QueryRowContext(t.Context(), "SELECT CAST(reltuples AS int) FROM pg_class WHERE oid = CAST('claims' AS regclass)").Scan(&known); err != nil || known < 64 {
		t.Errorf("the planner knows of %d claims, %v", known, err)
	}
}
