package web_test

import (
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
)

const (
	firstPassword  = "correct horse battery"
	secondPassword = "a new one entirely"
)

func signIn(b *webtest.Browser, email, password string) {
	b.Fill("Email", email, "Password", password)
	b.Click("Sign in")
}

// useTwoStep takes a member who is signed in through all of two-step sign-in. It moves the server's clock.
func useTwoStep(t *testing.T, s *apptest.Server, b *webtest.Browser, email string) {
	b.Go("/account")
	b.Click("Set up")
	shownKey := func() string {
		return strings.ReplaceAll(b.Eval[string](`() => document.querySelector(".copy pre").innerText`), " ", "")
	}
	key := shownKey()
	code := func() string {
		s.Clock.Advance(30 * time.Second)
		code, err := totp.GenerateCode(key, s.Clock.Now())
		if err != nil {
			t.Fatal(err)
		}
		return code
	}
	b.Inspect("two-step-set-up")
	b.Fill("Code", "12345", "Current password", firstPassword)
	b.Click("Turn on")
	if b.Sees("Code is not the one"); shownKey() != key {
		t.Error("a mistyped code changed the key")
	}
	b.Fill("Code", code(), "Current password", firstPassword)
	b.Click("Turn on")
	recovery := regexp.MustCompile(`(\w{4}-){3}\w{4}`).FindAllString(b.Text(), -1)
	if len(recovery) != 10 {
		t.Fatalf("recovery codes: %q", recovery)
	}
	b.Inspect("recovery-codes")
	b.Click("Done")
	b.Click("Sign out")

	b.Go("/claims?q=heron")
	signIn(b, email, secondPassword)
	b.Sees("do not match")
	b.Inspect("sign-in")
	signIn(b, email, firstPassword)
	b.Fill("Code", "12345")
	b.Click("Continue")
	b.Sees("Code is wrong")
	b.Inspect("second-step")
	b.Fill("Code", code())
	b.Click("Continue")
	if got := b.Path(); got != "/claims?q=heron" {
		t.Errorf("signing in led to %s", got)
	}

	b.Go("/sign-out")
	b.Click("Sign out")
	signIn(b, email, firstPassword)
	b.Fill("Code", recovery[0])
	b.Click("Continue")
	b.Go("/account")
	b.Sees("9 left")
	b.Click("Make new codes")
	b.Fill("Current password", firstPassword)
	b.Click("Make new codes")
	b.Sees("10 left", "Save these recovery codes")
	b.Inspect("account-new-codes")
	b.Click("Turn off")
	b.Fill("Current password", firstPassword)
	b.Click("Turn off")
	b.Sees("Two-step sign-in is off")
}

func TestInvitationToForgottenPassword(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	const name, email = "<i>Robin</i> Vega", "r.vega@example.com"
	link := f.Owner.Do("invite_member", args{"name": name, "email": email, "role": "accounting"}).Str("link")
	b := webtest.New(t, f.URL)
	b.Go(link)
	b.Sees("Join Harborlight Public Adjusters", name)
	b.Inspect("invitation")
	b.Fill("Password", firstPassword)
	b.Click("Join")

	elsewhere := func(password string) *http.Cookie {
		return cookieOf(postForm(t, f.Server, "/sign-in", url.Values{"email": {email}, "password": {password}}), "claimdesk_session")
	}
	wantOut := func(session *http.Cookie) {
		t.Helper()
		if _, err := f.Accounts.BySession(t.Context(), session.Value); err == nil {
			t.Error("the other browser is still signed in")
		}
	}
	first, second := elsewhere(firstPassword), elsewhere(firstPassword)
	b.Go("/account")
	b.Sees("Chrome on Linux This browser", "from 127.0.0.1")
	b.Inspect("account")
	b.Click("Revoke")
	wantOut(second)
	b.Click("Sign out everywhere else")
	wantOut(first)

	third := elsewhere(firstPassword)
	b.Click("Change password")
	b.Fill("Current password", secondPassword, "New password", secondPassword)
	b.Click("Change password")
	b.Sees("Current password is wrong")
	b.Inspect("change-password")
	b.Fill("Current password", firstPassword, "New password", secondPassword)
	b.Click("Change password")
	b.Sees("Password changed", "This browser")
	wantOut(third)

	b.Click("Sign out")
	b.Click("Forgot your password?")
	b.Inspect("forgot")
	b.Fill("Email", email)
	b.Click("Send the link")
	b.Sees("Check your email")
	f.Settle(t)
	reset := regexp.MustCompile(`http://\S+`).FindString(f.Owner.Do("list_outbox", nil).Str("data.0.body"))
	b.Go(reset)
	b.Fill("Password", firstPassword)
	b.Click("Save password")
	if got := b.Path(); got != "/" {
		t.Errorf("a reset led to %s", got)
	}
	b.Go(reset)
	b.Sees("no longer works")
	b.Inspect("lapsed-link")
}

