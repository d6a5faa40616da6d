package manual

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

// replyDepth shows the rows of a list, and the parts of a record, but not their parts.
const replyDepth = 2

// shape outlines the JSON of a type: {id, rows [{name}]}. It is empty for a plain value.
func shape(t reflect.Type, depth int) string {
	switch {
	case t.Implements(reflect.TypeFor[json.Marshaler]()), t.Implements(reflect.TypeFor[encoding.TextMarshaler]()), t == reflect.TypeFor[[]byte]():
		return ""
	case t.Kind() == reflect.Pointer:
		return shape(t.Elem(), depth)
	case t.Kind() == reflect.Slice:
		return "[" + shape(t.Elem(), depth) + "]"
	case t.Kind() == reflect.Map, t.Kind() == reflect.Struct && depth == 0:
		return "{…}"
	case t.Kind() != reflect.Struct:
		return ""
	}
	var outline []string
	for _, m := range members(t) {
		outline = append(outline, strings.TrimSpace(m.name+m.optional+" "+shape(m.of, depth-1)))
	}
	return "{" + list(outline) + "}"
}

type member struct {
	name, optional string
	of             reflect.Type
}

// members lists a struct's fields as encoding/json does: an embedded struct's are its own, unless it has one of that name.
func members(t reflect.Type) []member {
	var all []member
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "" && field.Anonymous:
			embedded := field.Type
			if embedded.Kind() == reflect.Pointer {
				embedded = embedded.Elem()
			}
			for _, m := range members(embedded) {
				if !slices.ContainsFunc(all, func(other member) bool { return other.name == m.name }) {
					all = append(all, m)
				}
			}
		case name != "-" && field.IsExported():
			m := member{name: cmp.Or(name, field.Name), of: field.Type}
			if strings.Contains(options, "omit") {
				m.optional = "?"
			}
			all = append(slices.DeleteFunc(all, func(other member) bool { return other.name == m.name }), m)
		}
	}
	return all
}
