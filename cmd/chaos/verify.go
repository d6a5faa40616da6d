package main

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"time"

	"github.com/spf13/pflag"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/claimdesk/claimdesk/cmd/app"
)

// events are those that each claim causes once. The first is about the claim, and the rest name it.
var events = [...]string{"claim.created", "note.created", "document.uploaded", "payment.recorded"}

// webhookTime allows for a job that a killed server left running to be rescued, and then retried.
const webhookTime = 5 * time.Minute

func (s *site) verify(ctx context.Context, cases []casework) error {
	if len(cases) == 0 {
		return errors.New("the clients finished no claim")
	}
	if err := s.client.countClaims(ctx, len(cases)); err != nil {
		return err
	}
	var checks errgroup.Group
	checks.SetLimit(workers)
	for _, w := range cases {
		checks.Go(func() error { return errors.Join(s.client.checkRecords(ctx, w), s.client.checkBytes(ctx, w)) })
	}
	if err := checks.Wait(); err != nil {
		return err
	}
	if _, err := s.command(ctx, "doctor", "--public-url", *s.servers[0].url.Load()); err != nil {
		return err
	}
	if s.short {
		if err := s.skipAhead(ctx); err != nil {
			return err
		}
	}
	for began := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		if missing, err := s.receiver.missing(cases); err != nil || missing == 0 {
			return err
		} else if ctx.Err() != nil || time.Since(began) > webhookTime {
			return fmt.Errorf("%d webhooks never arrived", missing)
		}
	}
}

// countClaims finds any claim beyond those that were acknowledged, each of which checkRecords finds.
func (c *client) countClaims(ctx context.Context, want int) error {
	for found, query := 0, (url.Values{"limit": {"100"}}); ; {
		page, err := c.read(ctx, "/api/v1/claims?"+query.Encode())
		if err != nil {
			return err
		}
		found += int(page.get("data.#").Int())
		if query.Set("cursor", page.get("next_cursor").Str); query.Get("cursor") != "" {
			continue
		}
		if found != want {
			return fmt.Errorf("%d claims were acknowledged, but there are %d", want, found)
		}
		return nil
	}
}

func (c *client) checkRecords(ctx context.Context, w casework) error {
	for _, check := range []struct{ path, field, want string }{
		{"/claims/" + w.claim, "policyholder.last_name", w.tag},
		{"/claims/" + w.claim + "/notes", "data.#.id", `["` + w.note + `"]`},
		{"/claims/" + w.claim + "/documents", "data.#.id", `["` + w.document + `"]`},
		{"/claims/" + w.claim + "/financials", "[checks.#.check_number,payments.received]", `[["` + w.tag + `"],1250.25]`},
		{"/approval-requests/" + w.request, "status", "approved"},
	} {
		got, err := c.read(ctx, "/api/v1"+check.path)
		if err != nil {
			return err
		}
		if found := got.get(check.field).String(); found != check.want {
			return fmt.Errorf("%s: %s is %s, but %s was acknowledged", check.path, check.field, found, check.want)
		}
	}
	return nil
}

func (c *client) checkBytes(ctx context.Context, w casework) error {
	got, err := c.read(ctx, "/api/v1/documents/"+w.document+"/download")
	if err == nil {
		got, err = c.read(ctx, pathOf(got.get("url").Str))
	}
	if err == nil && got.body != w.file() {
		err = fmt.Errorf("the document %s has other bytes than were sent", w.document)
	}
	return err
}

// skipAhead puts in the servers' place one whose clock is past the time for which a killed one's deliveries are held.
func (s *site) skipAhead(ctx context.Context) (err error) {
	for _, server := range s.servers {
		err = errors.Join(err, server.stop())
	}
	config := app.Config{Clock: func() time.Time { return time.Now().Add(webhookTime) }, Log: slog.New(slog.NewTextHandler(&s.log, nil))}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	config.Flags(flags)
	if err = errors.Join(err, flags.Parse(s.servers[0].flags)); err != nil {
		return err
	}
	later, err := app.Open(ctx, config)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, later.Close)
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	served := make(chan error, 1)
	go func() { served <- later.Serve(ctx, listener) }()
	s.closers = append(s.closers, func() error { stop(); return <-served })
	return nil
}

// receiver takes the firm's webhooks.
type receiver struct {
	*httptest.Server
	mu sync.Mutex
	// eventIDs has the first event of each type about each claim. One may come again, but no second one may.
	eventIDs map[[2]string]string
	doubled  error
}

func newReceiver() *receiver {
	r := &receiver{eventIDs: map[[2]string]string{}}
	r.Server = httptest.NewUnstartedServer(r)
	r.Config.ErrorLog = log.New(io.Discard, "", 0) // killed servers break off handshakes
	r.StartTLS()
	return r
}

func (r *receiver) pem() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: r.Certificate().Raw})
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	event := gjson.ParseBytes(body)
	id, about := event.Get("id").Str, [2]string{event.Get("type").Str, event.Get("data.claim_id").Str}
	if about[0] == events[0] {
		about[1] = event.Get("data.id").Str
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if first, seen := r.eventIDs[about]; seen && first != id {
		r.doubled = fmt.Errorf("%s happened twice on the claim %s", about[0], about[1])
	}
	r.eventIDs[about] = id
}

func (r *receiver) missing(cases []casework) (missing int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, w := range cases {
		for _, event := range events {
			if r.eventIDs[[2]string{event, w.claim}] == "" {
				missing++
			}
		}
	}
	if missing == 0 && len(r.eventIDs) > len(cases)*len(events) {
		return 0, errors.New("a webhook came for a write that was never kept")
	}
	return missing, r.doubled
}
