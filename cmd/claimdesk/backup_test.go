package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/pgtemp"
)

// warns runs a command that must end with a status, and say some things on standard error.
func (m machine) warns(status int, want []string, args ...string) {
	m.t.Helper()
	var stderr strings.Builder
	cmd := m.command(args...)
	cmd.Stderr = &stderr
	err := cmd.Run()
	for _, words := range want {
		if cmd.ProcessState.ExitCode() != status || !strings.Contains(stderr.String(), words) {
			m.t.Errorf("%v: want status %d and %q, got %v: %s", args, status, words, err, &stderr)
		}
	}
}

func TestDamagedDocumentsAreReported(t *testing.T) {
	t.Parallel()
	data, file := t.TempDir(), filepath.Join(t.TempDir(), "claims.zip")
	m := machine{t, []string{"CLAIMDESK_DATA=" + data}}
	m.run("a long enough password", "admin", "create-firm", "--name", "Gulfside", "--owner-email", "ana@example.com")
	claim := m.run("", "admin", "call", "--as", "ana@example.com", "create_claim", `{"policyholder_last_name":"Reyes"}`).Get("id").Str
	id := m.run("", "admin", "call", "--as", "ana@example.com", "upload_document",
		`{"claim":"`+claim+`","file_name":"roof.txt","mime_type":"text/plain","content_base64":"cm9vZg=="}`).Get("id").Str
	stored, _ := filepath.Glob(filepath.Join(data, app.DocumentsFolder, "*", claim, id))
	if err := os.WriteFile(stored[0], []byte("spoilt"), 0o600); err != nil {
		t.Fatal(err)
	}
	damage := []string{"1 of the documents", "missing or altered"}
	m.warns(1, damage, "admin", "backup", file)
	m.warns(1, damage, "admin", "verify", file)
	m.warns(1, damage, "admin", "export", "--as", "ana@example.com", filepath.Join(t.TempDir(), "firm.zip"))
	m.warns(0, damage, "admin", "restore", file, "--data", t.TempDir())
}

func TestAMoveToPostgresClosesTheOldDatabase(t *testing.T) {
	if os.Getenv(pgtemp.URLVariable) == "" {
		t.Skip("no PostgreSQL")
	}
	t.Parallel()
	url, drop, err := pgtemp.NewDatabase(t.Context(), os.Getenv(pgtemp.URLVariable))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = drop() })
	data, early, final := t.TempDir(), filepath.Join(t.TempDir(), "early.zip"), filepath.Join(t.TempDir(), "final.zip")
	old := machine{t, []string{"CLAIMDESK_DATA=" + data}}
	moved := machine{t, []string{"CLAIMDESK_DATA=" + data, "CLAIMDESK_DATABASE_URL=" + url}}
	old.run("a long enough password", "admin", "create-firm", "--name", "Gulfside", "--owner-email", "ana@example.com")
	newClaim := []string{"admin", "call", "--as", "ana@example.com", "create_claim", `{"policyholder_last_name":"Reyes"}`}

	_, _, stop := old.start("is at", "serve")
	old.run("", "admin", "backup", early)
	moved.fails("has it open", "admin", "restore", early)
	old.run("", newClaim...)
	stop()
	moved.fails("changes that the backup lacks", "admin", "restore", early)
	old.run("", "admin", "backup", final)
	moved.fails("not the backup's secret", "admin", "restore", final, "--secret", strings.Repeat("x", 40))
	old.run("", "admin", "list-firms") // a move that failed closes nothing

	mark := filepath.Join(data, app.MovedFile)
	moved.warns(0, []string{mark, "nightly backups are off"}, "admin", "restore", final)
	for _, command := range [][]string{newClaim, {"admin", "backup", final + "2"}, {"serve", "--addr", "127.0.0.1:0"}} {
		old.fails("has moved to PostgreSQL", command...)
	}
	moved.run("", newClaim...)

	if err := os.Remove(mark); err != nil {
		t.Fatal(err)
	}
	if back := old.run("", "admin", "backup", final+"2"); back.Get("claims").Int() != 1 {
		t.Errorf("after going back: %s", back)
	}
}

func TestBackupCommands(t *testing.T) {
	t.Parallel()
	old, fresh := machine{t, []string{"CLAIMDESK_DATA=" + t.TempDir()}}, machine{t, []string{"CLAIMDESK_DATA=" + filepath.Join(t.TempDir(), "new")}}
	file := filepath.Join(t.TempDir(), "claims.zip")
	old.fails("no Claimdesk data", "admin", "backup", file)
	old.run("a long enough password", "admin", "create-firm", "--name", "Gulfside", "--owner-email", "ana@example.com")
	key := old.run("", "admin", "call", "--as", "ana@example.com", "create_bot", `{"name":"Clerk","preset":"full_access"}`).Get("key").Str
	url, _, stop := old.start("is at", "serve")
	defer stop()
	claim := agent(t, url, key)("create_claim", `{"policyholder_last_name":"Reyes"}`).Get("id").Str

	for _, step := range []struct {
		on      machine
		command string
	}{{old, "backup"}, {fresh, "verify"}, {fresh, "restore"}} {
		if result := step.on.run("", "admin", step.command, file); result.Get("[firms,claims]").Raw != "[1,1]" {
			t.Errorf("%s: %s", step.command, result)
		}
	}
	old.fails("never overwrites", "admin", "backup", file)
	fresh.fails("never overwrites", "admin", "restore", file)
	fresh.fails("only must be", "admin", "release", "--only", "letters")
	if released := fresh.run("", "admin", "release", "--discard"); released.Get("emails").Raw != "0" {
		t.Errorf("release: %s", released)
	}
	url, _, stopFresh := fresh.start("is at", "serve")
	defer stopFresh()
	if got := agent(t, url, key)("search_claims", `{"query":"reyes"}`); got.Get("data.0.id").Str != claim {
		t.Errorf("after the restore: %s", got)
	}
}
