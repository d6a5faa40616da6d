package op

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// Type is the kind of value that an input field holds.
type Type string

// The types of input. Each has one Go type, or one family of them.
const (
	Text      Type = "text"      // string
	Choice    Type = "choice"    // core.Enum
	Integer   Type = "integer"   // int, int64
	Number    Type = "number"    // only in a plugin's schema
	Boolean   Type = "boolean"   // bool
	Money     Type = "money"     // core.Money
	Percent   Type = "percent"   // core.Percent
	Date      Type = "date"      // core.Date
	Time      Type = "time"      // time.Time
	Moment    Type = "moment"    // core.Moment
	File      Type = "file"      // []byte, sent as base64
	List      Type = "list"      // slice
	Object    Type = "object"    // struct
	Forwarded Type = "forwarded" // json.RawMessage: input for another operation, which checks it
	Filters   Type = "filters"   // core.Filters or OpenFilters, sent as an object of field_predicate names
	Sort      Type = "sort"      // core.Sort, sent as text
)

// Names of inputs that the dispatcher itself understands.
const (
	KeyField     = "idempotency_key"
	ChangesField = "changes"
	ClearField   = "clear"
	dryRunField  = "dry_run"
)

const (
	defaultTextMax = 200
	defaultListMax = 100
)

// Field describes one input. It is compiled at start-up from a struct field's
// type and tags, and both checks input and yields the JSON Schema.
//
// The doc tag is the description. The is tag holds rules, comma-separated:
//
//	required    must be sent, and not empty
//	previewable a dry run may leave this required field out
//	min=N max=N characters of text (200 unless set), items of a list (100), bytes of a file, or an integer's range
//	each=N      characters of each text in a list
//	default=V   used when not sent
//	multiline   text may hold line breaks
//	email       an address, without a display name
//	state       a US state by code or name, kept as its code
//	region      like state, but other text is kept as written
//	positive    money above zero (it is never negative)
//	past        a date that is not after today
//	startofday  a time given as a date is the start of that day, not its end
//	nullable    null clears this core.Optional even over MCP
//	keep        this core.Optional cannot be cleared
//	secret      never stored or logged, and not trimmed
type Field struct {
	Name        string
	Description string
	Type        Type
	Fields      []*Field // of an Object
	Item        *Field   // of a List
	Choices     []string
	Default     string
	Min, Max    int

	Required, Clearable, Nullable, Secret     bool
	Multiline, Email, State, Region, Positive bool
	Past, StartOfDay, Previewable             bool

	model     *core.Model       // of Filters and Sort
	elsewhere map[string]string // of an Object, from its Spec
	open      bool              // for OpenFilters
}

// Field returns an object's field by name, or nil.
func (f *Field) Field(name string) *Field {
	if i := slices.IndexFunc(f.Fields, func(c *Field) bool { return c.Name == name }); i >= 0 {
		return f.Fields[i]
	}
	return nil
}

func (f *Field) names(keep func(*Field) bool) []string {
	var names []string
	for _, child := range f.Fields {
		if keep(child) {
			names = append(names, child.Name)
		}
	}
	return names
}

func compileInput(t reflect.Type, kind Kind) (*Field, error) {
	input, err := compile(t)
	if err != nil {
		return nil, err
	}
	if input.Type != Object {
		return nil, errors.New("it must be a struct")
	}
	if changes := input.Field(ChangesField); changes != nil {
		// Models send null and "" for "not set", so emptying a field has to be asked for by name.
		if names := changes.names(func(f *Field) bool { return f.Clearable }); len(names) > 0 {
			changes.Fields = append(changes.Fields, &Field{
				Name: ClearField, Description: "Names of fields to empty.", Type: List, Max: len(names),
				Item: &Field{Type: Choice, Choices: names},
			})
		}
	}
	return keyed(input, kind), nil
}

func keyed(input *Field, kind Kind) *Field {
	if kind != Read {
		input.Fields = append(input.Fields, KeyInput())
	}
	return input
}

// KeyInput is the idempotency key that every change takes.
func KeyInput() *Field {
	return &Field{Name: KeyField, Type: Text, Max: 255, Description: "New per action; same on retry."}
}

