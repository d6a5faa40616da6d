package op

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// Style says how literally input is to be taken.
type Style int

const (
	// Exact is JSON from a program: types must match, and null or "" clears a field.
	Exact Style = iota
	// Loose is input from a model or a query string: a value may arrive inside a
	// string, one value stands for a list of one, and null, "" or [] means "not sent".
	Loose
)

// maxProblems keeps the refusal of a huge, wholly wrong input short.
const maxProblems = 50

var null = json.RawMessage("null")

// checker holds input against its fields and rewrites it in canonical form:
// trimmed, with defaults filled in and dates resolved in the firm's zone. Two
// inputs that mean the same come out the same, whichever surface they came by.
type checker struct {
	style    Style
	zone     *time.Location
	now      time.Time
	problems core.Problems
}

func (c *checker) refuse(path, format string, args ...any) json.RawMessage {
	if len(c.problems) < maxProblems {
		c.problems.Addf(path, format, args...)
	}
	return nil
}

func (c *checker) object(f *Field, prefix string, args Args) Args {
	c.refuseUnknown(f, prefix, args)
	out := make(Args, len(args))
	for _, field := range f.Fields {
		raw, sent := args[field.Name]
		if field.Previewable && reads(args[dryRunField], "true") && (blank(raw) || reads(raw, "[]")) {
			continue
		}
		if sent && !blank(raw) {
			value := c.value(field, prefix+field.Name, raw)
			if unset := c.style == Loose && field.Clearable && string(value) == "[]"; value != nil && !unset {
				out[field.Name] = value
			}
			continue
		}
		switch {
		case field.Required:
			c.refuse(prefix+field.Name, "is required%s", field.hint())
		case field.Default != "":
			out[field.Name] = field.defaultJSON()
		case sent && field.Clearable && (c.style == Exact || (field.Nullable && bytes.Equal(raw, null))):
			out[field.Name] = null
		case sent && f.Name == ChangesField && c.style == Exact && field.Name != ClearField:
			c.refuse(prefix+field.Name, "cannot be emptied: send a value or leave it out")
		}
	}
	return out
}

func (c *checker) refuseUnknown(f *Field, prefix string, args Args) {
	var unknown []string
	for name := range args {
		if f.Field(name) == nil {
			unknown = append(unknown, name)
		}
	}
	slices.Sort(unknown)
	for _, name := range unknown[:min(len(unknown), maxProblems)] {
		path := prefix + shown(name)
		switch changes := f.Field(ChangesField); {
		case len(f.Fields) == 0:
			c.refuse(path, "is not known: this operation takes no input")
		case cmp.Or(changes, f).elsewhere[name] != "":
			c.refuse(path, "is not set here: use %s", cmp.Or(changes, f).elsewhere[name])
		case changes != nil && changes.Field(name) != nil:
			c.refuse(path, "belongs inside %s", ChangesField)
		default:
			c.refuse(path, "is not a known field. Did you mean %s?", Nearest(name, f.names(func(*Field) bool { return true })))
		}
	}
}

func (f *Field) hint() string {
	if f.Type == Choice {
		return ": one of " + strings.Join(f.Choices, ", ")
	}
	return ""
}

// blank reports whether a value is null or a string of nothing but space.
func blank(raw json.RawMessage) bool {
	if len(raw) == 0 || raw[0] != '"' {
		return len(raw) == 0 || bytes.Equal(raw, null)
	}
	if c := raw[1]; c > ' ' && c < 0x7f && c != '\\' && c != '"' {
		return false
	}
	var s string
	return json.Unmarshal(raw, &s) == nil && strings.TrimSpace(s) == ""
}

