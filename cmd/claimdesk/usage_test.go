package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/pgtemp"
)

func TestAMistypedCommandFailsAndSaysHowItIsUsed(t *testing.T) {
	t.Parallel()
	m := machine{t, []string{}}
	for line, want := range map[string]string{
		"admin bakup claims.zip":    `admin has no command "bakup": it has backup, call,`,
		"admin cal --as a whoami":   `admin has no command "cal"`,
		"plugin instal ./ourfirm":   `plugin has no command "instal"`,
		"policy chek rules.csv":     `policy has no command "chek"`,
		"completion bsh":            `completion has no command "bsh"`,
		"serv":                      "did you mean serve?",
		"admin backup":              "usage: claimdesk admin backup FILE",
		"plugin install":            "usage: claimdesk plugin install PATH",
		"call":                      "usage: claimdesk call OPERATION [JSON]",
		"serve /var/lib/claimdesk":  "usage: claimdesk serve [flags]",
		"admin list-firms --dta in": "unknown flag: --dta",
	} {
		m.fails(want, strings.Fields(line)...)
	}
	help, err := m.command("admin").Output()
	if err != nil || !strings.Contains(string(help), "--database-url") || strings.Contains(string(help), "--acme-directory") {
		t.Errorf("admin's help should list only the flags that matter to it: %v\n%s", err, help)
	}
}

func TestARefusedCommandLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	apptest.NeedPostgres(t)
	url, drop, err := pgtemp.NewDatabase(t.Context(), os.Getenv(pgtemp.URLVariable))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = drop() })
	wrong := filepath.Join(t.TempDir(), "wrong")
	m := machine{t, []string{"CLAIMDESK_DATABASE_URL=" + url, "CLAIMDESK_DATA=" + wrong}}
	refuses := func(want, line string) {
		t.Helper()
		m.fails(want, strings.Fields(line)...)
		if _, err := os.Stat(wrong); err == nil {
			t.Fatalf("%s left its data folder", line)
		}
	}

	for range 2 { // the first would have set the database up
		refuses("no Claimdesk data in that PostgreSQL database", "admin list-firms")
	}
	secret := " --secret " + strings.Repeat("r", 32)
	_, _, stop := m.start("is at", strings.Fields("serve --data "+t.TempDir()+secret)...)
	stop()
	for _, line := range []string{"admin list-firms", "admin backup claims.zip", "plugin list", "serve --addr 127.0.0.1:0"} {
		refuses("already has a secret", line)
	}
	refuses("is not this database's", "admin list-firms --secret "+strings.Repeat("s", 32))
	refuses("has documents elsewhere", "admin list-firms"+secret)
}
