package webhooks_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/firms"
)

type Args = apptest.Args

// receiver is a TLS server on loopback that keeps what it is sent.
type receiver struct {
	*httptest.Server
	// status is what it answers; hang means nothing, until release.
	status      atomic.Int32
	connections atomic.Int32
	released    chan struct{}
	release     func()

	mu       sync.Mutex
	requests []request
}

const hang = -1

type request struct {
	header http.Header
	body   string
}

func (r request) get(path string) string { return gjson.Get(r.body, path).String() }

func newReceiver(t *testing.T, status int32) *receiver {
	r := &receiver{released: make(chan struct{})}
	r.release = sync.OnceFunc(func() { close(r.released) })
	r.status.Store(status)
	r.Server = httptest.NewUnstartedServer(r)
	r.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	r.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			r.connections.Add(1)
		}
	}
	r.StartTLS()
	t.Cleanup(func() { r.release(); r.Close() })
	return r
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, in *http.Request) {
	body, _ := io.ReadAll(in.Body)
	r.mu.Lock()
	r.requests = append(r.requests, request{in.Header, string(body)})
	r.mu.Unlock()
	if status := r.status.Load(); status != hang {
		w.Header().Set("Location", "/moved")
		w.WriteHeader(int(status))
		return
	}
	select {
	case <-r.released:
	case <-in.Context().Done():
	}
}

func (r *receiver) got() []request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.requests
}

// awaitFirst waits for a request, with no help from Settle.
func (r *receiver) awaitFirst(t *testing.T) {
	t.Helper()
	deadline, tick := time.After(time.Minute), time.Tick(5*time.Millisecond)
	for len(r.got()) == 0 {
		select {
		case <-tick:
		case <-deadline:
			t.Fatal("no request came")
		}
	}
}

// scene is a firm whose server trusts and may reach loopback receivers.
type scene struct {
	*apptest.Firm
	*receiver
	t     *testing.T
	claim string
}

// listen points a new webhook at a receiver, for notes.
func (s scene) listen(r *receiver) apptest.Reply {
	return s.Owner.Do("create_webhook", Args{"url": r.URL + "/hooks", "events": []string{"note.created"}})
}

func (s scene) addNotes(n int) {
	for range n {
		s.Bot.Do("add_claim_note", Args{"claim": s.claim, "body": "Called the carrier."})
	}
}

func (s scene) deliveries(webhook apptest.Reply) apptest.Reply {
	return s.Owner.Do("list_webhook_deliveries", Args{"webhook_id": webhook.ID(), "limit": 100})
}

// after moves the clock, lets the jobs finish, and checks how many requests have come in all.
func (s scene) after(d time.Duration, requests int) {
	s.t.Helper()
	s.Clock.Advance(d)
	s.Settle(s.t)
	if got := len(s.got()); got != requests {
		s.t.Fatalf("after %s more the receiver has %d requests, want %d", d, got, requests)
	}
}

func (s scene) wantFlag(want bool) {
	s.t.Helper()
	if actor, err := s.Actors.System(s.t.Context(), s.ID); err != nil || actor.Firm.HasWebhooks != want {
		s.t.Errorf("HasWebhooks is not %t (%v)", want, err)
	}
}

func (s scene) subscribe(state core.Subscription) {
	if _, err := s.Firms.SetSubscription(s.t.Context(), firms.Subscribe{FirmID: s.ID, State: state}); err != nil {
		s.t.Fatal(err)
	}
}

// signedWith checks a signature as a receiver would. It works HMAC out from
// RFC 2104, so as to share nothing with the sender.
func (r request) signedWith(secret string, now time.Time) bool {
	stamp, given, _ := strings.Cut(strings.TrimPrefix(r.header.Get("ClaimCompass-Signature"), "t="), ",v1=")
	seconds, err := strconv.ParseInt(stamp, 10, 64)
	if err != nil || now.Sub(time.Unix(seconds, 0)).Abs() > 5*time.Minute {
		return false
	}
	keyed := func(pad byte, text []byte) []byte {
		block := make([]byte, sha256.BlockSize)
		copy(block, secret) // it is shorter than a block
		for i := range block {
			block[i] ^= pad
		}
		sum := sha256.Sum256(append(block, text...))
		return sum[:]
	}
	return given == fmt.Sprintf("%x", keyed(0x5c, keyed(0x36, []byte(stamp+"."+r.body))))
}