// value returns the canonical form, or nil after noting a problem.
func (c *checker) value(f *Field, path string, raw json.RawMessage) json.RawMessage {
	if c.style == Loose && slices.Contains([]Type{Object, List, Integer, Number, Boolean, Filters}, f.Type) {
		raw = unwrap(raw)
	}
	switch f.Type {
	case Object:
		return c.nested(f, path, raw)
	case List:
		return c.list(f, path, raw)
	case Forwarded:
		args, err := ParseArgs(unwrap(raw))
		if err != nil || blank(raw) {
			return raw // to be refused in its own place among the others
		}
		return args.JSON()
	case Filters:
		return c.filters(f, path, raw)
	case Sort:
		return c.sort(f, path, raw)
	default:
		value, err := c.scalar(f, raw)
		if err != nil {
			return c.refuse(path, "%v", err)
		}
		return value
	}
}

// reads reports whether a value was sent and is the given JSON, bare or in a string.
func reads(raw json.RawMessage, want string) bool { return !blank(raw) && string(unwrap(raw)) == want }

// unwrap opens a value that a client serialised into a string.
func unwrap(raw json.RawMessage) json.RawMessage {
	if s, err := unquote(raw); err == nil && json.Valid([]byte(s)) {
		return json.RawMessage(strings.TrimSpace(s))
	}
	return raw
}

func (c *checker) nested(f *Field, path string, raw json.RawMessage) json.RawMessage {
	var args Args
	if raw[0] != '{' || json.Unmarshal(raw, &args) != nil {
		return c.refuse(path, "must be an object")
	}
	before := len(c.problems)
	out := c.object(f, path+".", args)
	if f.Name != ChangesField {
		return out.JSON()
	}
	var cleared []string
	if names := out[ClearField]; names != nil && json.Unmarshal(names, &cleared) == nil {
		delete(out, ClearField)
		given := maps.Clone(out)
		for _, name := range cleared {
			if !blank(given[name]) {
				c.refuse(path+"."+name, "cannot be both set and cleared")
			}
			out[name] = null
		}
	}
	if len(out) == 0 && len(c.problems) == before {
		return c.refuse(path, "must hold at least one field to change")
	}
	return out.JSON()
}

func (c *checker) list(f *Field, path string, raw json.RawMessage) json.RawMessage {
	items := []json.RawMessage{raw}
	if raw[0] == '[' || c.style == Exact {
		items = nil
		if json.Unmarshal(raw, &items) != nil {
			return c.refuse(path, "must be a list")
		}
	}
	if len(items) > f.Max {
		return c.refuse(path, "can hold at most %d items, not %d", f.Max, len(items))
	}
	out := make([][]byte, 0, len(items))
	before := len(c.problems)
	for i, item := range items {
		if blank(item) && f.Item.Type != Forwarded {
			continue
		}
		if value := c.value(f.Item, fmt.Sprintf("%s[%d]", path, i), item); value != nil {
			out = append(out, value)
		}
	}
	if len(out) == 0 && f.Required && len(c.problems) == before {
		return c.refuse(path, "needs at least one item")
	}
	return slices.Concat([]byte("["), bytes.Join(out, []byte(",")), []byte("]"))
}

// Nearest returns the known name that is fewest edits away, preferring one
// that contains, or is contained in, what was written. Known must not be empty.
func Nearest(written string, known []string) string {
	written = strings.ToLower(written[:min(len(written), 60)])
	return slices.MinFunc(known, func(a, b string) int {
		return cmp.Or(unlikeness(written, a)-unlikeness(written, b), len(a)-len(b))
	})
}

func unlikeness(a, b string) int {
	if strings.Contains(a, b) || strings.Contains(b, a) {
		return max(len(a)-len(b), len(b)-len(a)) / 8
	}
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// Check applies an input's rules and defaults outside any operation, for the
// few things that the operator does to firms rather than in one.
func Check[In any](in In) (out In, err error) {
	input, err := compileInput(reflect.TypeFor[In](), Read)
	if err != nil {
		return out, err
	}
	args, err := ArgsOf(in)
	if err != nil {
		return out, err
	}
	check := checker{zone: time.UTC, now: time.Now()}
	args = check.object(input, "", args)
	if err := check.problems.Err(); err != nil {
		return out, err
	}
	err = json.Unmarshal(args.JSON(), &out)
	return out, err
}
