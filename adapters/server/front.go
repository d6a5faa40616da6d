// Package server is what stands between the network and the routes: request
// ids, the log, time limits, HTTPS and draining.
package server

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/gin-gonic/gin"
)

// IDHeader carries the id that the request has in the log.
const IDHeader = "X-Request-Id"

// slowRequest is how long a request may take before it is logged even if it succeeds.
const slowRequest = 5 * time.Second

// Exchange is a finished request. It holds nothing that the client wrote,
// since paths carry signed links and tokens, and queries carry names.
type Exchange struct {
	// Route is the pattern that matched, such as /files/:token. With none, it and Method are "other".
	Method, Route string
	Status        int
	Duration      time.Duration
}

// Front wraps the routes.
type Front struct {
	Routes http.Handler
	Log    *slog.Logger
	// Stall is how long a client may go without sending or taking a byte.
	Stall time.Duration
	// Observe may be nil.
	Observe func(Exchange)
}

// NoteRoute is the router's first middleware. It tells the Front which route matched.
func NoteRoute(c *gin.Context) { c.Request.Pattern = c.FullPath() }

type idKey struct{}

func (f Front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	started := time.Now()
	id := strconv.FormatUint(rand.Uint64()|1<<63, 16) //nolint:gosec // a label, not a secret
	w.Header().Set(IDHeader, id)
	ctx := context.WithValue(r.Context(), idKey{}, id)
	r = r.WithContext(ctx)

	paced, status := pace(w, r, f.Stall), http.StatusInternalServerError // which stands if the route aborts its response
	defer func() {
		f.record(ctx, Exchange{Method: r.Method, Route: r.Pattern, Status: status, Duration: time.Since(started)})
	}()
	f.Routes.ServeHTTP(paced, r)
	status = paced.status
}

func (f Front) record(ctx context.Context, done Exchange) {
	if done.Route == "" {
		done.Method, done.Route = "other", "other"
	}
	if ctx.Err() != nil && done.Status == http.StatusInternalServerError {
		done.Status = clientLeft
	}
	if f.Observe != nil {
		f.Observe(done)
	}
	if level := done.level(); f.Log.Enabled(ctx, level) {
		f.Log.Log(ctx, level, "request", "method", done.Method, "route", done.Route, "status", done.Status, "ms", done.Duration.Milliseconds())
	}
}

// clientLeft is the status that logs customarily give to a request whose caller hung up, which is no fault of ours.
const clientLeft = 499

func (e Exchange) level() slog.Level {
	switch {
	case e.Status >= http.StatusInternalServerError:
		return slog.LevelWarn
	case e.Status >= http.StatusBadRequest, e.Duration >= slowRequest:
		return slog.LevelInfo
	}
	return slog.LevelDebug
}
