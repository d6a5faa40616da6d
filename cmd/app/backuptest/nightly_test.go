package backuptest

import (
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
)

func TestNightlyBackups(t *testing.T) {
	t.Parallel()
	server := apptest.NewServer(t, apptest.SQLite, func(c *app.Config) { c.Log = slog.New(slog.DiscardHandler) })
	f, folder := server.NewFirm(t), filepath.Join(server.Config.DataDir, app.BackupsFolder)
	pool := filepath.Join(folder, "documents")
	claim := f.NewClaim(nil)
	first := upload(f, claim, "roof")
	// The server's own timer may get there first, so what counts is the folder.
	after := func(wait time.Duration, want int) []string {
		t.Helper()
		server.Clock.Advance(wait)
		_, err := server.BackUpIfDue(t.Context())
		must(t, err)
		kept, _ := filepath.Glob(filepath.Join(folder, "nightly-*.zip"))
		if len(kept) != want {
			t.Fatalf("want %d backups, got %v", want, kept)
		}
		return kept
	}

	server.Config.Backups = app.Defaults().Backups
	server.Restart(t) // a server that starts with none takes one by itself
	for tick, giveUp := time.Tick(20*time.Millisecond), time.After(time.Minute); f.Owner.Do("get_backup_status", nil).Str("last_nightly_at") == ""; {
		select {
		case <-tick:
		case <-giveUp:
			t.Fatal("no backup was taken")
		}
	}
	after(14*time.Hour, 1) // 07:00 UTC
	pooled := filepath.Join(pool, names(t, pool)[0])
	copied, err := os.Stat(pooled)
	must(t, err)
	upload(f, claim, "ceiling")
	must(t, os.WriteFile(filepath.Join(filepath.Dir(first), "abandoned"), []byte("an upload that never committed"), 0o600))
	must(t, os.Remove(first)) // the pool has it, so it is neither read again nor lost
	kept := after(2*time.Hour, 2)
	ownersOnly(t, folder, kept[1], pooled)
	if now, err := os.Stat(pooled); err != nil || !os.SameFile(copied, now) || len(names(t, pool)) != 3 {
		t.Errorf("the pool has %v, or a document was copied twice: %v", names(t, pool), err)
	}

	must(t, os.Remove(filepath.Join(filepath.Dir(first), "abandoned")))
	for day := range 7 {
		kept = after(24*time.Hour, min(7, day+3))
	}
	if len(names(t, pool)) != 2 || filepath.Base(kept[0])[:18] != "nightly-2027-01-17" {
		t.Errorf("the pool has %v, for %v", names(t, pool), kept)
	}
	f.Owner.Do("get_backup_status", nil).Want("nightly", "true", "failed_at", "null")
	restored := restore(t, withTables(t, apptest.SQLite), kept[6])
	if text, err := os.ReadFile(filepath.Join(restored.DataDir, first[len(server.Config.DataDir):])); string(text) != "\x00roof" {
		t.Errorf("the lost document came back as %q: %v", text, err)
	}

	other := apptest.NewServer(t, apptest.SQLite, func(c *app.Config) { c.Backups, c.Log = app.BackupsConfig{Dir: folder, Keep: 1}, server.Config.Log })
	newcomer := other.NewFirm(t)
	_, _ = other.BackUpIfDue(t.Context()) // the failure is on record, whichever attempt met it
	if page := webtest.NewClient(t, other, newcomer.Owner).Get("/settings/backups"); !slices.Equal(after(0, 7), kept) || !strings.Contains(page.Body, "The nightly backup failed") {
		t.Errorf("another database's server was let into the folder, or Settings does not say: %.3000s", page.Body)
	}

	must(t, os.Rename(pool, pool+"-moved"))
	_, err = app.VerifyBackup(t.Context(), kept[6])
	refused(t, err, "needs the documents folder")
}
