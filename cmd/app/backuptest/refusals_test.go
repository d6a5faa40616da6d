package backuptest

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

func names(t *testing.T, folder string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	must(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func ownersOnly(t *testing.T, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not its owner's alone: %v, %v", path, info, err)
		}
	}
}

// upload returns where a new document's bytes are kept.
func upload(f *apptest.Firm, claim, text string) (path string) {
	id := f.Bot.Do("upload_document", args{"claim": claim, "file_name": "Scan.bin", "mime_type": "application/octet-stream", "content_base64": []byte("\x00" + text)}).ID()
	return filepath.Join(f.Config.DataDir, app.DocumentsFolder, f.ID, claim, id)
}

func TestRefusals(t *testing.T) {
	apptest.EachAlone(t, nil, func(t *testing.T, f *apptest.Firm) {
		ctx, database := t.Context(), filepath.Base(t.Name())
		stored := upload(f, f.NewClaim(nil), "roof")
		backup := backUp(t, f.Config)
		ownersOnly(t, backup)
		_, err := app.Backup(ctx, f.Config, backup)
		refused(t, err, "never overwrites")
		cancelled, cancel := context.WithCancel(ctx)
		cancel()
		if _, err = app.Backup(cancelled, f.Config, backup+"2"); err == nil || len(names(t, filepath.Dir(backup))) != 1 {
			t.Errorf("an interrupted backup left %v: %v", names(t, filepath.Dir(backup)), err)
		}
		_, err = app.Restore(ctx, f.Config, backup)
		refused(t, err, "in use by Claimdesk already")

		whole, err := os.ReadFile(backup)
		must(t, err)
		short := filepath.Join(t.TempDir(), "short.zip")
		must(t, os.WriteFile(short, whole[:len(whole)/2], 0o600))
		changing := func(prefix string, change func([]byte) []byte) string {
			return rewritten(t, backup, func(name string, content []byte) []byte {
				if strings.HasPrefix(name, prefix) {
					return change(content)
				}
				return content
			})
		}
		target := empty(t, database)
		for path, words := range map[string]string{
			short: "cut short",
			changing("manifest", func([]byte) []byte { return nil }):  "not a Claimdesk backup",
			changing("tables/claims.", bytes.ToUpper):                 "damaged at tables/claims.jsonl",
			changing("documents/", bytes.ToUpper):                     "damaged at " + f.ID,
			changing("secret", func([]byte) []byte { return nil }):    "damaged at secret.key",
			withManifest(t, backup, `"format":\d+`, `"format":999`):   "run a newer build",
			withManifest(t, backup, `"schema":\d+`, `"schema":99999`): "run a newer build",
		} {
			_, err := app.Restore(ctx, target, path)
			refused(t, err, words)
		}
		if _, err := os.Stat(target.DataDir); err == nil {
			t.Error("a refused restore made the data folder")
		}

		must(t, os.MkdirAll(filepath.Join(target.DataDir, app.DocumentsFolder), 0o700))
		for name, words := range map[string]string{"secret.key": "another server's secret", "documents/installation": "another Claimdesk database"} {
			path := filepath.Join(target.DataDir, name)
			must(t, os.WriteFile(path, []byte("another"), 0o600))
			_, err := app.Restore(ctx, target, backup)
			refused(t, err, words)
			must(t, os.Remove(path))
		}
		given := target
		given.Secret = strings.Repeat("x", 40)
		_, err = app.Restore(ctx, given, backup)
		refused(t, err, "not the backup's secret")
		// This one fails in the midst of the rows, and the next finishes the job.
		_, err = app.Restore(ctx, target, withManifest(t, backup, `"members":1`, `"members":2`))
		refused(t, err, "found 1 rows of 2")
		_, err = app.Restore(ctx, target, backup)
		must(t, err)
		ownersOnly(t, filepath.Join(target.DataDir, "secret.key"), strings.Replace(stored, f.Config.DataDir, target.DataDir, 1))

		if database == apptest.Postgres {
			elsewhere := f.Config
			elsewhere.DataDir, elsewhere.Documents.BlobURL = t.TempDir(), "file://"+filepath.Join(f.Config.DataDir, app.DocumentsFolder)
			_, err = app.Backup(ctx, elsewhere, backup+"3")
			refused(t, err, "already has a secret")
			must(t, os.WriteFile(filepath.Join(elsewhere.DataDir, "secret.key"), []byte(strings.Repeat("x", 40)), 0o600))
			_, err = app.Backup(ctx, elsewhere, backup+"3")
			refused(t, err, "is not this database's")
			_, err = app.Backup(ctx, empty(t, database), backup+"3")
			refused(t, err, "no Claimdesk data")
		}

		lost := upload(f, f.NewClaim(nil), "ceiling")
		must(t, errors.Join(os.WriteFile(stored, []byte("spoilt"), 0o600), os.Remove(lost)))
		if summary, err := app.Backup(ctx, f.Config, backup+"4"); err != nil || len(summary.DamagedDocuments) != 2 {
			t.Errorf("with two documents damaged: %+v, %v", summary, err)
		}
	})
}