var simpleTypes = map[reflect.Type]Type{
	reflect.TypeFor[core.Money]():      Money,
	reflect.TypeFor[core.Percent]():    Percent,
	reflect.TypeFor[core.Date]():       Date,
	reflect.TypeFor[core.Moment]():     Moment,
	reflect.TypeFor[time.Time]():       Time,
	reflect.TypeFor[[]byte]():          File,
	reflect.TypeFor[json.RawMessage](): Forwarded,
	reflect.TypeFor[int]():             Integer,
	reflect.TypeFor[int64]():           Integer,
	reflect.TypeFor[bool]():            Boolean,
	reflect.TypeFor[core.Filters]():    Filters,
	reflect.TypeFor[OpenFilters]():     Filters,
	reflect.TypeFor[core.Sort]():       Sort,
}

func compile(t reflect.Type) (*Field, error) {
	if t.Kind() == reflect.Pointer {
		return compile(t.Elem())
	}
	if simple, ok := simpleTypes[t]; ok {
		return &Field{Type: simple, open: t == reflect.TypeFor[OpenFilters]()}, nil
	}
	if enum, ok := reflect.TypeAssert[core.Enum](reflect.Zero(t)); ok {
		return &Field{Type: Choice, Choices: enum.Values()}, nil
	}
	switch {
	case t.Kind() == reflect.String:
		return &Field{Type: Text, Max: defaultTextMax}, nil
	case t.Kind() == reflect.Slice:
		item, err := compile(t.Elem())
		return &Field{Type: List, Item: item, Max: defaultListMax}, err
	case t.Kind() == reflect.Struct && strings.HasPrefix(t.Name(), "Optional["):
		field, err := compile(t.Field(0).Type)
		if err == nil {
			field.Clearable = true
		}
		return field, err
	case t.Kind() == reflect.Struct:
		return compileStruct(t)
	}
	return nil, fmt.Errorf("%s is not a type of input", t)
}

func compileStruct(t reflect.Type) (*Field, error) {
	object := &Field{Type: Object}
	for _, sf := range flatFields(t) {
		name := jsonName(sf)
		if name == "-" {
			continue
		}
		if name == "" || object.Field(name) != nil {
			return nil, fmt.Errorf("%s needs a json name of its own", sf.Name)
		}
		field, err := compile(sf.Type)
		if err == nil {
			field.Name, field.Description = name, sf.Tag.Get("doc")
			err = field.applyRules(sf.Tag.Get("is"))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		object.Fields = append(object.Fields, field)
	}
	return object, nil
}

func (f *Field) applyRules(tag string) error {
	value := f // rules about one value apply to each item of a list
	if f.Type == List {
		value = f.Item
	}
	flags := map[string]*bool{
		"required": &f.Required, "nullable": &f.Nullable, "secret": &f.Secret, "previewable": &f.Previewable,
		"multiline": &value.Multiline, "email": &value.Email, "state": &value.State, "region": &value.Region,
		"positive": &value.Positive, "past": &value.Past, "startofday": &value.StartOfDay,
	}
	numbers := map[string]*int{"min": &f.Min, "max": &f.Max, "each": &value.Max}
	for rule := range strings.FieldsFuncSeq(tag, func(r rune) bool { return r == ',' }) {
		name, argument, _ := strings.Cut(rule, "=")
		switch {
		case flags[name] != nil:
			*flags[name] = true
		case numbers[name] != nil:
			n, err := strconv.Atoi(argument)
			if err != nil {
				return fmt.Errorf("rule %q needs a number", rule)
			}
			*numbers[name] = n
		case name == "default":
			f.Default = argument
		case name == "keep":
			f.Clearable = false
		default:
			return fmt.Errorf("unknown rule %q", rule)
		}
	}
	if (f.Type == Integer || f.Type == File) && f.Max == 0 {
		return errors.New("needs a max")
	}
	return nil
}

// flatFields lists an input's fields with those of the structs that it embeds. It keeps one that is shadowed, so that a clash can be refused.
func flatFields(t reflect.Type) []reflect.StructField {
	var fields []reflect.StructField
	for sf := range t.Fields() {
		switch {
		case sf.Anonymous && sf.Type.Kind() == reflect.Struct:
			fields = append(fields, flatFields(sf.Type)...)
		case sf.IsExported():
			fields = append(fields, sf)
		}
	}
	return fields
}

func jsonName(sf reflect.StructField) string {
	name, _, _ := strings.Cut(sf.Tag.Get("json"), ",")
	return name
}
