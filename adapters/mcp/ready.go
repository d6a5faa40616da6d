package mcp

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A tool's reply is JSON already, and is sent twice: as text and as structured content. The SDK
// would read both copies over at each level of its envelope, which for a list costs more than the query.
// So the SDK is given a stand-in to wrap, and the reply takes its place on the way out.

// standInMark cannot be in a request's id, which is echoed, since no caller ever sees it.
var standInMark = rand.Text()

type standIn struct {
	sdk.ResultBase
	Content    string `json:"content"`
	ResultType string `json:"resultType,omitempty"`
}

// readyResults are those of one HTTP request, which may be a batch.
type readyResults struct {
	mu     sync.Mutex
	bodies []json.RawMessage
}

// hold returns a stand-in for an ordinary result. Any other it completes with its text.
func (r *readyResults) hold(request sdk.Request, result *sdk.CallToolResult) sdk.Result {
	body, ok := result.StructuredContent.(json.RawMessage)
	if !ok {
		return result
	}
	if result.IsError || len(result.Content) > 0 {
		result.Content = slices.Insert(result.Content, 0, asText(body))
		return result
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	out := &standIn{Content: standInMark + strconv.Itoa(len(r.bodies))}
	r.bodies = append(r.bodies, body)
	if request.GetParams().GetMeta()[sdk.MetaKeyProtocolVersion] != nil { // the revisions that send one also want this
		out.ResultType = "complete"
	}
	return out
}

// writeQuoted writes JSON as a string. An encoder is slower, since it must expect any text.
func writeQuoted(out *bytes.Buffer, body json.RawMessage) {
	out.Grow(2*len(body) + len(`""`))
	quoted := append(out.AvailableBuffer(), '"')
	for _, c := range body {
		switch {
		case c == '"', c == '\\':
			quoted = append(quoted, '\\', c)
		case c >= ' ': // any below is space between values
			quoted = append(quoted, c)
		}
	}
	out.Write(append(quoted, '"'))
}

// fill writes a message to out with each stand-in replaced.
func (r *readyResults) fill(out *bytes.Buffer, message []byte) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for {
		at := bytes.Index(message, []byte(`"`+standInMark))
		if at < 0 {
			out.Write(message)
			return nil
		}
		out.Write(message[:at])
		number, rest, _ := bytes.Cut(message[at+1+len(standInMark):], []byte(`"`))
		n, err := strconv.Atoi(string(number))
		if err != nil {
			return err
		}
		out.WriteString(`[{"type":"text","text":`)
		writeQuoted(out, r.bodies[n])
		out.WriteString(`}],"structuredContent":`)
		out.Write(r.bodies[n])
		message = rest
	}
}

// maxKeptBuffer keeps one large file from staying in memory for as long as small replies reuse its buffer.
const maxKeptBuffer = 256 << 10

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// fillingWriter puts the results into the SDK's reply, which comes in one write.
type fillingWriter struct {
	http.ResponseWriter
	ready *readyResults
}

func (w fillingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w fillingWriter) Write(message []byte) (int, error) {
	if !bytes.Contains(message, []byte(standInMark)) {
		return w.ResponseWriter.Write(message)
	}
	out := buffers.Get().(*bytes.Buffer) //nolint:forcetypeassert // nothing else is put there
	defer func() {
		if out.Cap() <= maxKeptBuffer {
			buffers.Put(out)
		}
	}()
	out.Reset()
	if err := w.ready.fill(out, message); err != nil {
		return 0, err
	}
	w.Header().Set("Content-Length", strconv.Itoa(out.Len()))
	_, err := w.ResponseWriter.Write(out.Bytes())
	return len(message), err
}
