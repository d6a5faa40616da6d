package op

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/claimdesk/claimdesk/core"
)

// plainOutputs are the types whose JSON does not follow from their kind.
var plainOutputs = map[reflect.Type]jsonschema.Schema{
	reflect.TypeFor[core.Money]():      {Type: "number", Description: "Dollars."},
	reflect.TypeFor[core.Percent]():    {Type: "number", Description: "Percent."},
	reflect.TypeFor[core.Date]():       {Type: "string", Format: "date"},
	reflect.TypeFor[time.Time]():       {Type: "string", Format: "date-time"},
	reflect.TypeFor[[]byte]():          {Type: "string", ContentEncoding: "base64"},
	reflect.TypeFor[json.RawMessage](): {},
}

// ErrorSchema describes a refusal, as core.Error.JSON writes it.
func ErrorSchema() *jsonschema.Schema {
	return outputSchema(reflect.TypeFor[struct {
		Error core.Error `json:"error"`
	}](), nil)
}

// outputSchema describes what encoding/json makes of a type. Objects stay open, since replies gain fields.
func outputSchema(t reflect.Type, within []reflect.Type) *jsonschema.Schema {
	if plain, ok := plainOutputs[t]; ok {
		return &plain
	}
	if t.Kind() == reflect.Struct && strings.HasPrefix(t.Name(), "Either[") {
		return either(outputSchema(t.Field(0).Type.Elem(), within), outputSchema(t.Field(1).Type.Elem(), within))
	}
	if t.Kind() != reflect.Pointer && t.Implements(reflect.TypeFor[json.Marshaler]()) || slices.Contains(within, t) {
		return &jsonschema.Schema{}
	}
	within = append(within, t)
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		s := outputSchema(t.Elem(), within)
		if s.Type != "" {
			s.Type, s.Types = "", []string{s.Type, "null"}
		}
		return s
	case kind == reflect.Slice, kind == reflect.Array:
		return &jsonschema.Schema{Type: "array", Items: outputSchema(t.Elem(), within)}
	case kind == reflect.Map:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: outputSchema(t.Elem(), within)}
	case kind == reflect.Struct:
		return objectSchema(t, within)
	case kind == reflect.String:
		s := &jsonschema.Schema{Type: "string"}
		if enum, ok := reflect.TypeAssert[core.Enum](reflect.Zero(t)); ok { // not a closed list: values are added
			s.Description = "Such as " + strings.Join(enum.Values(), ", ") + "."
		}
		return s
	case kind == reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return &jsonschema.Schema{Type: "integer"}
	case kind == reflect.Float32, kind == reflect.Float64:
		return &jsonschema.Schema{Type: "number"}
	}
	return &jsonschema.Schema{}
}

func objectSchema(t reflect.Type, within []reflect.Type) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, m := range members(t) {
		s.Properties[m.name] = outputSchema(m.of, within)
		s.PropertyOrder = append(s.PropertyOrder, m.name)
		if !m.optional {
			s.Required = append(s.Required, m.name)
		}
	}
	return s
}

// Either is a reply that is one of two records.
type Either[A, B any] struct {
	A *A
	B *B
}

// MarshalJSON writes the record that is set.
func (e Either[A, B]) MarshalJSON() ([]byte, error) {
	if e.A != nil {
		return json.Marshal(e.A)
	}
	return json.Marshal(e.B)
}

// either is one object with the parts of both, since fields and some clients cannot follow a union.
func either(a, b *jsonschema.Schema) *jsonschema.Schema {
	a.Required = slices.DeleteFunc(a.Required, func(name string) bool { return !slices.Contains(b.Required, name) })
	for _, name := range b.PropertyOrder {
		if a.Properties[name] == nil {
			a.Properties[name], a.PropertyOrder = b.Properties[name], append(a.PropertyOrder, name)
		} else if !reflect.DeepEqual(a.Properties[name], b.Properties[name]) {
			a.Properties[name] = &jsonschema.Schema{}
		}
	}
	return a
}

type member struct {
	name             string
	optional, secret bool
	of               reflect.Type
}

// members lists a struct's fields as encoding/json does: an embedded struct's are its own, unless it has one of that name.
func members(t reflect.Type) []member {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	var all []member
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "" && field.Anonymous:
			for _, m := range members(field.Type) {
				if !slices.ContainsFunc(all, func(other member) bool { return other.name == m.name }) {
					m.optional = m.optional || field.Type.Kind() == reflect.Pointer
					all = append(all, m)
				}
			}
		case name != "-" && field.IsExported():
			m := member{name: cmp.Or(name, field.Name), of: field.Type, secret: field.Tag.Get("is") == "secret"}
			m.optional = strings.Contains(options, "omit") || m.secret // which is left out of a replay
			all = append(slices.DeleteFunc(all, func(other member) bool { return other.name == m.name }), m)
		}
	}
	return all
}

// secretNames lists the fields of an output that must not be stored.
func secretNames(t reflect.Type) (names []string) {
	for _, m := range members(t) {
		if m.secret {
			names = append(names, m.name)
		}
	}
	return names
}
