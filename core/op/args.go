package op

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/claimdesk/claimdesk/core"
)

// Args is an operation's input as it arrived: unchecked JSON by field name.
type Args map[string]json.RawMessage

// ParseArgs splits a JSON object into its fields. No input at all is an empty object.
func ParseArgs(data []byte) (Args, error) {
	var args Args
	if data = bytes.TrimSpace(data); len(data) > 0 {
		err := json.Unmarshal(data, &args)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, core.Errorf(core.BadRequest, "The input is not valid JSON: %v, at byte %d.", syntax, syntax.Offset)
		}
		if err != nil {
			return nil, core.Errorf(core.BadRequest, "The input must be a JSON object.")
		}
	}
	if args == nil {
		args = Args{}
	}
	return args, nil
}

// ArgsOf turns a typed input into Args.
func ArgsOf[In any](in In) (Args, error) {
	data, err := json.Marshal(in)
	if err != nil {
		return nil, err
	}
	return ParseArgs(data)
}

// JSON joins the fields into an object, in name order.
func (a Args) JSON() json.RawMessage {
	names := make([]string, 0, len(a))
	size := len("{}")
	for name, value := range a {
		names = append(names, name)
		size += len(name) + len(value) + len(`"":,`)
	}
	slices.Sort(names)
	out := append(make([]byte, 0, size), '{')
	for i, name := range names {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, Quote(name)...), ':'), a[name]...)
	}
	return append(out, '}')
}

// Quote writes a JSON string. Unlike json.Marshal it keeps bad UTF-8, so that
// the input check can refuse it by name.
func Quote(s string) json.RawMessage {
	out := append(make([]byte, 0, len(s)+2), '"')
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			out = append(out, '\\', c)
		case c < ' ':
			out = fmt.Appendf(out, `\u%04x`, c)
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}
