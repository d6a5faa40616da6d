package plugins

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

// formats tells Claimdesk which of its own kinds of input a type is.
var formats = map[reflect.Type]*jsonschema.Schema{
	reflect.TypeFor[Money]():     {Type: "number", Format: "money"},
	reflect.TypeFor[Percent]():   {Type: "number", Format: "percent"},
	reflect.TypeFor[Date]():      {Type: "string", Format: "date"},
	reflect.TypeFor[Moment]():    {Type: "string", Format: "moment"},
	reflect.TypeFor[time.Time](): {Type: "string", Format: "date-time"},
	reflect.TypeFor[Secret]():    {Type: "string", Format: "secret"},
}

// encodings are the types whose JSON in a result is not what their kind suggests.
var encodings = map[reflect.Type]*jsonschema.Schema{
	reflect.TypeFor[Money]():           {Type: "number"},
	reflect.TypeFor[Percent]():         {Type: "number"},
	reflect.TypeFor[[]byte]():          {Types: []string{"null", "string"}},
	reflect.TypeFor[json.RawMessage](): {},
}

func inputSchema(t reflect.Type) (json.RawMessage, error)  { return schemaOf(t, formats, true) }
func outputSchema(t reflect.Type) (json.RawMessage, error) { return schemaOf(t, encodings, false) }

func schemaOf(t reflect.Type, special map[reflect.Type]*jsonschema.Schema, input bool) (json.RawMessage, error) {
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%s is not a struct", t)
	}
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: special})
	if err == nil {
		err = applyTags(schema, t, input)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(schema)
}

// applyTags adds what the doc and is tags say to the schema of a type.
func applyTags(schema *jsonschema.Schema, t reflect.Type, input bool) error {
	switch {
	case t.Kind() == reflect.Pointer:
		return applyTags(schema, t.Elem(), input)
	case t.Kind() == reflect.Slice && schema.Items != nil:
		return applyTags(schema.Items, t.Elem(), input)
	case t.Kind() == reflect.Map && !input: // a nil one is written as null
		schema.Type, schema.Types = "", []string{"null", "object"}
		return nil
	case t.Kind() != reflect.Struct:
		return nil
	case input:
		schema.Required = nil
	}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		property := schema.Properties[name]
		if property == nil {
			if input && name == "" && field.IsExported() && !field.Anonymous {
				return fmt.Errorf("%s needs a json name", field.Name)
			}
			continue
		}
		property.Description = field.Tag.Get("doc")
		err := applyTags(property, field.Type, input)
		for rule := range strings.SplitSeq(field.Tag.Get("is"), ",") {
			switch {
			case rule == "" || !input:
			case rule == "required":
				schema.Required = append(schema.Required, name)
			default:
				err = errors.Join(err, applyRule(property, rule))
			}
		}
		if err == nil && field.Type.Kind() == reflect.Struct && hasDefaults(property) && !slices.Contains(schema.Required, name) {
			err = errors.New("make it required or a pointer, since the defaults inside it are filled in only when it is sent")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func hasDefaults(object *jsonschema.Schema) bool {
	for _, property := range object.Properties {
		if property.Default != nil || (property.Type == "object" && hasDefaults(property)) {
			return true
		}
	}
	return false
}

func applyRule(s *jsonschema.Schema, rule string) (err error) {
	item := s // rules about one value apply to each item of a list
	if s.Items != nil {
		item = s.Items
	}
	isText := s.Type == "string" || (len(s.Types) > 0 && s.Types[len(s.Types)-1] == "string")
	switch name, argument, _ := strings.Cut(rule, "="); name {
	case "multiline", "email":
		item.Format = name
	case "oneof":
		for choice := range strings.SplitSeq(argument, "|") {
			item.Enum = append(item.Enum, choice)
		}
	case "default":
		if s.Default = json.RawMessage(argument); isText || !json.Valid(s.Default) {
			s.Default, err = json.Marshal(argument)
		}
	case "min", "max":
		n, err := strconv.Atoi(argument)
		if err != nil {
			return fmt.Errorf("the rule %q needs a whole number", rule)
		}
		length, count, value := &s.MinLength, &s.MinItems, &s.Minimum
		if name == "max" {
			length, count, value = &s.MaxLength, &s.MaxItems, &s.Maximum
		}
		switch {
		case s.Items != nil:
			*count = &n
		case isText:
			*length = &n
		default:
			*value = new(float64(n))
		}
	default:
		return fmt.Errorf("there is no rule %q", rule)
	}
	return err
}
