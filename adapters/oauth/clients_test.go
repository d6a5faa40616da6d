package oauth_test

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

// Each row is a habit of a real client that has failed against some other server.
func TestClientsHabitsAreAccepted(t *testing.T) {
	t.Parallel()
	f := apptest.NewServer(t, apptest.SQLite, nil).NewFirm(t)
	uris := func(addresses ...string) args { return args{"redirect_uris": addresses} }
	const cursor = "cursor://anysphere.cursor-mcp/oauth/callback"
	for name, c := range map[string]struct {
		metadata args
		redirect string
		// Changes to the authorization request, to the token requests, and to both.
		ask, redeem, both []string
	}{
		"three kinds of address at once":      {metadata: uris(cursor, callback, "http://localhost:8787/callback"), redirect: cursor},
		"a web app with a scheme of its own":  {metadata: args{"redirect_uris": []string{cursor}, "application_type": "web"}, redirect: cursor},
		"a scheme with no host":               {metadata: uris("com.example.app:/done"), redirect: "com.example.app:/done"},
		"localhost registered with no port":   {metadata: uris("http://localhost/callback"), redirect: "http://localhost:51234/callback"},
		"another port when its own is busy":   {metadata: uris("http://127.0.0.1:33418"), redirect: "http://127.0.0.1:40001/"},
		"IPv6 loopback":                       {metadata: uris("http://[::1]/cb"), redirect: "http://[::1]:4000/cb"},
		"an address with a query":             {metadata: uris(callback + "?tenant=a%20b"), redirect: callback + "?tenant=a%20b"},
		"its only address left out":           {both: []string{"redirect_uri", ""}},
		"a method that we lack":               {metadata: args{"token_endpoint_auth_method": "private_key_jwt"}},
		"an assertion that was not asked for": {redeem: []string{"client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer", "client_assertion", "a.b.c"}},
		"no refresh grant registered":         {metadata: args{"grant_types": []string{"authorization_code"}, "scope": "mcp:use", "logo_uri": nil}},
		"scopes that it did not register":     {metadata: args{"scope": "claudeai"}, both: []string{"scope", "openid offline_access"}},
		"no scope":                            {ask: []string{"scope", ""}},
		"the resource":                        {both: []string{"resource", f.URL + "/api/mcp"}},
		"a slash after the resource":          {both: []string{"resource", f.URL + "/api/mcp/"}},
		"the bare origin as the resource":     {ask: []string{"resource", f.URL + "/"}, redeem: []string{"resource", f.URL}},
		"a query on the resource":             {both: []string{"resource", f.URL + "/api/mcp?tools=compact"}},
		"the short path as the resource":      {both: []string{"resource", f.URL + "/mcp"}},
		"no state":                            {ask: []string{"state", ""}},
		"a short state":                       {ask: []string{"state", "1"}},
		"a response mode":                     {ask: []string{"response_mode", "query", "prompt", "consent", "audience", "x"}},
	} {
		t.Run(name, func(t *testing.T) {
			app, redirect := register(t, f, c.metadata), cmp.Or(c.redirect, callback)
			app.registered.Want("token_endpoint_auth_method", "none", "client_secret", "<absent>", "grant_types", `["authorization_code","refresh_token"]`)
			both := append([]string{"redirect_uri", redirect}, c.both...)
			asked, err := url.Parse(app.consentPath(append(c.ask, both...)...))
			must(t, err)
			onward := app.approve(append(c.ask, both...)...)
			answer := onward.Query()
			if !strings.HasPrefix(onward.String(), redirect) || answer.Get("iss") != f.URL ||
				answer.Get("state") != asked.Query().Get("state") || answer.Has("state") != asked.Query().Has("state") {
				t.Errorf("the browser went to %s", onward)
			}
			tokens := status(t, app.redeem(answer.Get("code"), append(c.redeem, both...)...), 200)
			tokens = status(t, app.refresh(tokens, append(c.redeem, c.both...)...), 200).Want("scope", "mcp:use", "token_type", "Bearer", "expires_in", "3600")
			app.calling(tokens).Do("whoami", nil).Want("bot.id", f.Bot.ID)
		})
	}
}

func TestAClientWithASecretMustSendIt(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		app := register(t, f, args{"token_endpoint_auth_method": "client_secret_post"})
		secret, code := app.registered.Want("client_secret_expires_at", "0").Str("client_secret"), app.code()
		status(t, app.redeem(code), 401).Want("error", "invalid_client")
		status(t, app.redeem(code, "client_secret", secret+"x"), 401)
		tokens := status(t, app.redeem(code, "client_secret", secret), 200)
		status(t, app.revoke(tokens.Str("access_token")), 401)
		status(t, send(t, f.Server, "POST", "/oauth/token", "grant_type=refresh_token&refresh_token="+tokens.Str("refresh_token"),
			"Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(app.id+":"+secret))), 200)
	})
}

