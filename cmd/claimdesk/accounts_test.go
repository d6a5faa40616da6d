package main

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

// visitor keeps cookies, as a browser does.
type visitor struct {
	t      *testing.T
	client *http.Client
}

func newVisitor(t *testing.T) visitor {
	jar, _ := cookiejar.New(nil) // it fails on no options
	return visitor{t, &http.Client{Jar: jar}}
}

// sees opens an address, posting the form if there is one, and checks the page that it leads to.
func (v visitor) sees(want, address string, form url.Values) {
	v.t.Helper()
	method := http.MethodPost
	if form == nil {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(v.t.Context(), method, address, strings.NewReader(form.Encode()))
	if err != nil {
		v.t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := v.client.Do(request)
	if err != nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); !strings.Contains(string(body), "<h1>"+want+"</h1>") {
		v.t.Fatalf("%s %s answers %d, and is not %q: %s", method, address, response.StatusCode, want, regexp.MustCompile(`(?s)<main.*`).Find(body))
	}
}

func TestThePrintedLinksMakeAFirmAndLetItsOwnerBackIn(t *testing.T) {
	t.Parallel()
	m := machine{t, []string{"CLAIMDESK_DATA=" + t.TempDir()}}
	address, banner, stop := m.start("/setup/", "serve")
	defer stop()
	link := regexp.MustCompile(`http://\S+/setup/\S+`).FindString(banner)
	const email, first, second = "olive@example.com", "correct horse battery", "staple gun ladder"
	firm := url.Values{"name": {"Gulfside"}, "timezone": {"America/Chicago"}, "owner_name": {"Olive"}, "owner_email": {email}, "password": {first}}

	owner, stranger := newVisitor(t), newVisitor(t)
	stranger.sees("This link does not work", address+"/setup/guess", firm)
	owner.sees("Today", link, firm)
	firm.Set("owner_email", "second@example.com")
	stranger.sees("This link does not work", link, firm)
	if names := m.run("", "admin", "list-firms").Get("data.#.name").Raw; names != `["Gulfside"]` {
		t.Errorf("the firms are %s", names)
	}

	m.fails("No active member", "admin", "reset-password", "nobody@example.com")
	reset := m.run("", "admin", "reset-password", email, "--public-url", address).Get("link").Str
	newVisitor(t).sees("Today", reset, url.Values{"password": {second}})
	owner.sees("Sign in", address, nil)
	stranger.sees("This link no longer works", reset, url.Values{"password": {"another one entirely"}})
	owner.sees("Sign in", address+"/sign-in", url.Values{"email": {email}, "password": {first}})
	owner.sees("Today", address+"/sign-in", url.Values{"email": {email}, "password": {second}})
}
