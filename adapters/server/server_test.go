package server_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/claimdesk/claimdesk/adapters/server"
)

// pipes is a listener in memory, on which hours pass at once under synctest.
type pipes struct {
	incoming chan net.Conn
	closed   chan struct{}
}

func (p pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.incoming:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}
func (p pipes) Close() error { close(p.closed); return nil }
func (pipes) Addr() net.Addr { return &net.TCPAddr{} }

const drain = 20 * time.Second

// start returns a client's connection, and the way to stop the server and wait for it.
func start(t *testing.T, route http.HandlerFunc) (client net.Conn, stop func()) {
	log := slog.New(slog.DiscardHandler)
	listener := pipes{make(chan net.Conn), make(chan struct{})}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		port := server.Port{Listener: listener, Handler: server.Front{Routes: route, Log: log, Stall: server.Stall}}
		if err := port.Serve(ctx, drain, log); err != nil {
			t.Error(err)
		}
	}()
	client, far := net.Pipe()
	listener.incoming <- far
	stop = func() { cancel(); <-done }
	t.Cleanup(func() { _ = client.Close(); stop() })
	return client, stop
}

func TestAnUploadMayBeSlowButNotStallOrTrickle(t *testing.T) {
	const size = 200 << 20
	for name, sender := range map[string]struct {
		piece int
		pause time.Duration
		want  error
	}{
		"200 MB over three hours": {1 << 20, time.Minute, nil},
		"a stall":                 {1 << 20, server.Stall + time.Second, os.ErrDeadlineExceeded},
		"a trickle":               {10, time.Minute, os.ErrDeadlineExceeded},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				outcome := make(chan error)
				client, _ := start(t, func(_ http.ResponseWriter, r *http.Request) {
					_, err := io.Copy(io.Discard, r.Body)
					if err == nil {
						time.Sleep(time.Hour) // slow work on what has come
						err = r.Context().Err()
					}
					outcome <- err
				})
				go func() {
					_, err := io.WriteString(client, "PUT / HTTP/1.1\r\nHost: a\r\nContent-Length: 209715200\r\n\r\n")
					for piece, sent := make([]byte, sender.piece), 0; err == nil && sent < size; sent += len(piece) {
						_, err = client.Write(piece)
						select {
						case <-time.After(sender.pause):
						case <-t.Context().Done():
						}
					}
				}()
				if err := <-outcome; !errors.Is(err, sender.want) {
					t.Errorf("got %v, want %v", err, sender.want)
				}
			})
		})
	}
}

func TestADownloadMayBeSlowButNotStall(t *testing.T) {
	for pause, want := range map[time.Duration]error{time.Minute: nil, server.Stall + time.Second: os.ErrDeadlineExceeded} {
		synctest.Test(t, func(t *testing.T) {
			outcome := make(chan error, 1)
			client, _ := start(t, func(w http.ResponseWriter, _ *http.Request) {
				time.Sleep(time.Hour) // a long export
				_, err := w.Write(make([]byte, 8<<20))
				outcome <- err
			})
			_, err := io.WriteString(client, "GET / HTTP/1.1\r\nHost: a\r\n\r\n")
			for err == nil && len(outcome) == 0 {
				_, err = io.CopyN(io.Discard, client, 256<<10)
				time.Sleep(pause)
			}
			if err := <-outcome; !errors.Is(err, want) {
				t.Errorf("pausing %s: got %v, want %v", pause, err, want)
			}
		})
	}
}

func TestAClientThatNeverFinishesItsRequestIsDropped(t *testing.T) {
	for _, unfinished := range []string{"GET / HTTP/1.1\r\n", "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n"} {
		synctest.Test(t, func(t *testing.T) {
			client, _ := start(t, func(http.ResponseWriter, *http.Request) {})
			_, _ = io.WriteString(client, unfinished)
			_ = client.SetReadDeadline(time.Now().Add(2 * server.Stall))
			if _, err := io.ReadAll(client); err != nil {
				t.Errorf("%q still has its connection: %v", unfinished, err)
			}
		})
	}
}

func TestShutdownLetsARequestFinishButNotForEver(t *testing.T) {
	for takes, answered := range map[time.Duration]bool{drain / 2: true, time.Hour: false} {
		synctest.Test(t, func(t *testing.T) {
			client, stop := start(t, func(w http.ResponseWriter, r *http.Request) {
				select {
				case <-time.After(takes):
					_, _ = io.WriteString(w, "finished")
				case <-r.Context().Done():
				}
			})
			_, _ = io.WriteString(client, "GET / HTTP/1.1\r\nHost: a\r\n\r\n")
			synctest.Wait()
			began := time.Now()
			go stop()
			reply, _ := io.ReadAll(client)
			if strings.HasSuffix(string(reply), "finished") != answered || time.Since(began) > drain {
				t.Errorf("work of %s got %q after %s", takes, reply, time.Since(began))
			}
		})
	}
}
