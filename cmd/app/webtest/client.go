package webtest

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

// Client fetches pages as a member with no browser, which is much quicker where none is needed.
type Client struct {
	t      testing.TB
	server *apptest.Server
	token  string
}

// NewClient signs a member in.
func NewClient(t testing.TB, server *apptest.Server, member *apptest.Caller) *Client {
	t.Helper()
	return &Client{t, server, member.SessionToken()}
}

// Get fetches a page, following redirects.
func (c *Client) Get(path string) apptest.Reply { return c.send(http.MethodGet, path, nil) }

// Post sends a form. Headers are names and values in turn.
func (c *Client) Post(path string, form url.Values, headers ...string) apptest.Reply {
	return c.send(http.MethodPost, path, form, headers...)
}

func (c *Client) send(method, path string, form url.Values, headers ...string) apptest.Reply {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.server.URL+path, strings.NewReader(form.Encode()))
	if err != nil {
		c.t.Fatal(err)
	}
	request.Header.Set("Cookie", sessionCookie+"="+c.token)
	request.Header.Set("Accept", "text/html")
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for header := range slices.Chunk(headers, 2) {
		request.Header.Set(header[0], header[1])
	}
	return c.server.Send(c.t, request)
}
