package oauth_test

import (
	"crypto/sha256"
	"database/sql"
	"encoding/base64"
	"encoding/json"
	"html"
	"maps"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

const (
	callback = "https://app.example/callback"
	verifier = "a-verifier-that-is-long-enough-for-PKCE-0123456789"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// send makes one request and follows no redirect. Headers are names and values in turn.
func send(t *testing.T, server *apptest.Server, method, path, body string, headers ...string) apptest.Reply {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, server.URL+path, strings.NewReader(body))
	must(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for header := range slices.Chunk(headers, 2) {
		request.Header.Set(header[0], header[1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	staying := apptest.Server{Client: &http.Client{
		Transport: server.Client.Transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	return staying.Send(t, request)
}

func status(t *testing.T, reply apptest.Reply, want int) apptest.Reply {
	t.Helper()
	if reply.Status != want {
		t.Fatalf("the status is %d, want %d: %.600s", reply.Status, want, reply.Body[max(0, strings.Index(reply.Body, "<main")):])
	}
	return reply
}

// client is an app, and the browser of the person who connects it.
type client struct {
	t      *testing.T
	server *apptest.Server
	id     string
	// cookie is the person's session, and bot their choice.
	cookie, bot string
	registered  apptest.Reply
}

func register(t *testing.T, f *apptest.Firm, metadata args) *client {
	t.Helper()
	all := args{"client_name": "Notetaker", "redirect_uris": []string{callback}}
	maps.Copy(all, metadata)
	body, err := json.Marshal(all)
	must(t, err)
	c := &client{t: t, server: f.Server, bot: f.Bot.ID}
	c.registered = status(t, send(t, f.Server, "POST", "/oauth/register", string(body), "Content-Type", "application/json"), 201)
	c.id = c.registered.Str("client_id")
	return c.as(f.Owner)
}

func (c client) as(member *apptest.Caller) *client {
	if c.cookie = "claimdesk_session=" + member.SessionToken(); strings.HasPrefix(c.server.Config.PublicURL, "https") {
		c.cookie = "__Host-" + c.cookie
	}
	return &c
}

func (c client) at(server *apptest.Server) *client {
	c.server = server
	return &c
}

func (c client) in(t *testing.T) *client {
	c.t = t
	return &c
}

// form is names and values in turn. A later one replaces an earlier, and an empty one removes it.
func form(usual []string, changes ...string) string {
	values := url.Values{}
	for pair := range slices.Chunk(slices.Concat(usual, changes), 2) {
		if values.Del(pair[0]); pair[1] != "" {
			values.Set(pair[0], pair[1])
		}
	}
	return values.Encode()
}

func (c *client) consentPath(changes ...string) string {
	sum := sha256.Sum256([]byte(verifier))
	return "/oauth/authorize?" + form([]string{
		"client_id", c.id, "redirect_uri", callback, "response_type", "code", "scope", "mcp:use", "state", "the state",
		"code_challenge", base64.RawURLEncoding.EncodeToString(sum[:]), "code_challenge_method", "S256",
	}, changes...)
}

func (c *client) open(changes ...string) apptest.Reply {
	return send(c.t, c.server, "GET", c.consentPath(changes...), "", "Cookie", c.cookie)
}

func (c *client) submit(changes ...string) apptest.Reply {
	return send(c.t, c.server, "POST", c.consentPath(changes...), form([]string{"bot", c.bot, "bot_name", "Newcomer", "_key", core.NewID()}), "Cookie", c.cookie)
}

// approve returns where the browser is sent.
func (c *client) approve(changes ...string) *url.URL {
	c.t.Helper()
	onward, err := url.Parse(status(c.t, c.submit(changes...), 303).Header.Get("Location"))
	must(c.t, err)
	return onward
}

func (c *client) code() string {
	c.t.Helper()
	return c.approve().Query().Get("code")
}

func (c *client) redeem(code string, changes ...string) apptest.Reply {
	return send(c.t, c.server, "POST", "/oauth/token", form([]string{
		"grant_type", "authorization_code", "client_id", c.id, "redirect_uri", callback, "code", code, "code_verifier", verifier,
	}, changes...))
}

// connect returns the first tokens.
func (c *client) connect() apptest.Reply {
	c.t.Helper()
	return status(c.t, c.redeem(c.code()), 200)
}

func (c *client) refresh(tokens apptest.Reply, changes ...string) apptest.Reply {
	return send(c.t, c.server, "POST", "/oauth/token", form([]string{
		"grant_type", "refresh_token", "client_id", c.id, "refresh_token", tokens.Str("refresh_token"),
	}, changes...))
}

func (c *client) revoke(token string, changes ...string) apptest.Reply {
	return send(c.t, c.server, "POST", "/oauth/revoke", form([]string{"client_id", c.id, "token", token}, changes...))
}

func (c *client) calling(tokens apptest.Reply) *apptest.Caller {
	return c.server.BotWith(c.t, tokens.Str("access_token")).MCP()
}

// ended checks that neither token works.
func (c *client) ended(tokens apptest.Reply) {
	c.t.Helper()
	status(c.t, c.calling(tokens).Refused("whoami", nil, core.Unauthorized), 401)
	status(c.t, c.refresh(tokens), 400).Want("error", "invalid_grant")
}

var wayBack = regexp.MustCompile(`<a class="btn" href="([^"]*)">(?:Decline|Tell the app)`)

// refusalOn returns the address on a page that tells the app no, or nil.
func refusalOn(t *testing.T, page apptest.Reply) *url.URL {
	t.Helper()
	match := wayBack.FindStringSubmatch(page.Body)
	if match == nil {
		return nil
	}
	address, err := url.Parse(html.UnescapeString(match[1]))
	must(t, err)
	return address
}

func shows(t *testing.T, page apptest.Reply, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(html.UnescapeString(page.Body), text) {
			t.Errorf("the page lacks %q: %s", text, page.Body[max(0, strings.Index(page.Body, "<main")):])
		}
	}
}

func database(t *testing.T, config app.Config) *sql.DB {
	t.Helper()
	driver, source := "pgx", config.DatabaseURL
	if source == "" {
		driver, source = "sqlite", filepath.Join(config.DataDir, app.DatabaseFile)+"?_pragma=busy_timeout(10000)"
	}
	db, err := sql.Open(driver, source)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}
