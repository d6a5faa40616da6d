//go:build interop

package interop

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/adapters/mcp"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
)

const conformance = "node_modules/.bin/conformance"

func TestMain(m *testing.M) { apptest.Main(m) }

var passed = regexp.MustCompile(`(?m)^(?:Passed: [1-9]|Total: [1-9]\d* passed).*`)

// passes wants a clean exit from a run that checked something.
func passes(t *testing.T, p *program) {
	t.Helper()
	report := p.finish()
	if !passed.MatchString(report) || strings.Contains(report, "WARNING") {
		t.Fatal(report)
	}
	t.Log(passed.FindString(report))
}

// The other scenarios need fixture tools, or features that a stateless server does not offer.
func TestServerConformance(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	target, err := url.Parse(f.URL)
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	keyed := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { // the suite cannot send a key
		r.Header.Set("Authorization", "Bearer "+f.Bot.Key)
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(keyed.Close)
	for version, scenarios := range map[string]string{
		"2025-11-25": "server-initialize ping tools-list prompts-list resources-list dns-rebinding-protection",
		"2026-07-28": "server-stateless http-header-validation caching tools-list prompts-list resources-list sep-2164-resource-not-found dns-rebinding-protection",
	} {
		for scenario := range strings.FieldsSeq(scenarios) {
			t.Run(version+"/"+scenario, func(t *testing.T) {
				t.Parallel()
				passes(t, start(t, conformance, "server", "--url", keyed.URL+mcp.Path, "--spec-version", version, "--scenario", scenario,
					"--expected-failures", "needs-fixtures.yml"))
			})
		}
	}
}

func TestAuthorizationConformance(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	client := f.Bot.HTTP("POST", "/oauth/register", `{"client_name":"Conformance","redirect_uris":["http://127.0.0.1/callback"]}`).Str("client_id")
	spare := httptest.NewServer(nil)
	spare.Close()
	port := spare.URL[strings.LastIndex(spare.URL, ":")+1:]
	suite := start(t, conformance, "authorization", "--url", f.URL, "--client-id", client, "--resource", f.URL+mcp.Path, "--port", port)
	// It prints the page's address before it listens for the answer.
	consent := regexp.MustCompile(regexp.QuoteMeta(f.URL) + `/oauth/authorize\?\S+`)
	var printed, page string
	for page == "" || !strings.Contains(printed, "Callback server started") {
		printed += suite.line()
		page = consent.FindString(printed)
	}
	webtest.NewClient(t, f.Server, f.Owner).Post(strings.TrimPrefix(page, f.URL), url.Values{"bot": {f.Bot.ID}}) // which follows the answer to the suite
	passes(t, suite)
}

func TestInspectorFindsNothingInTheSchemas(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	inspector := start(t, "node_modules/.bin/mcp-inspector", "--cli", f.URL+mcp.Path, "--transport", "http", "--stored-auth-only",
		"--protocol-era", "modern", "--method", "tools/list", "--strict", "--header", "Authorization: Bearer "+f.Bot.Key)
	linted, listed := gjson.Get(inspector.finish(), "tools.#").Int(), f.Bot.RPC("tools/list", "{}").Get("result.tools.#").Int()
	if warnings := inspector.errors.String(); warnings != "" || linted != listed || listed == 0 { // it exits 0 on a warning
		t.Errorf("it saw %d of %d tools\n%s", linted, listed, warnings)
	}
}
