package main

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	workers       = 8
	writesPerCase = 5
	// soakPace leaves the machine room, so that what is measured is not a backlog.
	soakPace = 500 * time.Millisecond
)

// casework is what the servers acknowledged of one claim. Its tag is unique, and is in everything written.
type casework struct{ tag, claim, note, document, request string }

func (w casework) file() string { return strings.Repeat("\x00"+w.tag, 400) }

// work starts the clients. The function that it returns lets each finish its claim, and returns them all.
func (s *site) work(ctx context.Context) (finish func() ([]casework, error)) {
	var running sync.WaitGroup
	var enough atomic.Bool
	var done [workers][]casework
	var failures [workers]error
	for worker := range workers {
		running.Go(func() {
			for pace := time.Tick(soakPace); !enough.Load(); {
				w, err := s.client.workClaim(ctx, fmt.Sprintf("W%dN%d", worker, len(done[worker])))
				if err == nil && s.soak > 0 {
					err = s.client.browse(ctx, w)
					<-pace
				}
				if failures[worker] = err; err != nil {
					s.client.giveUp()
					return
				}
				done[worker] = append(done[worker], w)
			}
		})
	}
	return func() (all []casework, err error) {
		enough.Store(true)
		running.Wait()
		for _, some := range done {
			all = append(all, some...)
		}
		return all, errors.Join(failures[:]...)
	}
}

// workClaim opens a claim, adds a note and a document, and asks to record a check, which the owner approves.
func (c *client) workClaim(ctx context.Context, tag string) (w casework, err error) {
	w.tag = tag
	create := func(path, format string, values ...any) string {
		if err != nil {
			return ""
		}
		var got reply
		step := path[strings.LastIndex(path, "/"):]
		got, err = c.do(ctx, request{http.MethodPost, "/api/v1" + path, fmt.Sprintf(format, values...), tag + step})
		return got.get("id").Str
	}
	w.claim = create("/claims", `{"policyholder_last_name":%q,"loss_state":"FL","pa_fee_percent":10}`, tag)
	claim := "/claims/" + w.claim
	w.note = create(claim+"/notes", `{"body":%q}`, tag)
	w.document = create(claim+"/documents", `{"file_name":"%s.bin","mime_type":"application/octet-stream","content_base64":%q}`,
		tag, base64.StdEncoding.EncodeToString([]byte(w.file())))
	w.request = create(claim+"/payments", `{"total_amount":"1250.25","check_number":%q,"check_date":"2026-01-05",
		"allocations":[{"payee_type":"client","amount":"1250.25"}]}`, tag)
	if err != nil {
		return w, err
	}
	page := "/approvals/" + w.request
	got, err := c.do(ctx, request{method: http.MethodPost, path: page, body: url.Values{"_op": {"approve_request"}, "_key": {tag}, "request_id": {w.request}}.Encode()})
	if err == nil && got.header.Get("Location") != page {
		err = fmt.Errorf("approving led to %q", got.header.Get("Location"))
	}
	return w, err
}

// browse reads on every surface.
func (c *client) browse(ctx context.Context, w casework) error {
	for _, path := range []string{"/api/v1/claims?q=" + w.tag, "/api/v1/claims", "/api/v1/claims/" + w.claim + "/financials", "/claims", "/claims/" + w.claim} {
		if _, err := c.read(ctx, path); err != nil {
			return err
		}
	}
	got, err := c.do(ctx, request{method: http.MethodPost, path: "/api/mcp",
		body: fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_claim","arguments":{"claim":%q}}}`, w.claim)})
	if err == nil && got.get("result.structuredContent.id").Str != w.claim {
		err = fmt.Errorf("get_claim over MCP gave %.300s", got.body)
	}
	return errors.Join(err, c.checkBytes(ctx, w))
}
