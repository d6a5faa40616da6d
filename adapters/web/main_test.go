package web_test

import (
	"encoding/pem"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

// receiver takes the shared server's webhooks.
var receiver *httptest.Server

func TestMain(m *testing.M) {
	receiver = httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	apptest.ConfigureShared = func(c *app.Config) {
		c.Mail.Outbox, c.Usage.BotPrice = true, 9*core.Dollar
		c.Webhooks.Allow, c.Webhooks.CAFile = []string{"127.0.0.1/32"}, filepath.Join(c.DataDir, "receiver.pem")
		if err := os.WriteFile(c.Webhooks.CAFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: receiver.Certificate().Raw}), 0o600); err != nil {
			panic(err)
		}
	}
	apptest.Main(m)
}

// holds checks a page's markup, below its frame, for each text. One that starts with "!" must be absent.
func holds(t *testing.T, page apptest.Reply, texts ...string) {
	t.Helper()
	_, body, _ := strings.Cut(html.UnescapeString(page.Body), "<main")
	for _, text := range texts {
		if absent, must := strings.CutPrefix(text, "!"); strings.Contains(body, absent) == must {
			t.Errorf("want %q (status %d) in:\n%.5000s", text, page.Status, body)
		}
	}
}

var tags = regexp.MustCompile(`<[^>]*>`)

// answers is holds for a status, and for a page's words without their markup.
func answers(t *testing.T, page apptest.Reply, status int, texts ...string) {
	t.Helper()
	if page.Status != status {
		t.Errorf("want status %d, got %d", status, page.Status)
	}
	_, body, _ := strings.Cut(page.Body, "<main")
	page.Body = "<main " + strings.Join(strings.Fields(tags.ReplaceAllString(body, " ")), " ")
	holds(t, page, texts...)
}

var hiddenInput = regexp.MustCompile(`<input type="hidden" name="([^"]*)" value="([^"]*)"`)

// submit posts a page's first form for an operation, with names and values in turn typed into it.
func submit(t *testing.T, client *webtest.Client, path, operation string, typed ...string) apptest.Reply {
	t.Helper()
	for markup := range strings.SplitSeq(client.Get(path).Body, "<form") {
		form := url.Values{}
		for _, input := range hiddenInput.FindAllStringSubmatch(markup, -1) {
			form.Add(input[1], html.UnescapeString(input[2]))
		}
		if form.Get("_op") == operation {
			for pair := range slices.Chunk(typed, 2) {
				form.Set(pair[0], pair[1])
			}
			return client.Post(path, form)
		}
	}
	t.Fatalf("%s has no form for %s", path, operation)
	return apptest.Reply{}
}
