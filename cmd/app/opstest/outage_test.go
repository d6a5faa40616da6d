package opstest

import (
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
	"github.com/claimdesk/claimdesk/core"
)

// cable joins a server to the tests' PostgreSQL, and can fail as a network does.
type cable struct {
	state atomic.Int32
	open  sync.Map // of net.Conn
}

const (
	sound  = iota
	broken // connections end at once
	silent // connections stay open, and nothing gets through
)

// lay returns the database's URL by way of the cable.
func (c *cable) lay(t *testing.T, databaseURL string) string {
	database, err := pgconn.ParseConfig(databaseURL)
	must(t, err)
	network, address := pgconn.NetworkAddress(database.Host, database.Port)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial(network, address) //nolint:noctx // it must outlive the test's context, for the server's shutdown
			if err != nil {
				_ = near.Close()
				continue
			}
			c.open.Store(near, nil)
			go c.carry(near, far)
			go c.carry(far, near)
		}
	}()
	through := url.URL{Scheme: "postgres", User: url.UserPassword(database.User, database.Password), Host: listener.Addr().String(), Path: database.Database}
	return through.String() + "?sslmode=disable&connect_timeout=3"
}

func (c *cable) carry(to, from net.Conn) {
	_, _ = io.Copy(end{c, to}, from)
	_, _ = to.Close(), from.Close()
}

type end struct {
	cable *cable
	to    net.Conn
}

func (e end) Write(p []byte) (int, error) {
	switch e.cable.state.Load() {
	case silent:
		return len(p), nil
	case broken:
		return 0, errors.New("the cable is broken")
	}
	return e.to.Write(p)
}

func (c *cable) set(state int32) {
	if c.state.Store(state); state != silent {
		for conn := range c.open.Range {
			_ = conn.(net.Conn).Close() //nolint:forcetypeassert // nothing else is stored
		}
	}
}

func TestADatabaseThatIsDownGives503AndThenRecovers(t *testing.T) {
	apptest.NeedPostgres(t)
	t.Parallel()
	var link cable
	var log journal
	f := apptest.NewServer(t, apptest.Postgres, func(c *app.Config) {
		c.DatabaseURL, c.RateLimit, c.Log = link.lay(t, c.DatabaseURL), 1000, slog.New(slog.NewTextHandler(&log, nil))
	}).NewFirm(t)
	browser := webtest.NewClient(t, f.Server, f.Owner)
	claim := f.NewClaim(args{"policyholder_last_name": "Muñoz"})
	upload := f.Bot.Do("create_upload_link", args{"claim": claim}).Str("url")

	for _, failure := range []int32{broken, silent} {
		note := args{"claim": claim, "body": "After the storm.", "idempotency_key": strconv.Itoa(int(failure))}
		link.set(failure)
		var calls sync.WaitGroup
		for surface, call := range map[string]func() apptest.Reply{
			"a REST read":   func() apptest.Reply { return f.Bot.Refused("whoami", nil, core.Unavailable, "Try again") },
			"a REST write":  func() apptest.Reply { return f.Bot.Try("add_claim_note", note) },
			"MCP":           func() apptest.Reply { return f.Bot.RPC("tools/list", "{}") },
			"a page":        func() apptest.Reply { return browser.Get("/claims") },
			"a signed link": func() apptest.Reply { return get(t, f.Server, upload) },
			"readiness":     func() apptest.Reply { return get(t, f.Server, f.URL+"/healthz") },
			"signing in": func() apptest.Reply {
				return browser.Post("/sign-in", url.Values{"email": {f.Owner.Email}, "password": {"correct horse"}}, "Cookie", "")
			},
		} {
			calls.Go(func() {
				if reply := call(); reply.Status != http.StatusServiceUnavailable || strings.Contains(reply.Body, "127.0.0.1") {
					t.Errorf("failure %d, %s: %d %.300s", failure, surface, reply.Status, reply.Body)
				}
			})
		}
		calls.Wait()
		f.Owner.Refused("add_claim_note", note, core.Unavailable)
		if live := get(t, f.Server, f.URL+"/livez"); live.Status != http.StatusOK {
			t.Errorf("liveness is %d", live.Status)
		}

		link.set(sound)
		eventually(t, "the write goes through", func() bool { return f.Bot.Try("add_claim_note", note).Code() == "" })
		eventually(t, "the server is ready", func() bool { return get(t, f.Server, f.URL+"/healthz").Status == http.StatusOK })
	}
	f.Bot.Do("list_claim_notes", args{"claim": claim}).Want("data.#", "2")
	mentions(t, log.String(), "request failed", "stopped answering")
}
