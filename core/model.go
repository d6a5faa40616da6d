package core

import "slices"

// Model is the fields that one kind of record can be filtered, sorted and
// totalled by. Nothing else of a record can be reached through a query.
type Model struct {
	Name        string
	Description string
	Fields      []ModelField
	// TotalledAs names the operation whose access, teams included, an aggregate
	// of the model needs. A model with none cannot be aggregated.
	TotalledAs string
}

// NewModel declares a model of stored records, which all have an id and a created_at.
func NewModel(name, description string, fields ...ModelField) *Model {
	return &Model{Name: name, Description: description, Fields: append([]ModelField{IDField("id"), TimeField("created_at")}, fields...)}
}

// Totalled opens the model to aggregates by whoever may call the operation.
func (m *Model) Totalled(operation string) *Model {
	m.TotalledAs = operation
	return m
}

// Field returns a field by name.
func (m *Model) Field(name string) (ModelField, bool) {
	if i := slices.IndexFunc(m.Fields, func(f ModelField) bool { return f.Name == name }); i >= 0 {
		return m.Fields[i], true
	}
	return ModelField{}, false
}

// Names lists the fields that pass a test, such as ModelField.Sorts.
func (m *Model) Names(keep func(ModelField) bool) []string {
	var names []string
	for _, field := range m.Fields {
		if keep(field) {
			names = append(names, field.Name)
		}
	}
	return names
}

// FieldType is the kind of value that a model's field holds.
type FieldType string

// Text is compared without case or accents. LongText, such as a note, can only be filtered.
const (
	IDType       FieldType = "id"
	TextType     FieldType = "text"
	LongTextType FieldType = "long_text"
	ChoiceType   FieldType = "choice"
	BooleanType  FieldType = "boolean"
	IntegerType  FieldType = "integer"
	MoneyType    FieldType = "money"
	PercentType  FieldType = "percent"
	DateType     FieldType = "date"
	TimeType     FieldType = "time"
)

// ModelField is one field of a Model.
type ModelField struct {
	Name string
	Type FieldType
	// Optional fields may have no value. Empty text counts as none.
	Optional bool
	// Area is access that the field needs beyond the list's own.
	Area Area

	Description string   `json:"-"`
	Choices     []string `json:"-"`
	// State is text that is stored as a US state's code when it names one.
	State bool `json:"-"`
}

// IDField holds a record's id.
func IDField(name string) ModelField { return ModelField{Name: name, Type: IDType} }

// TextField holds a line of text.
func TextField(name string) ModelField { return ModelField{Name: name, Type: TextType, Optional: true} }

// LongTextField holds paragraphs.
func LongTextField(name string) ModelField {
	return ModelField{Name: name, Type: LongTextType, Optional: true}
}

// StateField holds a US state's code, or other text.
func StateField(name string) ModelField {
	return ModelField{Name: name, Type: TextType, Optional: true, State: true}
}

// ChoiceField holds one of a closed set.
func ChoiceField[Choice ~string](name string, choices ...Choice) ModelField {
	return ModelField{Name: name, Type: ChoiceType, Choices: Names(choices...)}
}

// EnumField holds one of an Enum's values.
func EnumField[E Enum](name string) ModelField {
	var enum E
	return ChoiceField(name, enum.Values()...)
}

// BooleanField holds a yes or no.
func BooleanField(name string) ModelField { return ModelField{Name: name, Type: BooleanType} }

// IntegerField holds a whole number.
func IntegerField(name string) ModelField { return ModelField{Name: name, Type: IntegerType} }

// MoneyField holds an amount.
func MoneyField(name string) ModelField { return ModelField{Name: name, Type: MoneyType} }

// PercentField holds a rate.
func PercentField(name string) ModelField { return ModelField{Name: name, Type: PercentType} }

// DateField holds a day.
func DateField(name string) ModelField { return ModelField{Name: name, Type: DateType} }

// TimeField holds an instant.
func TimeField(name string) ModelField { return ModelField{Name: name, Type: TimeType} }

// PartyFields are those of a Party that is stored under a prefix, such as author.
func PartyFields(prefix string) []ModelField {
	return []ModelField{ChoiceField(prefix+"_kind", Member, Bot, System), IDField(prefix + "_id"), TextField(prefix + "_name")}
}

// OrNone marks a field that may have no value.
func (f ModelField) OrNone() ModelField {
	f.Optional = true
	return f
}

// Needing keeps the field from callers who cannot read an area.
func (f ModelField) Needing(area Area) ModelField {
	f.Area = area
	return f
}

// Means describes a field whose name does not say it all.
func (f ModelField) Means(description string) ModelField {
	f.Description = description
	return f
}

// Folds reports whether the field is compared without case or accents.
func (f ModelField) Folds() bool { return f.Type == TextType || f.Type == LongTextType }

// Sorts reports whether a list can be ordered by the field.
func (f ModelField) Sorts() bool { return f.Type != LongTextType }

// Groups reports whether an aggregate can be split by the field.
func (f ModelField) Groups() bool { return f.Sorts() && f.Type != MoneyType && f.Name != "id" }

// Sums reports whether the field has a sum and an average.
func (f ModelField) Sums() bool {
	return f.Type == IntegerType || f.Type == MoneyType || f.Type == PercentType
}

// Dated reports whether the field falls on a day.
func (f ModelField) Dated() bool { return f.Type == DateType || f.Type == TimeType }

// Measures reports whether the field has a least and a greatest value.
func (f ModelField) Measures() bool { return f.Sums() || f.Dated() }

// Predicates lists the endings that a filter on the field may have.
func (f ModelField) Predicates() []string {
	names := []string{"eq", "not_eq", "in", "not_in"}
	if f.Type == BooleanType {
		names = append(names, "true", "false")
	}
	if f.Folds() || f.Measures() {
		names = append(names, "lt", "lteq", "gt", "gteq")
	}
	if f.Folds() {
		names = append(names, "cont", "not_cont", "start", "not_start", "end", "not_end")
	}
	return append(names, "null", "not_null", "present", "blank")
}
