package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
)

const (
	retryPause = 20 * time.Millisecond
	// answerTime is how long one try may take. A longer one is a hang, and fails the trial.
	answerTime = 45 * time.Second
	patience   = 2 * time.Minute
)

// client is a balancer and the firm's bot and owner behind it. No request sticks to a server.
type client struct {
	http         *http.Client
	servers      []*server
	key, cookie  string
	turn         atomic.Uint32
	abandoned    atomic.Bool
	diskMayFill  atomic.Bool
	retries      atomic.Int64
	replays      atomic.Int64
	acknowledged atomic.Int64
}

func newClient(servers []*server, key string) *client {
	return &client{servers: servers, key: key, http: &http.Client{
		Transport: &http.Transport{MaxIdleConnsPerHost: 2 * workers, IdleConnTimeout: 30 * time.Second}, Timeout: answerTime,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// request is a post if it has a body, and to the API unless it is a page or a link.
type request struct {
	method, path, body, idempotencyKey string
}

type reply struct {
	status int
	header http.Header
	body   string
}

func (r reply) get(path string) gjson.Result { return gjson.Get(r.body, path) }

var errNoServer = errors.New("the server is down")

func (c *client) try(ctx context.Context, r request) (reply, error) {
	base := c.servers[int(c.turn.Add(1))%len(c.servers)].url.Load()
	if base == nil {
		return reply{}, errNoServer
	}
	sent, err := http.NewRequestWithContext(ctx, r.method, *base+r.path, strings.NewReader(r.body))
	if err != nil {
		return reply{}, err
	}
	if strings.HasPrefix(r.path, "/api/") {
		sent.Header.Set("Authorization", "Bearer "+c.key)
		sent.Header.Set("Content-Type", "application/json")
	} else {
		sent.Header.Set("Cookie", c.cookie)
		sent.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	if r.idempotencyKey != "" {
		sent.Header.Set("Idempotency-Key", r.idempotencyKey)
		sent.GetBody = nil // or net/http would retry by itself, uncounted
	}
	response, err := c.http.Do(sent)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(body)}, err
}

// do tries until a server acknowledges. Any answer but one that asks for another try is a failure, a 500 included.
func (c *client) do(ctx context.Context, r request) (reply, error) {
	for began := time.Now(); ; time.Sleep(retryPause) {
		got, err := c.try(ctx, r)
		switch {
		case err == nil && got.status < http.StatusBadRequest:
			if got.header.Get("Idempotent-Replayed") != "" {
				c.replays.Add(1)
			}
			c.acknowledged.Add(1)
			return got, nil
		case err == nil && !c.mayRetry(got):
			return got, fmt.Errorf("%s %s: %d %.500s", r.method, r.path, got.status, got.body)
		case ctx.Err() != nil || c.abandoned.Load() || time.Since(began) > patience || errors.Is(err, context.DeadlineExceeded):
			return got, errors.Join(fmt.Errorf("%s %s never went through: %.200s", r.method, r.path, got.body), err)
		case !errors.Is(err, errNoServer):
			c.retries.Add(1)
		}
	}
}

func (c *client) mayRetry(got reply) bool {
	return got.status == http.StatusServiceUnavailable || (got.status == http.StatusInsufficientStorage && c.diskMayFill.Load()) ||
		(got.status == http.StatusConflict && strings.Contains(got.body, "is still running"))
}

func (c *client) giveUp() { c.abandoned.Store(true) }

func (c *client) read(ctx context.Context, path string) (reply, error) {
	return c.do(ctx, request{method: http.MethodGet, path: path})
}

func (c *client) signIn(ctx context.Context) error {
	got, err := c.do(ctx, request{method: http.MethodPost, path: "/sign-in", body: url.Values{"email": {owner}, "password": {password}}.Encode()})
	for _, cookie := range (&http.Response{Header: got.header}).Cookies() {
		if cookie.Name == "claimdesk_session" {
			c.cookie = cookie.Name + "=" + cookie.Value
			return nil
		}
	}
	return errors.Join(errors.New("signing in gave no session"), err)
}

// pathOf drops a link's host, since the server that made it may be gone.
func pathOf(link string) string {
	_, path, _ := strings.Cut(strings.TrimPrefix(link, "http://"), "/")
	return "/" + path
}
