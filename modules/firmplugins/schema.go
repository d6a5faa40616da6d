package firmplugins

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// The bounds of an input whose schema gives none.
const (
	defaultTextMax   = 1000
	defaultListMax   = 100
	defaultNumberMax = 1_000_000_000
	maxDepth         = 12
)

var (
	fieldName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,49}$`)
	// keywords are those that the dispatcher's check can enforce. References are not among them, so no schema can loop.
	keywords = strings.Fields(`type description format enum default properties required additionalProperties items
		minimum maximum minLength maxLength minItems maxItems`)
	reserved = []string{op.KeyField, op.FieldsField, op.ChangesField, "dry_run", "help"} // the last is the command line's
	// types is by a schema's type and format.
	types = map[[2]string]op.Type{
		{"string"}: op.Text, {"string", "multiline"}: op.Text, {"string", "email"}: op.Text, {"string", "secret"}: op.Text,
		{"string", "date"}: op.Date, {"string", "date-time"}: op.Time, {"string", "moment"}: op.Moment,
		{"number"}: op.Number, {"number", "money"}: op.Money, {"number", "percent"}: op.Percent,
		{"integer"}: op.Integer, {"boolean"}: op.Boolean, {"array"}: op.List, {"object"}: op.Object,
	}
)

// checkObject is the first look at any schema, before the rest trusts its depth and keywords.
func checkObject(schema gjson.Result, path string) error {
	if schema.Get("type").Str != "object" {
		return fmt.Errorf("%s must be an object", path)
	}
	if err := checkKeywords(schema, path, 0); err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(schema.Raw), new(jsonschema.Schema)); err != nil {
		return fmt.Errorf("%s is not a JSON Schema: %w", path, err)
	}
	return nil
}

func checkKeywords(schema gjson.Result, path string, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("%s is nested over %d deep", path, maxDepth)
	}
	if !schema.IsObject() {
		return nil
	}
	var errs []error
	for keyword, value := range schema.ForEach {
		switch {
		case !slices.Contains(keywords, keyword.Str):
			errs = append(errs, fmt.Errorf("%s uses %.40s, which plugins cannot", path, keyword.Str))
		case keyword.Str == "properties":
			for name, property := range value.ForEach {
				errs = append(errs, checkKeywords(property, path+"."+name.Str, depth+1))
			}
		case keyword.Str == "items" && value.IsArray():
			errs = append(errs, fmt.Errorf("%s must have one kind of item", path))
		case keyword.Str == "items" || keyword.Str == "additionalProperties":
			errs = append(errs, checkKeywords(value, path+"[]", depth+1))
		}
	}
	return errors.Join(errs...)
}

func resolveOutput(raw json.RawMessage) (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	if err := errors.Join(checkObject(gjson.ParseBytes(raw), "output"), json.Unmarshal(raw, &schema)); err != nil {
		return nil, err
	}
	if schema.Properties[op.UsageField] != nil {
		return nil, fmt.Errorf("output.%s has a name that Claimdesk keeps for itself", op.UsageField)
	}
	schema.PropertyNames = &jsonschema.Schema{Not: &jsonschema.Schema{Enum: []any{op.UsageField}}} // a schema may allow parts that it does not name
	return schema.Resolve(nil)
}

func inputFields(schema gjson.Result) (*op.Field, error) {
	if err := checkObject(schema, "input"); err != nil {
		return nil, err
	}
	return fieldOf(schema, "input", false)
}

func optionFields(schema gjson.Result) (*op.Field, error) {
	if err := checkObject(schema, "options"); err != nil {
		return nil, err
	}
	return fieldOf(schema, "options", true)
}

// fieldOf turns a schema into what checks input, so that a plugin's tool is checked and described as any other is.
func fieldOf(schema gjson.Result, path string, isOption bool) (f *op.Field, err error) {
	kinds := slices.DeleteFunc(schema.Get("type").Array(), func(kind gjson.Result) bool { return kind.Str == "null" })
	format := schema.Get("format").Str
	if len(kinds) != 1 {
		return nil, fmt.Errorf("%s must have exactly one type", path)
	}
	f = &op.Field{
		Type: types[[2]string{kinds[0].Str, format}], Description: schema.Get("description").Str,
		Multiline: format == "multiline", Email: format == "email", Secret: format == "secret",
	}
	bound := func(keyword string, otherwise int) int {
		if value := schema.Get(keyword); value.Exists() {
			return int(min(max(value.Float(), -1<<53), 1<<53))
		}
		return otherwise
	}
	switch f.Type {
	case "":
		err = fmt.Errorf("%s cannot be of type %q with format %q", path, kinds[0].Str, format)
	case op.Text:
		f.Min, f.Max = bound("minLength", 0), bound("maxLength", defaultTextMax)
	case op.Integer, op.Number:
		f.Min, f.Max = bound("minimum", -defaultNumberMax), bound("maximum", defaultNumberMax)
	case op.List:
		f.Max = bound("maxItems", defaultListMax)
		f.Item, err = fieldOf(schema.Get("items"), path+"[]", isOption)
	case op.Object:
		f.Fields, err = propertiesOf(schema, path, isOption)
	default:
	}
	for _, choice := range schema.Get("enum").Array() {
		if f.Type, f.Choices = op.Choice, append(f.Choices, choice.Str); kinds[0].Str != "string" || !fieldName.MatchString("a"+choice.Str) || choice.Str == "" {
			return nil, fmt.Errorf("%s can choose only among words of lower-case letters, digits and underscores", path)
		}
	}
	if err == nil {
		err = finish(f, schema, path, isOption)
	}
	return f, err
}

// finish refuses the rules that would not be enforced, and sets the default.
func finish(f *op.Field, schema gjson.Result, path string, isOption bool) error {
	has := func(keywords ...string) bool {
		return slices.ContainsFunc(keywords, func(keyword string) bool { return schema.Get(keyword).Exists() })
	}
	switch {
	case f.Min > f.Max:
		return fmt.Errorf("%s has a least above its most", path)
	case has("minItems"), has("minimum", "maximum") && f.Type != op.Integer && f.Type != op.Number, has("minLength", "maxLength") && f.Type != op.Text:
		return fmt.Errorf("%s has a min or max that does not apply to a %s", path, f.Type)
	case f.Secret && !isOption:
		return fmt.Errorf("%s is a secret, which only an option can be", path)
	case !has("default"):
		return nil
	case f.Secret || f.Type == op.List || f.Type == op.Object || f.Type == op.Time || f.Type == op.Moment:
		return fmt.Errorf("%s cannot have a default", path)
	}
	alone := *f
	alone.Name = "its default"
	anyFirm := core.WithCall(context.Background(), &core.Call{Actor: core.SystemActor(core.Firm{Zone: time.UTC})})
	checked, err := (&op.Field{Fields: []*op.Field{&alone}}).Check(anyFirm, op.Args{alone.Name: json.RawMessage(schema.Get("default").Raw)}, op.Loose)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	value := gjson.ParseBytes(checked[alone.Name])
	if f.Default = value.Raw; value.Type == gjson.String {
		f.Default = value.Str
	}
	return nil
}

func propertiesOf(schema gjson.Result, path string, isOption bool) (fields []*op.Field, _ error) {
	if open := schema.Get("additionalProperties"); open.IsObject() || open.Bool() {
		return nil, fmt.Errorf("%s must name its fields, as a struct does", path)
	}
	var errs []error
	object := &op.Field{}
	for name, property := range schema.Get("properties").ForEach {
		at := path + "." + name.Str
		field, err := fieldOf(property, at, isOption)
		switch {
		case !fieldName.MatchString(name.Str) || object.Field(name.Str) != nil:
			err = fmt.Errorf("%.100s needs a name of its own, in lower-case letters, digits and underscores", at)
		case slices.Contains(reserved, name.Str):
			err = fmt.Errorf("%s has a name that Claimdesk keeps for itself", at)
		case err != nil:
		case isOption && (field.Type == op.List || field.Type == op.Object):
			err = fmt.Errorf("%s must be a single value", at)
		default:
			field.Name, object.Fields = name.Str, append(object.Fields, field)
		}
		errs = append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	for _, name := range schema.Get("required").Array() {
		field := object.Field(name.Str)
		if field == nil {
			return nil, fmt.Errorf("%s requires %.50s, which it lacks", path, name.Str)
		}
		field.Required = true
	}
	return object.Fields, nil
}
