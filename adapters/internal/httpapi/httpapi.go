// Package httpapi is what REST and MCP share: bearer authentication, the rate
// limit, and errors as HTTP.
package httpapi

import (
	"encoding/json"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// MaxBodyBytes leaves room for a 3 MiB file in base64, with line breaks.
const MaxBodyBytes = 6 << 20

// Our own clients name themselves in this header. Anyone could, so it decides nothing about access.
const (
	ClientHeader = "Claimdesk-Client"
	ClientCLI    = "cli"
	ClientStdio  = "stdio"
)

// ErrBodyTooLarge refuses a request past MaxBodyBytes.
var ErrBodyTooLarge = core.Errorf(core.TooLarge, "The request is over %d MiB. A file in content_base64 can be at most 3 MiB.", MaxBodyBytes>>20)

// Admit returns the bot that a request's key belongs to, and counts the request against its limit.
func Admit(r *http.Request, actors ports.Actors, limiter *op.Limiter, via core.Via) (*core.Actor, error) {
	scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if key = strings.TrimSpace(key); !strings.EqualFold(scheme, "Bearer") || key == "" {
		return nil, core.Errorf(core.Unauthorized, "Send a bot's key in the header Authorization: Bearer ccb_…")
	}
	actor, err := actors.ByKey(r.Context(), key)
	if err != nil {
		return nil, err
	}
	address, _, _ := net.SplitHostPort(r.RemoteAddr) // the server wrote it
	actor.Via, actor.Origin = via, core.Origin{Address: address, UserAgent: r.UserAgent()}
	return actor, limiter.Admit(actor)
}

// WriteError answers with an error. It logs a cause that nothing else has:
// the dispatcher's errors arrive as *core.Error, already logged.
func WriteError(w http.ResponseWriter, r *http.Request, log *slog.Logger, err error) {
	e := core.AsError(err)
	if core.IsFault(e) && error(e) != err && r.Context().Err() == nil { //nolint:errorlint // identity is the question
		log.ErrorContext(r.Context(), "request failed", "method", r.Method, "error", err)
	}
	if e.Code == core.Unauthorized && w.Header().Get("WWW-Authenticate") == "" {
		w.Header().Set("WWW-Authenticate", `Bearer realm="claimdesk"`)
	}
	if e.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(e.RetryAfter))
	}
	WriteJSON(w, e.Code.Status(), e.JSON())
}

// WriteJSON answers with a body that is already encoded.
func WriteJSON(w http.ResponseWriter, status int, body json.RawMessage) {
	header := w.Header()
	header.Set("Content-Type", "application/json")
	header.Set("Content-Length", strconv.Itoa(len(body)))
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(body) // the caller has gone
}
