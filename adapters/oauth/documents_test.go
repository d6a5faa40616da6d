package oauth_test

import (
	"crypto/x509"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

func TestClientMetadataDocuments(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, database string) {
		var fetches atomic.Int32
		var withdrawn atomic.Bool
		publisher := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fetches.Add(1)
			id, more := "https://"+r.Host+r.URL.Path, ""
			switch r.URL.Path {
			case "/prefers-jwt":
				more = `,"token_endpoint_auth_method":"private_key_jwt","token_endpoint_auth_methods_supported":["none","private_key_jwt"]`
			case "/secret":
				more = `,"token_endpoint_auth_method":"client_secret_post"`
			case "/large":
				more = `,"padding":"` + strings.Repeat("a", 20_000) + `"`
			case "/impostor":
				id = "https://" + r.Host + "/plain"
			case "/moved":
				http.Redirect(w, r, "/plain", http.StatusFound)
				return
			case "/slow":
				<-r.Context().Done()
				return
			}
			if withdrawn.Load() {
				id = ""
			}
			fmt.Fprintf(w, `{"client_id":%q,"client_name":"Published","redirect_uris":[%q]%s}`, id, callback, more)
		}))
		defer publisher.Close()
		roots := x509.NewCertPool()
		roots.AddCert(publisher.Certificate())
		f := apptest.NewServer(t, database, func(c *app.Config) { c.Apps.DocumentRoots, c.Apps.DocumentAllow = roots, []string{"127.0.0.1/32"} }).NewFirm(t)
		publishedAt := func(path string) *client {
			return client{t: t, server: f.Server, id: publisher.URL + path, bot: f.Bot.ID}.as(f.Owner)
		}
		fetched := func(want int32) {
			t.Helper()
			if got := fetches.Swap(0); got != want {
				t.Errorf("%d fetches, want %d", got, want)
			}
		}

		stranger := publishedAt("/plain")
		stranger.cookie = ""
		status(t, stranger.open(), 303)
		fetched(0)
		for _, path := range []string{"/plain", "/prefers-jwt"} {
			c := publishedAt(path)
			shows(t, status(t, c.open(), 200), "Published", "Described by 127.0.0.1")
			c.calling(status(t, c.refresh(c.connect()), 200)).Do("whoami", nil)
			fetched(1)
		}
		refusals := map[string]string{"/secret": "none", "/large": "16 KiB", "/impostor": "not its own address", "/moved": "302", "": "path", "/a/../plain": "dot"}
		if database == apptest.SQLite { // it takes the whole time limit
			refusals["/slow"] = "could not fetch"
		}
		for path, words := range refusals {
			shows(t, status(t, publishedAt(path).submit(), 400), words)
		}

		c := publishedAt("/plain")
		tokens := c.connect()
		f.Clock.Advance(2 * time.Hour)
		status(t, c.open(), 200)
		f.Clock.Advance(8 * day) // fetching it again has not made it one that nobody approved
		f.RunChore(t, "purge_connections")
		withdrawn.Store(true)
		status(t, publishedAt("/plain").open(), 400)
		status(t, c.refresh(tokens), 200)

		fetches.Store(0)
		f.Config.Apps.DocumentAllow = nil
		f.Restart(t)
		shows(t, status(t, publishedAt("/other").open(), 400), "not at a public address")
		fetched(0)
	})
}
