package cataloguetest

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// path leads from an operation's input to one of its fields. A list is followed by its first item.
type path []*op.Field

func (p path) field() *op.Field { return p[len(p)-1] }

// String is the field's name in a refusal: allocations[0].amount.
func (p path) String() string {
	var name string
	for _, step := range p[1:] {
		if step.Name == "" {
			name += "[0]"
		} else {
			name += "." + step.Name
		}
	}
	return strings.TrimPrefix(name, ".")
}

// inREST is the same name as a REST request has it.
func (p path) inREST() string {
	renamed := map[string]string{"query": "q", op.KeyField: "Idempotency-Key", op.ChangesField: "body"}
	return cmp.Or(renamed[p.String()], strings.TrimPrefix(p.String(), op.ChangesField+"."))
}

// below returns the paths to every field inside this one.
func (p path) below() (paths []path) {
	children := p.field().Fields
	if p.field().Type == op.List {
		children = []*op.Field{p.field().Item}
	}
	for _, child := range children {
		next := append(slices.Clip(p), child)
		paths = append(append(paths, next), next.below()...)
	}
	return paths
}

// set returns the input with raw JSON, sound or not, in the field's place.
func (p path) set(t *testing.T, input args, raw string) args {
	t.Helper()
	out := maps.Clone(input)
	within, err := json.Marshal(input[p[1].Name])
	must(t, err)
	out[p[1].Name] = p[1:].splice(within, json.RawMessage(raw))
	return out
}

func (p path) splice(within, raw json.RawMessage) json.RawMessage {
	if len(p) == 1 {
		return raw
	}
	if p[0].Type == op.List {
		return slices.Concat([]byte("["), p[1:].splice([]byte(gjson.GetBytes(within, "0").Raw), raw), []byte("]"))
	}
	object, _ := op.ParseArgs(within) // a sample's object, or nothing
	object[p[1].Name] = p[1:].splice(object[p[1].Name], raw)
	return object.JSON()
}

// badValues returns JSON that the field must refuse, by what is wrong with it.
func badValues(f *op.Field) map[string]string {
	bad := map[string]string{"the wrong type": "true", "an object": `{"a":1}`, "a NUL": `"a\u0000b"`, "bad UTF-8": "\"a\xffb\""}
	switch f.Type {
	case op.Text:
		bad["too long"], bad["half a surrogate pair"] = `"`+strings.Repeat("a", f.Max+1)+`"`, `"a\ud800b"`
		if f.Min > 1 {
			bad["too short"] = `"a"`
		}
		if f.Email || f.State {
			bad["the wrong form"] = `"nowhere"`
		}
	case op.Choice:
		bad["no such choice"] = `"neither"`
	case op.Integer:
		bad["too high"], bad["too low"], bad["a fraction"], bad["enormous"] = strconv.Itoa(f.Max+1), strconv.Itoa(f.Min-1), "1.5", "1e400"
	case op.Boolean:
		bad["the wrong type"] = "7"
	case op.Money:
		bad["negative"], bad["a third decimal"], bad["too high"] = `"-1"`, `"1.001"`, `"`+(core.MaxMoney+1).Decimal()+`"`
	case op.Percent:
		bad["negative"], bad["too high"] = "-1", "100.001"
	case op.Date, op.Time, op.Moment:
		bad["no such day"], bad["too late"] = `"2027-02-30"`, `"9999-01-01"`
		if f.Past {
			bad["in the future"] = `"2028-01-01"`
		}
	case op.File:
		bad["too large"] = `"` + base64.StdEncoding.EncodeToString(make([]byte, f.Max+1)) + `"`
	case op.List:
		bad = map[string]string{"the wrong type": "true", "too many": "[" + strings.Repeat(`"a",`, f.Max) + `"a"]`}
	case op.Forwarded: // refused as a row, by the operation that it is for
		return nil
	case op.Object:
		bad = map[string]string{"the wrong type": "true", "an unknown field": `{"zzz":1}`}
	}
	return bad
}

