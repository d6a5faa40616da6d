package backuptest

import (
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/pgtemp"
)

func TestARefusedStartDoesNotBlockTheRestore(t *testing.T) {
	// The backup is older than this build, so even empty tables would be in its way.
	source := earlier(t)
	inspect(t, source).exec("CREATE VIEW secret_mark AS SELECT '' AS mark")
	backup := backUp(t, source)
	apptest.OnEachDatabase(t, func(t *testing.T, database string) {
		ctx, lost := t.Context(), empty(t, database)
		must(t, os.CopyFS(lost.DataDir, os.DirFS(source.DataDir)))
		files, _ := filepath.Glob(filepath.Join(lost.DataDir, app.DatabaseFile+"*"))
		for _, file := range files {
			must(t, os.Remove(file))
		}
		command := lost
		command.Data, command.MustExist = app.AnyData, true
		refusedStarts := func() {
			_, err := app.Open(ctx, lost)
			refused(t, err, "belongs to another Claimdesk database")
			_, err = app.Open(ctx, command)
			refused(t, err, "no Claimdesk data")
		}
		refusedStarts()
		_, err := app.Restore(ctx, lost, withManifest(t, backup, `"members":1`, `"members":2`)) // which leaves what a kill does
		refused(t, err, "found 1 rows of 2")
		refusedStarts()
		works(t, serve(t, restore(t, lost, backup)))
	})
}

func TestARestoreRefusesForeignTablesBeforeItWrites(t *testing.T) {
	if os.Getenv(pgtemp.URLVariable) == "" {
		t.Skip("no PostgreSQL")
	}
	t.Parallel()
	backup := backUp(t, apptest.NewServer(t, apptest.SQLite, func(*app.Config) {}).NewFirm(t).Config)
	target := empty(t, apptest.Postgres)
	db, err := sql.Open("pgx", target.DatabaseURL)
	must(t, err)
	defer db.Close()
	there := sqlite{t, db}
	for _, name := range []string{"contacts", "invoices_of_another_program"} {
		there.exec("CREATE TABLE %s (x int)", name)
		_, err = app.Restore(t.Context(), target, backup)
		refused(t, err, "not Claimdesk's, such as "+name)
		tables := there.texts("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
		if _, err := os.Stat(target.DataDir); err == nil || !slices.Equal(tables, []string{name}) {
			t.Errorf("the data folder was made, or the database has %v", tables)
		}
		there.exec("DROP TABLE %s", name)
	}
	restore(t, target, backup)
}

func TestARestoredServerHasNoBackupsYet(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, database string) {
		nightly := func(c *app.Config) { c.Backups = app.BackupsConfig{Dir: t.TempDir(), Keep: 7} }
		f := apptest.NewServer(t, database, nightly).NewFirm(t)
		_, err := f.BackUpIfDue(t.Context())
		must(t, err)
		backUp(t, f.Config)
		server := serve(t, restore(t, withTables(t, database), backUp(t, f.Config)), nightly)
		_, err = server.BackUpIfDue(t.Context()) // the server's own timer may get there first, so what counts is the folder
		must(t, err)
		if taken, _ := filepath.Glob(filepath.Join(server.Config.Backups.Dir, "nightly-*.zip")); len(taken) != 1 {
			t.Errorf("the restored server took %v", taken)
		}
		if status := f.Owner.At(server).Do("get_backup_status", nil); status.Str("last_by_hand_at") != "" || status.Str("restored_to") == "" {
			t.Errorf("the status is %s", status.Body)
		}
	})
}
