package main

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"
)

// againstKey interleaves get_claim over MCP with an OAuth token and with the same bot's key.
func againstKey(ctx context.Context, o options, w *world) (string, error) {
	token, err := w.accessToken(ctx)
	if err != nil {
		return "", fmt.Errorf("connect with OAuth: %w", err)
	}
	var calls [2][]call
	for i, credential := range []string{w.Key, token} {
		if calls[i], err = w.gets(ctx, w.server, credential); err != nil {
			return "", err
		}
	}
	byKey, byToken, err := interleave(o, calls[0], calls[1])
	return fmt.Sprintf("get_claim with an OAuth token: %.0f a second, at %.2f times the cost with a key (%.0f); the target is 1.15", byToken, byKey/byToken, byKey), err
}

// accessToken registers an app, approves it for the measured bot as the owner, and redeems its code.
func (w *world) accessToken(ctx context.Context) (string, error) {
	session, err := w.app.Accounts.StartSession(ctx, w.owner)
	// post does nothing after a failure, and follows no redirect.
	post := func(path, body string) (reply gjson.Result, location string) {
		var request *http.Request
		var response *http.Response
		if err == nil {
			request, err = http.NewRequestWithContext(ctx, http.MethodPost, w.server.url+path, strings.NewReader(body))
		}
		if err == nil {
			request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Cookie": {"claimdesk_session=" + session}}
			response, err = http.DefaultTransport.RoundTrip(request)
		}
		if err != nil {
			return reply, ""
		}
		defer response.Body.Close()
		var text []byte
		if text, err = io.ReadAll(response.Body); response.StatusCode >= http.StatusBadRequest {
			err = fmt.Errorf("%s: %d %.500s", request.URL.Path, response.StatusCode, text)
		}
		return gjson.ParseBytes(text), response.Header.Get("Location")
	}

	const callback = "http://127.0.0.1/callback"
	verifier := rand.Text() + rand.Text()
	challenge := sha256.Sum256([]byte(verifier))
	registered, _ := post("/oauth/register", `{"redirect_uris":["`+callback+`"]}`)
	app := "client_id=" + registered.Get("client_id").Str
	_, location := post("/oauth/authorize?"+app+"&response_type=code&code_challenge_method=S256&code_challenge="+
		base64.RawURLEncoding.EncodeToString(challenge[:]), "bot="+w.bot.ID)
	answer, _ := url.ParseQuery(strings.TrimPrefix(location, callback+"?")) // with no code, the next step fails
	tokens, _ := post("/oauth/token", app+"&grant_type=authorization_code&code="+answer.Get("code")+"&code_verifier="+verifier)
	return tokens.Get("access_token").Str, err
}
