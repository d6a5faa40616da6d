package webtest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

func TestMain(m *testing.M) { apptest.Main(m) }

func TestAFaultIsFoundAmongRowsThatHavePassed(t *testing.T) {
	if os.Getenv(axeVariable) == "" {
		skip(t, axeVariable+" is not set")
	}
	const row = `<li><a href="/a">Open</a> <label for="a">Name</label><input id="a"></li>`
	faults := []struct{ rule, old, new string }{
		{"", "", ""},
		{"link-name", "Open", ""},
		{"link-name", "Open", ""}, // what has failed is not remembered
		{"label", `id="a"`, `id="c"`},
		{"", "<li>", `<li style="color: #eee; background-image: url(data:,)">`}, // axe-core cannot tell, which is no pass
		{"color-contrast", "<li>", `<li class="plain" style="color: #eee">`},
		{"color-contrast", "<li>", `<li class="dark">`},
		{"list", "</li>", "</li><p>Open</p>"},
		{"image-alt", "</li>", `<img src="data:,"></li>`},
		{"nested-interactive", "</li>", `<button><a href="/a">Open</a></button></li>`},
		{"scrollable-region-focusable", "</li>", `<p class="scrolls">Open<br>Open</p></li>`},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		i, _ := strconv.Atoi(r.URL.Path[1:]) // the icon gets the sound page
		fmt.Fprintf(w, `<!doctype html><html lang="en"><title>Rows</title><style>.dark { background: #111 } .scrolls { height: 9px; overflow: auto }</style>
			<main><ul>%s%s</ul><p>Open</p><button>Open</button></main>`, strings.ReplaceAll(row, `"a"`, `"b"`), strings.Replace(row, faults[i].old, faults[i].new, 1))
	}))
	defer server.Close()
	b := New(t, server.URL)
	for i, fault := range faults {
		b.Go("/" + strconv.Itoa(i))
		findings := b.axe()
		if found, _, _ := strings.Cut(strings.Join(findings, ""), ":"); found != fault.rule {
			t.Errorf("want %q, found %q", fault.rule, findings)
		}
	}
	if b.Go("/0"); b.axe() != nil || b.Eval[bool](`() => "axe" in window`) {
		t.Error("axe-core was run on a page that had passed")
	}
}
