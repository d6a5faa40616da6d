package opstest

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestEverySecurityPromiseNamesATestThatExists(t *testing.T) {
	t.Parallel()
	checkout := os.DirFS("../../..")
	declared, declaration := map[string]bool{}, regexp.MustCompile(`(?m)^func ((?:Test|Fuzz)\w+)\(`)
	must(t, fs.WalkDir(checkout, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(checkout, path)
		for _, match := range declaration.FindAllSubmatch(source, -1) {
			declared[string(match[1])] = true
		}
		return err
	}))

	page, err := fs.ReadFile(checkout, "docs/security.md")
	must(t, err)
	for _, name := range regexp.MustCompile(`\b(?:Test|Fuzz)[A-Z]\w+`).FindAllString(string(page), -1) {
		if !declared[name] {
			t.Errorf("docs/security.md names %s, which is no test", name)
		}
	}
	promises, _, _ := strings.Cut(string(page), "\n## What is not promised")
	rows := regexp.MustCompile(`(?m)^\| (.*) \| (.*) \|$`).FindAllStringSubmatch(promises, -1)
	for _, row := range rows {
		if row[2] != "Shown by" && !regexp.MustCompile("`(Test|Fuzz|make chaos)").MatchString(row[2]) {
			t.Errorf("no test shows that: %s", row[1])
		}
	}
	if len(rows) == 0 {
		t.Error("docs/security.md lists no promise")
	}
}
