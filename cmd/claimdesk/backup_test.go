package main

import (
	"path/filepath"
	"testing"
)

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
