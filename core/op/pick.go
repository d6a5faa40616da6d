package op

import (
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
	record, place := o.record()
	var keep picked
	var problems core.Problems
	for path := range strings.SplitSeq(strings.Join(paths, ","), ",") {
		if path = strings.TrimSpace(path); path == "" {
			continue
		}
		names := strings.Split(path, ".")
		if problem := findPath(record, names); problem != "" && len(problems) < maxProblems {
			problems.Addf(FieldsField, "%s", problem)
		}
		keep = keep.with(names)
	}
	if keep == nil {
		return nil, nil //nolint:nilnil // nil keeps the whole
	}
	return place(keep), problems.Err()
}

// record returns what fields refers to, and how a choice of its parts applies to the whole reply.
func (o *Operation) record() (*jsonschema.Schema, func(picked) picked) {
	whole := o.OutputSchema()
	if o.Each != nil {
		return o.Each.OutputSchema(), func(keep picked) picked {
			all, row := everyPart(whole), everyPart(whole.Properties["results"].Items)
			all["results"], row["result"] = row, keep
			return all
		}
	}
	rows := whole.Properties[pageRows]
	if rows == nil || rows.Items == nil || len(rows.Items.Properties) == 0 { // a plugin's may be plain values
		return whole, func(keep picked) picked { return keep }
	}
	return rows.Items, func(keep picked) picked {
		all := everyPart(whole)
		for name, part := range whole.Properties { // such as the overdue rows beside the upcoming
			if part.Items != nil && slices.Equal(part.Items.PropertyOrder, rows.Items.PropertyOrder) {
				all[name] = keep
			}
		}
		return all
	}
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
