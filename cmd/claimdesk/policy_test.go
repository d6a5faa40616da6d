package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPolicyCommands(t *testing.T) {
	t.Parallel()
	data, good, bad := t.TempDir(), filepath.Join(t.TempDir(), "good.csv"), filepath.Join(t.TempDir(), "bad.csv")
	for path, text := range map[string]string{good: "p, *, role:owner, *, *, create_team, *, deny\n", bad: "\np, *, role:owners, *, *, *, *, deny\n"} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	m := machine{t, []string{"CLAIMDESK_DATA=" + data}}
	want := func(path, value string, args ...string) {
		t.Helper()
		if result := m.run("", args...); result.Get(path).Raw != value {
			t.Errorf("%v: want %s at %s, got %s", args, value, path, result)
		}
	}
	want("[valid,ids_checked]", "[true,false]", "policy", "check", good)
	early := filepath.Join(t.TempDir(), "early.csv")
	if err := os.WriteFile(early, []byte("p, *, *, *, *, ourfirm-claim_age, *, deny\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	want("[valid,ids_checked]", "[true,false]", "policy", "check", early)
	m.run("a long enough password", "admin", "create-firm", "--name", "Gulfside", "--owner-email", "ana@example.com")
	m.fails("bad.csv line 2: there is no role", "policy", "check", bad)
	m.fails("early.csv line 1: there is no operation", "policy", "check", early)
	want("data", "[]", "plugin", "list", "--policy", early)
	want("changes.0.loses", `["create_team"]`, "policy", "check", good)
	explain := strings.Fields("policy explain --as ana@example.com create_team")
	want("allowed", "true", explain...)
	want("[allowed,rulings.0.line.number]", "[false,1]", append(explain, "--policy", good)...)

	url, _, stop := m.start("is at", "serve", "--policy", good)
	defer stop()
	agent(t, url, m.run("", "admin", "call", "--as", "ana@example.com", "create_bot", `{"name":"Clerk"}`).Get("key").Str) // it answers once it is serving
	m.fails("policy does not let you call create_team", "admin", "call", "--as", "ana@example.com", "create_team", `{"name":"Storm"}`)
}
