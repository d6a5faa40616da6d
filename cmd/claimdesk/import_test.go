package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestAFileIsImportedAndExportedWithNoServer(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	m, file := machine{t, []string{"CLAIMDESK_DATA=" + filepath.Join(folder, "data")}}, filepath.Join(folder, "files.csv")
	if err := os.WriteFile(file, []byte("Insured;DOL;Underwriter\nAl Ray;10/9/24;Gulf Mutual\nDi Lee;soon;\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	m.run("a long password", "admin", "create-firm", "--name", "Seawall", "--owner-email", "o@example.com")
	command := []string{"admin", "import", "--as", "o@example.com", "claims", file, "--column", "underwriter=carrier_name"}
	if tried := m.run("", append(command, "--dry-run")...); tried.Get("[made,bad,dry_run]").Raw != "[1,1,true]" {
		t.Errorf("the dry run gave %s", tried.Raw)
	}
	done := m.run("", command...)
	if bad, err := os.ReadFile(done.Get("bad_rows_file").Str); done.Get("made").Int() != 1 || err != nil || !strings.Contains(string(bad), "Di Lee,soon") {
		t.Errorf("the import gave %s, and the bad rows %q, %v", done.Raw, bad, err)
	}
	export := []string{"admin", "export", "--as", "o@example.com", filepath.Join(folder, "out.csv"), "search_claims", `{"query":"ray"}`}
	if list, err := os.ReadFile(m.run("", export...).Get("file").Str); err != nil || !strings.Contains(string(list), ",2024-10-09,,No,,Gulf Mutual,") {
		t.Errorf("the export is %q, %v", list, err)
	}
	m.fails("exists", export...)
}

func TestAnImportThatIsUndoneAsItRunsFails(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	m, file := machine{t, []string{"CLAIMDESK_DATA=" + filepath.Join(folder, "data")}}, filepath.Join(folder, "files.csv")
	rows := []byte("File #,Insured\n")
	for n := range 20_000 { // more than go in before the undo
		rows = fmt.Appendf(rows, "%d,Al Ray\n", n+1)
	}
	if err := os.WriteFile(file, rows, 0o600); err != nil {
		t.Fatal(err)
	}
	m.run("a long password", "admin", "create-firm", "--name", "Seawall", "--owner-email", "o@example.com")
	var command sync.WaitGroup
	defer command.Wait()
	command.Go(func() { m.fails("was undone while it ran", "admin", "import", "--as", "o@example.com", "claims", file) })
	var id string
	for deadline := time.Now().Add(time.Minute); id == "" && time.Now().Before(deadline); {
		id = m.run("", "admin", "call", "--as", "o@example.com", "list_imports").Get("data.0.id").Str
	}
	m.run("", "admin", "call", "--as", "o@example.com", "undo_import", `{"import_id":"`+id+`"}`)
}
