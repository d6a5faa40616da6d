package app_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	markdownLink = regexp.MustCompile(`\]\(([^):# ]*)(?:#([^)]+))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor  = regexp.MustCompile(`[^\w-]`)
)

func anchors(page string) (all []string) {
	for _, title := range heading.FindAllStringSubmatch(page, -1) {
		all = append(all, notInAnchor.ReplaceAllString(strings.ReplaceAll(strings.ToLower(title[1]), " ", "-"), ""))
	}
	return all
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	const readme = "../../README.md"
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Error(err)
		}
		return string(text)
	}
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, readme) {
		if page != readme && !strings.Contains(read(readme), "(docs/"+filepath.Base(page)+")") {
			t.Errorf("the README does not list %s", page)
		}
		for _, link := range markdownLink.FindAllStringSubmatch(read(page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil || (link[2] != "" && !slices.Contains(anchors(read(target)), link[2])) {
				t.Errorf("%s has a link that leads nowhere: %s", page, link[0])
			}
		}
	}
}
