package webtest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

func TestAFaultIsFoundAmongRowsThatHavePassed(t *testing.T) {
	if os.Getenv(axeVariable) == "" {
		skip(t, axeVariable+" is not set")
	}
	const row = `<li><a href="/a">Open</a> <label for="a">Name</label><input id="a"></li>`
	rows := map[string]string{
		"":               row,
		"link-name":      strings.Replace(row, "Open", "", 1),
		"label":          strings.Replace(row, `id="a"`, `id="c"`, 1),
		"color-contrast": strings.Replace(row, "<li>", `<li style="color: #eee">`, 1),
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><html lang="en"><title>Rows</title><main><ul>%s%s</ul></main>`, strings.ReplaceAll(row, `"a"`, `"b"`), rows[r.URL.Path[1:]])
	}))
	defer server.Close()
	b := New(t, server.URL)
	for _, rule := range []string{"", "link-name", "label", "color-contrast", "link-name"} {
		b.Go("/" + rule)
		findings := b.axe(look{1440, "light"})
		if found, _, _ := strings.Cut(strings.Join(findings, ""), ":"); found != rule {
			t.Errorf("want %q, found %q", rule, findings)
		}
	}
}
