package mcp

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
)

// jsonErrors holds back the refusals that the SDK writes as plain text, which clients cannot parse.
type jsonErrors struct {
	http.ResponseWriter
	status int // of a refusal that is being held
	text   bytes.Buffer
}

func (w *jsonErrors) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *jsonErrors) WriteHeader(status int) {
	if status >= http.StatusBadRequest && strings.HasPrefix(w.Header().Get("Content-Type"), "text/plain") {
		w.status = status
		return
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w *jsonErrors) Write(data []byte) (int, error) {
	if w.status != 0 {
		return w.text.Write(data)
	}
	return w.ResponseWriter.Write(data)
}

// finish sends any held refusal as JSON.
func (w *jsonErrors) finish(r *http.Request, log *slog.Logger) {
	if w.status == 0 {
		return
	}
	failure := jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: strings.TrimSpace(w.text.String())}
	switch {
	case w.status == http.StatusRequestEntityTooLarge: // as when the length is declared
		httpapi.WriteError(w.ResponseWriter, r, log, httpapi.ErrBodyTooLarge)
		return
	case w.status >= http.StatusInternalServerError:
		failure.Code = jsonrpc.CodeInternalError
	case strings.HasPrefix(failure.Message, "malformed payload"):
		failure.Code = jsonrpc.CodeParseError
	case strings.HasSuffix(failure.Message, " unsupported"):
		failure.Code = jsonrpc.CodeMethodNotFound
	}
	const maxMessage = 500 // the SDK may quote the request
	failure.Message = strings.ToValidUTF8(failure.Message[:min(len(failure.Message), maxMessage)], "")
	body, _ := json.Marshal(struct { //nolint:errchkjson // strings and numbers always encode
		Version string        `json:"jsonrpc"`
		ID      *int          `json:"id"`
		Error   jsonrpc.Error `json:"error"`
	}{"2.0", nil, failure})
	httpapi.WriteJSON(w.ResponseWriter, w.status, body)
}
