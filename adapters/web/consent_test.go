package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
)

// askToConnect registers an app whose callback passes the answer on to a third origin, as claude.ai's does, and returns its consent page.
func askToConnect(t *testing.T, f *apptest.Firm) string {
	t.Helper()
	last := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		fmt.Fprintf(w, "A code: %t. An error: %s.", r.URL.Query().Has("code"), r.URL.Query().Get("error"))
	}))
	t.Cleanup(last.Close)
	callback := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, last.URL+"?"+r.URL.RawQuery, http.StatusFound)
	}))
	t.Cleanup(callback.Close)
	id := f.Bot.HTTP("POST", "/oauth/register", `{"client_name":"Claude <Code>","redirect_uris":["`+callback.URL+`"]}`).Str("client_id")
	return "/oauth/authorize?" + url.Values{
		"client_id": {id}, "response_type": {"code"}, "code_challenge": {strings.Repeat("a", 43)}, "code_challenge_method": {"S256"},
	}.Encode()
}

func TestConnectingAnApp(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	f.NewBot(apptest.Args{"name": "Mailroom", "access": apptest.Args{"documents": "write", "claims": "read"}, "team_ids": []string{f.NewTeam("Keys")}})
	consent := askToConnect(t, f)

	b := webtest.As(t, f.Server, f.NewMember(nil))
	b.Go(consent)
	b.Sees("cannot be connected")
	b.Inspect("consent-refused")

	b.Become(f.Owner)
	b.Go(consent)
	b.Sees("Connect Claude <Code> to Harborlight", "a program on this computer", "Changes documents. Reads claims. Only the claims of Keys.")
	b.Inspect("consent")
	b.Click("Decline")
	b.Sees("A code: false. An error: access_denied.")

	b.Go(consent)
	b.Fill("bot_name", "")
	b.Click("Approve")
	b.Sees("needs a name")
	b.Fill("bot_name", "Claude")
	b.Click("Approve")
	b.Sees("A code: true.")

	b.Go("/settings/bots")
	b.Click("Claude")
	b.Sees("Read only", "Claude <Code>", "Approved by Olive Owner")
	b.Inspect("connected-apps")
	b.Click("Disconnect")
	b.Sees("No app has signed in as this bot")
}
