package op

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/core"
)

// FieldsField is an input of every operation: the parts of the reply to keep, such as "id,loss.date".
const FieldsField = "fields"

const (
	maxFieldsBytes = 4000
	// pageRows is where a list has its rows. In a list, fields names the parts of a row.
	pageRows = "data"
)

// picked is the parts of an object to keep, by name. Nil keeps the whole.
type picked map[string]picked

func takeFields(args Args) (rest Args, fields json.RawMessage) {
	if fields = args[FieldsField]; fields != nil {
		args = maps.Clone(args)
		delete(args, FieldsField)
	}
	return args, fields
}

// pick reads the fields input, as one text or a list of them. It is checked
// before the call is made, so that a slip cannot hide the reply to a change.
func (o *Operation) pick(asked json.RawMessage) (picked, error) {
	if blank(asked) {
		return nil, nil //nolint:nilnil // nil keeps the whole
	}
	var paths []string
	if one, err := unquote(unwrap(asked)); len(asked) <= maxFieldsBytes && err == nil {
		paths = []string{one}
	} else if len(asked) > maxFieldsBytes || json.Unmarshal(unwrap(asked), &paths) != nil {
		return nil, core.Invalidf(FieldsField, "must be names with commas between, in at most %d characters", maxFieldsBytes)
	}
	reply := o.layout()
	var keep picked
	var problems core.Problems
	for path := range strings.SplitSeq(strings.Join(paths, ","), ",") {
		if path = strings.TrimSpace(path); path == "" {
			continue
		}
		names, within := strings.Split(path, "."), reply.whole
		if reply.inRow(names[0]) {
			within = reply.row
			for _, list := range reply.lists {
				keep = keep.with(append([]string{list}, names...))
			}
		} else {
			keep = keep.with(names)
		}
		if problem := findPath(within, names); problem != "" && len(problems) < maxProblems {
			problems.Addf(FieldsField, "%s", problem)
		}
	}
	if keep == nil {
		return nil, nil //nolint:nilnil // nil keeps the whole
	}
	for name := range reply.whole.Properties {
		if _, asked := keep[name]; !asked && reply.alwaysHas(name) {
			keep[name] = nil
		}
	}
	if o.Each != nil {
		whole := o.OutputSchema()
		all, row := everyPart(whole), everyPart(whole.Properties["results"].Items)
		all["results"], row["result"] = row, keep
		keep = all
	}
	return keep, problems.Err()
}

// layout is what fields can name: the parts of a reply and, in a list, those of a row.
type layout struct {
	whole, row *jsonschema.Schema
	// lists are the parts that hold rows. Most have one, but dates come as deadlines and key dates.
	lists []string
}

func (o *Operation) layout() layout {
	l := layout{whole: cmp.Or(o.Each, o).OutputSchema(), row: &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}}
	for name, part := range l.whole.Properties {
		if part.Items == nil || len(part.Items.Properties) == 0 { // a plugin's data may be plain values
			continue
		}
		if name == pageRows || (o.Model != nil && part.Items.Properties[o.Model.Fields[0].Name] != nil) {
			l.lists = append(l.lists, name)
			maps.Copy(l.row.Properties, part.Items.Properties)
		}
	}
	return l
}

func (l layout) inRow(name string) bool {
	return l.lists != nil && (l.whole.Properties[name] == nil || (l.row.Properties[name] != nil && slices.Contains(l.lists, pageRows)))
}

// alwaysHas keeps what says that a reply is incomplete, so that a shorter one cannot pass for whole.
func (l layout) alwaysHas(name string) bool {
	if l.lists != nil {
		return !slices.Contains(l.lists, name)
	}
	return name == "omitted" || name == "omitted_areas" || name == "truncated"
}

func everyPart(object *jsonschema.Schema) picked {
	all := picked{}
	for name := range object.Properties {
		all[name] = nil
	}
	return all
}

// findPath says what is wrong with a path, if anything.
func findPath(s *jsonschema.Schema, names []string) string {
	for i, name := range names {
		if s.Items != nil {
			s = s.Items
		}
		switch next := s.Properties[name]; {
		case next != nil:
			s = next
		case len(s.Properties) > 0:
			nearest := append(slices.Clone(names[:i]), Nearest(name, slices.Sorted(maps.Keys(s.Properties))))
			return fmt.Sprintf("names %.80q, which the reply does not have. Did you mean %s?", strings.Join(names, "."), strings.Join(nearest, "."))
		case s.Type == "object" || (s.Type == "" && s.Types == nil): // its parts are not declared
			return ""
		default:
			return fmt.Sprintf("names %.80q, but %s has no parts", strings.Join(names, "."), strings.Join(names[:i], "."))
		}
	}
	return ""
}

func (p picked) with(names []string) picked {
	if p == nil {
		p = picked{}
	}
	if parts, kept := p[names[0]]; len(names) == 1 {
		p[names[0]] = nil
	} else if !kept || parts != nil {
		p[names[0]] = parts.with(names[1:])
	}
	return p
}

func (p picked) from(body json.RawMessage) json.RawMessage {
	if p == nil {
		return body
	}
	return p.appendFrom(nil, gjson.ParseBytes(body))
}

// appendFrom keeps the reply's own order, and applies to each item of a list.
func (p picked) appendFrom(out []byte, value gjson.Result) []byte {
	if p == nil || value.Type != gjson.JSON {
		return append(out, value.Raw...)
	}
	isList := value.IsArray()
	out = append(out, value.Raw[0])
	start := len(out)
	value.ForEach(func(name, item gjson.Result) bool {
		parts, kept := p[name.Str]
		if !kept && !isList {
			return true
		}
		if len(out) > start {
			out = append(out, ',')
		}
		if isList {
			out = p.appendFrom(out, item)
		} else {
			out = parts.appendFrom(append(append(out, name.Raw...), ':'), item)
		}
		return true
	})
	if isList {
		return append(out, ']')
	}
	return append(out, '}')
}
