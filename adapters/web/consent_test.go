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
		// With no icon, the browser may still be looking for one when it has moved on to our pages.
		fmt.Fprint(w, `<!doctype html><link rel="icon" href="data:,">`)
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

	member := f.NewMember(nil)
	b := webtest.As(t, f.Server, member)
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

	b.Go("/settings/members/" + member.ID)
	b.Click("Give access")
	b.Click("Give access")
	b.Sees("they may have personal bots")
	b.Inspect("member-with-mcp")
	b.Become(member)
	b.Go(consent)
	b.Sees("The bot is your own")
	b.Click("Approve")
	b.Go("/account")
	b.Click("Manage")
	b.Click("New bot")
	b.Fill("Name", "Scripts")
	b.Click("Create bot")
	b.Sees("Copy the key for Scripts now")
	b.Inspect("personal-bots")
	b.Click("Claude <Code>")
	b.Sees("Approved by Avery Adjuster")
	b.Inspect("personal-bot")
	b.Click("Disable")
	b.Click("Disable")
	member.Do("list_my_bots", nil).Want("data.#.name", `["Scripts"]`)
	b.Become(f.Owner)
	b.Go("/settings/bots")
	b.Sees("Personal, of Avery Adjuster")
	b.Click("Scripts")
	b.Sees("never exceeds their role and teams")
	b.Go("/settings/bots/" + member.Do("list_my_bots", nil).Str("data.0.id") + "/usage")
	b.Click("Set quota")
	b.Sees("personal bots share the quota")
	b.Fill("Units a day", "50")
	b.Click("Save")
	b.Sees("50 units a day, shared with")
	b.Inspect("personal-bot-quota")
}