func TestBadRegistrationsAreRefused(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	for _, address := range []string{
		"javascript:alert(1)", "JavaScript://x/%0aalert(1)", "data:text/html,hi", "file:///tmp/x", "http://app.example/cb", "http://localhost.app.example/cb",
		"https://claude.ai@app.example/cb", "https://app.example/cb#x", "https://app.example/cb#", "/callback", "https:///cb", "https://clаude.ai/cb",
		"https://cl%D0%B0ude.ai/cb", `https://app.example\\.claude.ai/`, `https://app.example/\u0000`, "https://app.example/" + strings.Repeat("a", 1000),
	} {
		send(t, f.Server, "POST", "/oauth/register", `{"redirect_uris":["`+callback+`","`+address+`"]}`).Want("error", "invalid_redirect_uri")
	}
	for body, want := range map[string]string{
		`{}`: "invalid_redirect_uri", `{"redirect_uris":[` + strings.Repeat(`"`+callback+`",`, 10) + `"` + callback + `"]}`: "invalid_redirect_uri",
		`{`: "invalid_client_metadata", `[]`: "invalid_client_metadata", `{"redirect_uris":"` + callback + `"}`: "invalid_client_metadata",
		`{"redirect_uris":["` + callback + `"],"x":"` + strings.Repeat("a", 20_000) + `"}`: "invalid_client_metadata",
	} {
		status(t, send(t, f.Server, "POST", "/oauth/register", body), 400).Want("error", want)
	}
	register(t, f, args{"client_name": "Cla\u202eu\x00de\n<b>" + strings.Repeat("x", 200)}).registered.Want("client_name", "Claude <b>"+strings.Repeat("x", 90))
}

func TestBadRequestsGetAPageAndNoCode(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		app := register(t, f, args{"redirect_uris": []string{callback, "http://localhost/cb"}})
		stranger := *app
		stranger.cookie = ""
		for _, c := range []struct{ name, value, words, told string }{
			{"client_id", "unknown", "client_id", ""}, {"client_id", "a\x00\xff", "client_id", ""}, {"client_id", "", "client_id", ""},
			{"redirect_uri", "", "redirect_uri", ""}, {"redirect_uri", callback + "/", "redirect_uri", ""},
			{"redirect_uri", "https://app.example:8443/callback", "redirect_uri", ""}, {"redirect_uri", "http://localhost:1/other", "redirect_uri", ""},
			{"redirect_uri", "http://localhost:1@app.example/cb", "redirect_uri", ""}, {"redirect_uri", "http://localhost:1/cb?x=1", "redirect_uri", ""},
			{"code_challenge", "", "PKCE", "invalid_request"}, {"code_challenge", "short", "PKCE", "invalid_request"},
			{"code_challenge_method", "plain", "S256", "invalid_request"}, {"code_challenge_method", "", "S256", "invalid_request"},
			{"response_type", "token", "response_type", "unsupported_response_type"}, {"response_mode", "fragment", "response_mode", "unsupported_response_mode"},
			{"resource", "https://other.example/api/mcp", "--public-url", "invalid_target"}, {"resource", f.URL + "/api/v1", "/api/mcp", "invalid_target"},
		} {
			page := status(t, app.submit(c.name, c.value), 400)
			shows(t, page, c.words)
			back := refusalOn(t, page)
			if (back != nil) != (c.told != "") || (back != nil && (back.Query().Get("error") != c.told || back.Query().Get("iss") != f.URL)) {
				t.Errorf("with %s=%q the way back is %v", c.name, c.value, back)
			}
			if back := refusalOn(t, status(t, stranger.open(c.name, c.value), 400)); back != nil {
				t.Errorf("a stranger is led to %s", back)
			}
		}
		status(t, send(t, f.Server, "GET", app.consentPath()+"&redirect_uri=http://localhost/cb", "", "Cookie", app.cookie), 400)
		status(t, send(t, f.Server, "POST", app.consentPath(), "bot="+f.Bot.ID, "Cookie", app.cookie, "Sec-Fetch-Site", "cross-site"), 403)
		if next := status(t, stranger.submit(), 303).Header.Get("Location"); next != "/sign-in?next="+url.QueryEscape(app.consentPath()) {
			t.Errorf("a stranger went to %s", next)
		}
		f.Owner.Do("list_connected_apps", args{"bot_id": f.Bot.ID}).Want("data", "[]")

		code, other := app.code(), register(t, f, nil)
		for _, c := range []struct{ name, value, want string }{
			{"code_verifier", verifier + "x", "invalid_grant"}, {"code_verifier", "", "invalid_grant"}, {"client_id", other.id, "invalid_grant"},
			{"client_id", "a\x00", "invalid_client"}, {"redirect_uri", "http://localhost/cb", "invalid_grant"}, {"code", code + "x", "invalid_grant"},
			{"resource", "https://other.example", "invalid_target"}, {"grant_type", "client_credentials", "unsupported_grant_type"},
			{"code_verifier", strings.Repeat("a", 20_000), "invalid_request"},
		} {
			app.redeem(code, c.name, c.value).Want("error", c.want)
		}
		tokens := status(t, app.redeem(code), 200)
		other.refresh(tokens).Want("error", "invalid_grant")
		app.refresh(tokens, "refresh_token", tokens.Str("access_token")).Want("error", "invalid_grant")
		status(t, other.revoke(tokens.Str("refresh_token")), 400)
		for _, token := range []string{tokens.Str("refresh_token"), "cca_" + tokens.Str("refresh_token")[4:], code} {
			f.BotWith(t, token).MCP().Refused("whoami", nil, core.Unauthorized)
		}
		f.BotWith(t, tokens.Str("access_token")).Refused("whoami", nil, core.Unauthorized, "only on the MCP endpoint")
		status(t, send(t, f.Server, "POST", "/api/mcp?access_token="+tokens.Str("access_token"), "{}"), 401)
		app.calling(tokens).Do("whoami", nil)

		app.redeem(code).Want("error", "invalid_grant")
		app.ended(tokens)
	})
}