// overREST returns a bad value as it goes in a REST request, or false if REST cannot express it.
func overREST(o *op.Operation, p path, wrong, raw string) (string, bool) {
	inHeader := p.String() == op.KeyField
	if o.Kind != op.Read && !inHeader && !slices.Contains(o.Route.Params(), p.String()) {
		return raw, p.String() != op.ChangesField || wrong != "the wrong type" // that is a body that is not an object, and names no field
	}
	// In an address or a header everything is text, and a list's items are checked with it.
	f := p.field()
	switch {
	case len(p) > 2, wrong == "half a surrogate pair", wrong == "a NUL" && inHeader:
		return "", false
	case wrong == "bad UTF-8":
		return strings.Trim(raw, `"`), true
	case wrong == "the wrong type", wrong == "an object":
		return raw, f.Type != op.Text && (f.Type != op.List || f.Item.Type != op.Text)
	}
	return raw, true
}

// refusesBadInput spoils each field of a valid input in turn, in every way and on every surface.
func refusesBadInput(t *testing.T, o *op.Operation, caller *apptest.Caller, sound args) {
	t.Helper()
	input := args{}
	for name, value := range sound { // encoded once, for the hundreds of calls below
		raw, err := json.Marshal(value)
		must(t, err)
		input[name] = json.RawMessage(raw)
	}
	for _, p := range (path{o.Input}).below() {
		for wrong, raw := range badValues(p.field()) {
			if o.Audience == op.People {
				namesField(t, caller.Try(o.Name, p.set(t, input, raw)), p.String(), wrong, 0)
			} else if sent, ok := overREST(o, p, wrong, raw); ok {
				namesField(t, caller.Try(o.Name, p.set(t, input, sent)), p.inREST(), wrong, http.StatusBadRequest)
			}
			if o.Audience == op.Tool {
				namesField(t, caller.MCP().Try(o.Name, p.set(t, input, raw)), p.String(), wrong+" over MCP", http.StatusOK)
			}
		}
		refusesUnknownID(t, o, caller, p, input)
	}
}

func namesField(t *testing.T, reply apptest.Reply, field, wrong string, status int) {
	t.Helper()
	named := slices.ContainsFunc(reply.Get("error.fields.#.field").Array(), func(name gjson.Result) bool {
		rest, ok := strings.CutPrefix(name.Str, field)
		return (ok && (rest == "" || rest[0] == '.' || rest[0] == '[')) || (field == "body" && name.Str == "zzz") || (field == op.FiltersField && name.Str == "q[a]")
	})
	if reply.Code() != core.BadRequest || reply.Status != status || !named {
		t.Errorf("%s, given %s: got %d %.300s", field, wrong, reply.Status, reply.Body)
	}
}

func isReference(p path) bool {
	name := strings.TrimSuffix(p.String(), "[0]")
	return p.field().Type == op.Text && (name == "claim" || strings.HasSuffix(name, "_id") || strings.HasSuffix(name, "_ids"))
}

// refusesUnknownID catches a reference that is left for a foreign key to refuse, or stored unchecked.
func refusesUnknownID(t *testing.T, o *op.Operation, caller *apptest.Caller, p path, input args) {
	t.Helper()
	if !isReference(p) {
		return
	}
	reply := caller.Try(o.Name, p.set(t, input, `"`+core.NewID()+`"`))
	if code := reply.Code(); code != core.NotFound && code != core.BadRequest && (changes(o) || code != "") {
		t.Errorf("%s, given an id that nothing has: got %.300s", p, reply.Body)
	}
}

// Text at its limit may be refused for what it says, but not for its length, and no column or index may choke on it.
func TestLongestTextIsTaken(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		s.each(t, everything, func(t *testing.T, o *op.Operation) {
			var paths []path
			for _, p := range (path{o.Input}).below() {
				if isFreeText(p) {
					paths = append(paths, p)
				}
			}
			if len(paths) == 0 {
				return
			}
			input := s.sample(t, o)
			for _, p := range paths {
				input = p.set(t, input, wideText(p.field().Max))
			}
			reply := s.caller(t, o).Try(o.Name, input)
			if reply.Code() == core.Internal || strings.Contains(reply.Str("error.message"), "characters, not") {
				t.Errorf("got %.500s", reply.Body)
			}
		})
	})
}

// isFreeText leaves out text with a form of its own, and secrets, which are not stored.
func isFreeText(p path) bool {
	f := p.field()
	return f.Type == op.Text && !f.Email && !f.State && !f.Secret && !isReference(p) && f.Name != "cursor" && f.Name != op.KeyField
}

// wideText is a JSON string of four-byte letters that do not compress.
func wideText(length int) string {
	letters := make([]rune, length)
	for i := range letters {
		letters[i] = 0x20000 + rune(i*7919%40000)
	}
	return `"` + string(letters) + `"`
}
