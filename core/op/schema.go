package op

import (
	"encoding/base64"
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/claimdesk/claimdesk/core"
)

// Schema describes the field in the plainest JSON Schema: one type per
// property and no references or unions, which some MCP clients cannot read.
func (f *Field) Schema() *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "string", Description: f.Description}
	switch f.Type {
	case Text:
		s.MaxLength = &f.Max
		if f.Min > 0 {
			s.MinLength = &f.Min
		}
		if f.Email {
			s.Format = "email"
		}
	case Choice:
		for _, choice := range f.Choices {
			s.Enum = append(s.Enum, choice)
		}
	case Integer, Number:
		s.Type, s.Minimum, s.Maximum = string(f.Type), new(float64(f.Min)), new(float64(f.Max))
	case Boolean:
		s.Type = "boolean"
	case Percent:
		s.Type, s.Minimum, s.Maximum = "number", new(0.0), new(100.0)
	case Date:
		s.Format = "date"
	case Time:
		s.Format = "date-time"
	case File:
		s.MaxLength = new(base64.StdEncoding.EncodedLen(f.Max))
	case List:
		s.Type, s.Items = "array", f.Item.Schema()
		if f.Item.Type != Choice {
			s.MaxItems = &f.Max
		}
	case Object:
		s.Type, s.Properties = "object", map[string]*jsonschema.Schema{}
		s.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
		s.Required = f.names(func(child *Field) bool { return child.Required })
		for _, child := range f.Fields {
			s.Properties[child.Name] = child.Schema()
			s.PropertyOrder = append(s.PropertyOrder, child.Name)
		}
	case Forwarded, Filters:
		s.Type = "object"
	case Money:
		s.Description = core.JoinWords(" ", f.Description, "In dollars.")
	case Moment, Sort: // strings in more than one format
	}
	if f.Default != "" {
		s.Default = f.defaultJSON()
	}
	if f.Nullable {
		s.Extra = map[string]any{"nullable": true}
	}
	return s
}

func (f *Field) defaultJSON() json.RawMessage {
	if f.Type == Integer || f.Type == Number || f.Type == Percent || f.Type == Boolean {
		return json.RawMessage(f.Default)
	}
	return Quote(f.Default)
}

// InputSchema describes all that a call can send: the declared input, the rows of a bulk call, and fields.
func (o *Operation) InputSchema() *jsonschema.Schema {
	s := o.Input.Schema()
	if o.Each != nil {
		row := o.Each.Input.Schema()
		delete(row.Properties, KeyField)
		row.PropertyOrder = row.PropertyOrder[:len(row.PropertyOrder)-1]
		s.Properties[RowsField].Items = row
	}
	s.Properties[FieldsField] = &jsonschema.Schema{Type: "string", Description: "Parts to return: a,b.c"}
	s.PropertyOrder = append(s.PropertyOrder, FieldsField)
	return s
}