func TestDiscoveryBehindAProxy(t *testing.T) {
	t.Parallel()
	const public = "https://claims.example.com"
	f := apptest.NewServer(t, apptest.SQLite, func(c *app.Config) { c.PublicURL = public }).NewFirm(t)
	get := func(path string) apptest.Reply {
		return status(t, send(t, f.Server, "GET", path, "", "X-Forwarded-Host", "elsewhere.example", "X-Forwarded-Proto", "http"), 200)
	}
	for path, suffix := range map[string]string{"/api/mcp": "/api/mcp", "/api/mcp/": "/api/mcp", "/mcp": "/mcp"} {
		challenge := `Bearer resource_metadata="` + public + `/.well-known/oauth-protected-resource` + suffix + `", scope="mcp:use"`
		for _, method := range []string{"POST", "GET", "HEAD"} {
			if got := status(t, send(t, f.Server, method, path, ""), 401).Header.Get("WWW-Authenticate"); got != challenge {
				t.Errorf("%s %s: %s", method, path, got)
			}
		}
		if got := send(t, f.Server, "POST", path, "", "Authorization", "Bearer cca_x").Header.Get("WWW-Authenticate"); got != challenge+`, error="invalid_token"` {
			t.Errorf("a bad token on %s: %s", path, got)
		}
		get("/.well-known/oauth-protected-resource"+suffix).Want("resource", public+suffix, "authorization_servers", `["`+public+`"]`, "scopes_supported", `["mcp:use"]`)
	}
	for _, root := range []string{"/.well-known/oauth-protected-resource", "/.well-known/oauth-authorization-server"} {
		if get(root).Body != get(root+"/api/mcp").Body {
			t.Errorf("%s differs from its suffixed form", root)
		}
		shows(t, status(t, send(t, f.Server, "GET", root, "", "Host", "claimdesk:8080"), 403), "--public-url")
	}
	metadata := func() apptest.Reply { return get("/.well-known/oauth-authorization-server") }
	metadata().Want("issuer", public, "token_endpoint", public+"/oauth/token", "code_challenge_methods_supported", `["S256"]`,
		"token_endpoint_auth_methods_supported", `["none","client_secret_basic","client_secret_post"]`,
		"authorization_response_iss_parameter_supported", "true", "client_id_metadata_document_supported", "true")
	for _, path := range []string{"/oauth/token", "/oauth/register", "/oauth/revoke", "/.well-known/oauth-protected-resource"} {
		header := status(t, send(t, f.Server, "OPTIONS", path, "", "Origin", "https://app.example", "Access-Control-Request-Headers", "mcp-protocol-version"), 204).Header
		if header.Get("Access-Control-Allow-Origin") != "*" || header.Get("Access-Control-Allow-Headers") != "mcp-protocol-version" {
			t.Errorf("%s: %v", path, header)
		}
	}
	c := register(t, f, nil)
	tokens := status(t, c.redeem(c.approve("resource", "https://CLAIMS.example.com:443/api/mcp").Query().Get("code")), 200)

	f.Config.Apps = app.AppsConfig{NoIssuer: true, NoClientDocuments: true}
	f.Restart(t)
	metadata().Want("authorization_response_iss_parameter_supported", "<absent>", "client_id_metadata_document_supported", "<absent>")
	if c.approve().Query().Has("iss") || refusalOn(t, c.open()).Query().Has("iss") {
		t.Error("iss is sent but not advertised")
	}
	c.calling(tokens).Do("whoami", nil)

	f.Config.PublicURL = "https://moved.example.com"
	f.Restart(t)
	c.ended(tokens) // they were for the old address

	f.Config.Apps.NoMCP = true
	f.Restart(t)
	for _, path := range []string{
		"/api/mcp", "/mcp", "/.well-known/oauth-protected-resource", "/.well-known/oauth-protected-resource/api/mcp",
		"/.well-known/oauth-authorization-server", "/oauth/register", "/oauth/token", "/oauth/revoke", c.consentPath(),
	} {
		for _, method := range []string{"GET", "POST", "OPTIONS"} {
			status(t, f.Bot.HTTP(method, path, "{}"), 404)
		}
	}
	f.Bot.Do("whoami", nil)
	shows(t, send(t, f.Server, "GET", "/settings/bots", "", "Cookie", c.cookie), "has turned MCP off")
}
