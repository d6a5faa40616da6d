package apptest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/adapters/mcp"
	"github.com/claimdesk/claimdesk/adapters/rest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Args is a call's input. It is untyped so that tests can send wrong things;
// a json.RawMessage at the top level goes as it is.
type Args = map[string]any

// Caller is a bot, who calls over REST or MCP, or a member, who calls as the admin command does.
type Caller struct {
	ID    string
	Key   string
	Email string

	server  *Server
	t       testing.TB
	overMCP bool
	pinned  *core.Actor
}

// MCP returns the same bot, calling tools over MCP.
func (c *Caller) MCP() *Caller {
	other := *c
	other.overMCP = true
	return &other
}

// Pinned returns the same member, who is not looked up again for each of many calls. A bot is unaffected.
func (c *Caller) Pinned() *Caller {
	other := *c
	if c.Key == "" {
		other.pinned, _ = c.member() // a refusal shows at the first call
	}
	return &other
}

func (c *Caller) member() (*core.Actor, error) {
	if c.pinned != nil {
		return new(*c.pinned), nil
	}
	return c.server.Actors.ByEmail(c.t.Context(), c.Email)
}

// In returns the same caller, reporting to a subtest.
func (c *Caller) In(t testing.TB) *Caller {
	other := *c
	other.t = t
	return &other
}

// Do makes a call that must succeed.
func (c *Caller) Do(operation string, args Args) Reply {
	c.t.Helper()
	reply := c.Try(operation, args)
	if reply.Code() != "" {
		c.t.Fatalf("%s: %s", operation, reply.Body)
	}
	return reply
}

// Refused makes a call that must fail with the code, and with a message that holds each of the words.
func (c *Caller) Refused(operation string, args Args, code core.Code, words ...string) Reply {
	c.t.Helper()
	reply := c.Try(operation, args)
	if reply.Code() != code {
		c.t.Fatalf("%s: want %s, got %.2000s", operation, code, reply.Body)
	}
	for _, word := range words {
		if !bytes.Contains([]byte(reply.Str("error.message")), []byte(word)) {
			c.t.Errorf("%s: the refusal does not mention %q: %s", operation, word, reply.Body)
		}
	}
	return reply
}

// Try makes a call that may fail. It can be used from any goroutine.
func (c *Caller) Try(operation string, args Args) Reply {
	c.t.Helper()
	reply, err := c.call(operation, args)
	if err != nil {
		c.t.Errorf("%s: %v", operation, err)
		reply.Body = string(core.AsError(err).JSON())
	}
	reply.t, reply.operation = c.t, operation
	return reply
}

func (c *Caller) call(name string, untyped Args) (reply Reply, err error) {
	ctx := c.t.Context()
	args := op.Args{}
	for field, value := range untyped {
		if raw, ok := value.(json.RawMessage); ok {
			args[field] = raw
		} else if args[field], err = json.Marshal(value); err != nil {
			return reply, err
		}
	}
	if c.Key == "" {
		actor, refusal := c.member()
		var result op.Result
		if refusal == nil {
			actor.Via = core.ViaCLI
			result, refusal = c.server.Dispatcher.Call(ctx, actor, name, args, op.Exact)
		}
		if refusal != nil {
			result.Body = core.AsError(refusal).JSON()
		}
		return Reply{Body: string(result.Body), Replayed: result.Replayed}, nil
	}

	if c.overMCP {
		reply = c.RPC("tools/call", string(op.Args{"name": op.Quote(name), "arguments": args.JSON()}.JSON()))
		if text := reply.Get("result.content.0.text"); text.Exists() {
			reply.Body, reply.Usage = WithoutUsage(text.Str), gjson.Get(text.Str, "usage").Raw
		}
		return reply, nil
	}
	operation, err := c.server.Dispatcher.Catalogue().Find(name)
	if plugin, tool, ok := op.SplitPluginName(name); ok {
		operation, err = &op.Operation{Route: op.Post("/plugins/" + plugin + "/" + tool)}, nil
	}
	if err != nil {
		return reply, err
	}
	request, err := rest.NewRequest(ctx, c.server.URL, c.Key, operation.Route, args)
	if err != nil {
		return reply, err
	}
	return c.server.Send(c.t, request), nil
}

// WithoutUsage is a tool's result as REST would give it.
func WithoutUsage(text string) string {
	at := strings.LastIndex(text, `"usage":{`)
	if at < 0 || !strings.HasSuffix(text, "}}") || strings.Count(text[at:], "}") != 2 {
		return text
	}
	return strings.TrimSuffix(text[:at], ",") + "}"
}

// RPC posts one JSON-RPC request to the MCP endpoint and returns the whole response.
func (c *Caller) RPC(method, params string) Reply {
	c.t.Helper()
	return c.HTTP(http.MethodPost, mcp.Path, `{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":`+params+`}`)
}

// HTTP sends a request of the test's own making, with the bot's key. Headers are names and values in turn.
func (c *Caller) HTTP(method, path, body string, headers ...string) Reply {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.server.URL+path, bytes.NewReader([]byte(body)))
	if err != nil {
		c.t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+c.Key)
	request.Header.Set("Content-Type", "application/json")
	for header := range slices.Chunk(headers, 2) {
		request.Header.Set(header[0], header[1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	return c.server.Send(c.t, request)
}

// Send makes any request of the server and reads the whole response.
func (s *Server) Send(t testing.TB, request *http.Request) Reply {
	t.Helper()
	reply := Reply{t: t, operation: request.Method + " " + request.URL.Path}
	response, err := s.Client.Do(request) //nolint:gosec // to the test's own server
	var body []byte
	if err == nil {
		defer response.Body.Close()
		reply.Status, reply.Header = response.StatusCode, response.Header
		body, err = io.ReadAll(response.Body)
	}
	if err != nil {
		t.Errorf("%s: %v", reply.operation, err)
		body = core.AsError(err).JSON()
	}
	reply.Body, reply.Replayed = string(body), reply.Header.Get("Idempotent-Replayed") == "true"
	return reply
}

// Reply is a result or an error, as JSON. Paths are gjson's: "data.0.id", "data.#", "data.#.title".
type Reply struct {
	Body     string
	Status   int // over HTTP
	Header   http.Header
	Replayed bool   // over REST and for members
	Usage    string // over MCP, where it is taken out of the body

	t         testing.TB
	operation string
}

// Get returns the value at a path.
func (r Reply) Get(path string) gjson.Result { return gjson.Get(r.Body, path) }

// Str returns the value at a path, as text.
func (r Reply) Str(path string) string { return r.Get(path).String() }

// ID returns the record's id.
func (r Reply) ID() string { return r.Str("id") }

// Code returns the error's code, or "" for a result.
func (r Reply) Code() core.Code { return core.Code(r.Str("error.code")) }

// Want checks paths and values, given in turn. A string is compared by its
// text, and anything else by its JSON: "12.50", "true", "null", `["a"]`. A path that is absent is "<absent>".
func (r Reply) Want(pathsAndValues ...string) Reply {
	r.t.Helper()
	for pair := range slices.Chunk(pathsAndValues, 2) {
		value := r.Get(pair[0])
		got := value.Raw
		switch {
		case !value.Exists():
			got = "<absent>"
		case value.Type == gjson.String:
			got = value.Str
		}
		if got != pair[1] {
			r.t.Errorf("%s: %s is %s, want %s\n%.3000s", r.operation, pair[0], got, pair[1], r.Body)
		}
	}
	return r
}