// postForm sends a stranger's form and follows no redirect. Headers are names and values in turn.
func postForm(t *testing.T, s *apptest.Server, path string, form url.Values, headers ...string) apptest.Reply {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL+path, strings.NewReader(form.Encode()))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := s.Client.Transport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return apptest.Reply{Status: response.StatusCode, Header: response.Header, Body: string(body)}
}

func cookieOf(reply apptest.Reply, name string) *http.Cookie {
	for _, line := range reply.Header.Values("Set-Cookie") {
		if cookie, err := http.ParseSetCookie(line); err == nil && cookie.Name == name {
			return cookie
		}
	}
	return nil
}

func TestSigningInBehindHTTPS(t *testing.T) {
	t.Parallel()
	f := apptest.NewServer(t, apptest.SQLite, func(c *app.Config) { c.PublicURL = "https://claims.example.com" }).NewFirm(t)
	member := f.NewMember(args{"password": firstPassword})
	right, wrong := url.Values{"email": {member.Email}, "password": {firstPassword}}, url.Values{"email": {member.Email}, "password": {"a guess"}}
	var reply apptest.Reply
	for next, want := range map[string]string{
		"/tasks?mine=1": "/tasks?mine=1", "https://other.example/": "/", "//other.example": "/", `/\other.example`: "/", "/\t/other.example": "/",
	} {
		if reply = postForm(t, f.Server, "/sign-in?next="+url.QueryEscape(next), right); reply.Header.Get("Location") != want {
			t.Errorf("next=%q led to %q", next, reply.Header.Get("Location"))
		}
	}
	session, mark := cookieOf(reply, "__Host-claimdesk_session"), cookieOf(reply, "__Host-claimdesk_browser")
	if session == nil || mark == nil || !session.Secure || !session.HttpOnly || session.SameSite != http.SameSiteLaxMode {
		t.Fatalf("cookies: %q", reply.Header.Values("Set-Cookie"))
	}
	if reply = postForm(t, f.Server, "/sign-in", right, "Sec-Fetch-Site", "cross-site"); reply.Status != http.StatusForbidden {
		t.Errorf("another site's form answers %d", reply.Status)
	}

	from := func(address string, form url.Values, cookie string) apptest.Reply {
		return postForm(t, f.Server, "/sign-in", form, "X-Forwarded-For", address, "Cookie", cookie)
	}
	for range 7 {
		from("203.0.113.7", wrong, "")
	}
	if reply = from("203.0.113.7", right, ""); reply.Status != http.StatusTooManyRequests || reply.Header.Get("Retry-After") == "" ||
		!strings.Contains(reply.Body, "Try again in 15 minutes") {
		t.Errorf("the eighth attempt answers %d: %s", reply.Status, reply.Body)
	}
	if other, known := from("203.0.113.8", right, ""), from("203.0.113.7", right, mark.Name+"="+mark.Value); other.Status != http.StatusSeeOther || known.Status != http.StatusSeeOther {
		t.Errorf("another address answers %d, and a known browser %d", other.Status, known.Status)
	}

	from("203.0.113.8", right, session.Name+"="+session.Value)
	if _, err := f.Accounts.BySession(t.Context(), session.Value); err == nil {
		t.Error("signing in again left the browser's old session alive")
	}
}
