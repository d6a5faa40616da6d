package server

import (
	"context"
	"crypto/tls"
	"errors"
	"log"
	"log/slog"
	"net"
	"net/http"
	"regexp"
	"strings"
	"time"
)

const (
	// Stall is the Front's patience with a client.
	Stall          = 2 * time.Minute
	headerTime     = 10 * time.Second
	idleTime       = 2 * time.Minute
	maxHeaderBytes = 128 << 10
)

// Port is one listener and what answers on it. TLS may be nil.
type Port struct {
	Listener net.Listener
	Handler  http.Handler
	TLS      *tls.Config
}

// Serve answers until the context ends. Then it takes no more connections, and
// gives the requests under way so long to finish.
func (p Port) Serve(ctx context.Context, drain time.Duration, to *slog.Logger) error {
	server := &http.Server{
		Handler: p.Handler, TLSConfig: p.TLS, ReadHeaderTimeout: headerTime, IdleTimeout: idleTime, MaxHeaderBytes: maxHeaderBytes,
		ErrorLog: log.New(connectionLog{to}, "", 0),
	}
	failed := make(chan error, 1)
	go func() {
		if p.TLS != nil {
			failed <- server.ServeTLS(p.Listener, "", "")
		} else {
			failed <- server.Serve(p.Listener)
		}
	}()
	select {
	case err := <-failed:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), drain)
	defer cancel()
	err := server.Shutdown(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		to.WarnContext(ctx, "cut off the requests that outlasted the shutdown")
		err = server.Close()
	}
	if failure := <-failed; !errors.Is(failure, http.ErrServerClosed) {
		return errors.Join(err, failure)
	}
	return err
}

// connectionLog takes net/http's complaints, less the visitors' addresses in them.
type connectionLog struct{ to *slog.Logger }

var socketAddress = regexp.MustCompile(`(\d+\.\d+\.\d+\.\d+|\[[^\]\s]*:[^\]\s]*\]):\d+`)

func (c connectionLog) Write(line []byte) (int, error) {
	text, level := socketAddress.ReplaceAllString(strings.TrimSpace(string(line)), "[address]"), slog.LevelWarn
	if strings.Contains(text, "TLS handshake error") { // scanners cause these all day
		level = slog.LevelDebug
	}
	c.to.Log(context.Background(), level, "connection failed", "error", text)
	return len(line), nil
}
