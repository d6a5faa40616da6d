package backuptest

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/claimdesk/claimdesk/adapters/jobs"
	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/modules/firms"
)

// rewritten copies a backup, with each file as change returns it. Nil leaves one out.
func rewritten(t *testing.T, path string, change func(name string, content []byte) []byte) string {
	t.Helper()
	from, err := zip.OpenReader(path)
	must(t, err)
	defer from.Close()
	var out bytes.Buffer
	to := zip.NewWriter(&out)
	for _, file := range from.File {
		content, err := fs.ReadFile(from, file.Name)
		must(t, err)
		if content = change(file.Name, content); content != nil {
			w, err := to.CreateHeader(&zip.FileHeader{Name: file.Name}) // stored, which is quicker
			must(t, err)
			_, err = io.Copy(w, bytes.NewReader(content))
			must(t, err)
		}
	}
	path = filepath.Join(t.TempDir(), "changed.zip")
	must(t, errors.Join(to.Close(), os.WriteFile(path, out.Bytes(), 0o600)))
	return path
}

func withManifest(t *testing.T, path, pattern, replacement string) string {
	t.Helper()
	return rewritten(t, path, func(name string, content []byte) []byte {
		if name != "manifest.json" {
			return content
		}
		return regexp.MustCompile(pattern).ReplaceAll(content, []byte(replacement))
	})
}

// earlier returns a firm's SQLite data as a build that knew migrations only up to 48 would have left it.
func earlier(t *testing.T) app.Config {
	t.Helper()
	now, then := withTables(t, apptest.SQLite), empty(t, apptest.SQLite)
	opened, err := app.Open(t.Context(), now)
	must(t, err)
	_, err = opened.Firms.Found(t.Context(), firms.NewFirm{Name: "Gulfside", OwnerEmail: "ana@example.com"})
	must(t, errors.Join(err, opened.Close(), os.CopyFS(then.DataDir, os.DirFS(now.DataDir))))
	must(t, os.Remove(filepath.Join(then.DataDir, app.DatabaseFile)))

	db, files := inspect(t, then), os.DirFS("../../../adapters/store/migrations")
	foreign, err := fs.Glob(files, "*.postgres.sql")
	must(t, err)
	provider, err := goose.NewProvider(goose.DialectSQLite3, db.db, files, goose.WithExcludeNames(foreign))
	must(t, err)
	_, err = provider.UpTo(t.Context(), 48)
	must(t, err)
	queue, err := jobs.Open(t.Context(), db.db, "", time.Now, slog.Default())
	must(t, err)
	must(t, queue.Migrate(t.Context()))
	db.db.SetMaxOpenConns(1) // ATTACH is for one connection
	db.exec("ATTACH '%s' AS now", filepath.Join(now.DataDir, app.DatabaseFile))
	for _, table := range []string{"installation", "firms", "members"} {
		db.exec("INSERT INTO main.%s SELECT %s FROM now.%[1]s", table, strings.Join(db.texts("SELECT name FROM pragma_table_info('%s', 'main')", table), ", "))
	}
	db.exec("DETACH now")
	return then
}

func TestAnEarlierVersionIsCopiedOrRestoredAndThenMigrated(t *testing.T) {
	config := earlier(t)
	// No release is as old as this, so a backup expects a table that came later. A view is not copied.
	inspect(t, config).exec("CREATE VIEW secret_mark AS SELECT '' AS mark")
	old := backUp(t, config)
	inspect(t, config).exec("DROP VIEW secret_mark")
	version := inspect(t, config).texts("SELECT printf('%%05d', max(version_id)) FROM goose_db_version")[0]
	if version != "00048" {
		t.Fatalf("backing up took the database to version %s", version)
	}

	blocked := config
	blocked.Backups.Dir = filepath.Join(config.DataDir, "secret.key", "no folder")
	_, err := app.Open(t.Context(), blocked)
	refused(t, err, "was not migrated, since it could not be copied")

	folder := filepath.Join(config.DataDir, app.BackupsFolder)
	must(t, os.MkdirAll(folder, 0o700))
	for _, name := range []string{"00001", "00002", "00003"} {
		must(t, os.WriteFile(filepath.Join(folder, "before-migration-"+name+".db"), nil, 0o600))
	}
	works(t, serve(t, config))
	if got, want := names(t, folder), []string{"before-migration-00002.db", "before-migration-00003.db", "before-migration-00048.db"}; !slices.Equal(got, want) {
		t.Fatalf("the folder has %v", got)
	}
	kept := filepath.Join(folder, "before-migration-00048.db")
	ownersOnly(t, kept)
	if got := openSQLite(t, kept).texts("SELECT max(version_id) || ' ' || (SELECT name FROM firms) FROM goose_db_version")[0]; got != "48 Gulfside" {
		t.Errorf("the copy holds %s", got)
	}

	apptest.OnEachDatabase(t, func(t *testing.T, database string) { works(t, serve(t, restore(t, empty(t, database), old))) })
}

func works(t *testing.T, server *apptest.Server) {
	t.Helper()
	server.MemberWith(t, "ana@example.com").Do("release_held_messages", nil) // its table comes after the version
	server.MemberWith(t, "ana@example.com").Do("whoami", nil).Want("firm.name", "Gulfside")
}
