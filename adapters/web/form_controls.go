package web

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

type groupView struct {
	Title    string
	Controls []control
}

// control is one field of a form, ready to show.
type control struct {
	ID, Name, Label, Hint, Error string
	// Widget is an <input>'s type, or money, when, textarea, select, checkboxes, object or rows.
	Widget   string
	Required bool
	Options  []option
	// Suggest and Find are addresses that answer ?q= with completions, and with more options.
	Suggest, Find string
	// Usual are completions that need no asking for.
	Usual  []string
	Values []string
	// Was holds the values that an edit began from. Now is what someone else has since made of them.
	Was      *string
	Now      string
	Children []control   // of an object
	Rows     [][]control // of a list of objects
}

// Value is the first value, and Clock the second of a "when".
func (c control) Value() string { return append(c.Values, "")[0] }
func (c control) Clock() string { return append(c.Values, "", "")[1] }

// Has reports whether a value is among the chosen.
func (c control) Has(value string) bool { return slices.Contains(c.Values, value) }

// Wide controls take a whole line of the form.
func (c control) Wide() bool {
	return slices.Contains([]string{"textarea", "checkbox", "checkboxes", "object", "rows"}, c.Widget)
}

// inputValues writes a Go value as a form's inputs hold it.
func (r *request) inputValues(value any) []string {
	switch v := deref(value).(type) {
	case nil:
		return nil
	case core.Money:
		return []string{v.Decimal()}
	case core.Percent:
		return []string{v.Decimal()}
	case time.Time, core.Moment:
		date, at, _ := r.local(v)
		if at == nil {
			return []string{date.String()}
		}
		return []string{date.String(), at.Format("15:04")}
	}
	items := reflect.ValueOf(deref(value))
	if items.Kind() != reflect.Slice {
		return []string{text(value)}
	}
	var values []string
	for _, item := range items.Seq2() {
		values = append(values, r.inputValues(item.Interface())...)
	}
	return values
}

// controlMaker makes a form's controls, filled in from what was posted if it was this form.
type controlMaker struct {
	*form
	id     string
	posted *submission
	// placed are the paths whose problems show beside a control.
	placed []string
}

func (m *controlMaker) groups() (views []groupView, err error) {
	groups := m.form.groups
	if groups == nil {
		groups = []fieldGroup{{names: m.remainingNames()}}
	}
	for _, group := range groups {
		view := groupView{Title: group.title}
		for _, name := range group.names {
			field, path, err := m.field(name)
			if err != nil {
				return nil, err
			}
			c := m.control(field, path, name)
			m.track(&c, field)
			view.Controls = append(view.Controls, c)
		}
		views = append(views, view)
	}
	return views, nil
}

func (m *controlMaker) remainingNames() (names []string) {
	fields := m.operation.Input.Fields
	if changes := m.operation.Input.Field(op.ChangesField); changes != nil {
		fields = slices.Concat(fields, changes.Fields)
	}
	skipped := slices.Concat(m.omitted, []string{op.KeyField, op.ChangesField, "clear", "dry_run"})
	for _, field := range fields {
		if !slices.Contains(skipped, field.Name) && !m.fixed.Has(field.Name) && !m.fixed.Has(op.ChangesField+"."+field.Name) {
			names = append(names, field.Name)
		}
	}
	return names
}

// control makes the control at a path. Name is how the template calls it: "allocations.amount" for every item's.
func (m *controlMaker) control(field *op.Field, path, name string) control {
	c := control{
		ID: m.id + "-" + path, Name: path, Label: m.labels[name], Hint: m.hints[name], Suggest: m.suggestions[name], Usual: usualValues[field.Name],
		Required: field.Required && field.Type != op.Boolean, Values: m.values[path], Options: m.optionsOf(field, name),
	}
	if c.Label == "" {
		c.Label = labelOf(field.Name)
	}
	if !m.values.Has(path) && field.Default != "" {
		c.Values = []string{field.Default}
	}
	if m.posted != nil {
		c.Values = m.posted.values[path]
		c.Error = m.problemAt(field, path, c.Label)
	}
	if picker, ok := m.pickers[name]; ok {
		picker.offer(m.r, &c, slices.Concat(m.values[path], c.Values))
	}
	switch c.Widget = widgetOf(field, c.Options != nil); c.Widget {
	case "object":
		c.Children = m.children(field, path, name)
	case "rows":
		for i := range max(1, countRows(m.values, path), m.posted.countRows(path)) {
			row := m.children(field.Item, fmt.Sprint(path, ".", i), name)
			for j := range row {
				row[j].Required = false // a row may be left empty
			}
			c.Rows = append(c.Rows, row)
		}
	}
	return c
}

func (m *controlMaker) children(object *op.Field, path, name string) (controls []control) {
	for _, child := range object.Fields {
		if !slices.Contains(m.omitted, name+"."+child.Name) {
			controls = append(controls, m.control(child, path+"."+child.Name, name+"."+child.Name))
		}
	}
	return controls
}

func (m *controlMaker) optionsOf(field *op.Field, name string) []option {
	choices := field.Choices
	if field.Type == op.List {
		choices = field.Item.Choices
	}
	switch {
	case m.options[name] != nil:
		return m.options[name]
	case strings.HasSuffix(name, "user_id"):
		return core.NonNil(m.r.Members())
	case strings.HasSuffix(name, "team_id") || name == "team_ids":
		return core.NonNil(m.r.Teams())
	case field.Type == op.Boolean && field.Nullable:
		return yesOrNo
	}
	return inWords(choices)
}

func widgetOf(field *op.Field, hasOptions bool) string {
	switch {
	case field.Type == op.List && hasOptions:
		return "checkboxes"
	case field.Type == op.List && field.Item.Type == op.Object:
		return "rows"
	case hasOptions:
		return "select"
	case field.Type == op.List || field.Multiline:
		return "textarea"
	case field.Secret:
		return "password"
	case field.Email:
		return "email"
	case strings.HasSuffix(field.Name, "phone"):
		return "tel"
	}
	return map[op.Type]string{
		op.Text: "text", op.Object: "object", op.Boolean: "checkbox", op.Integer: "number",
		op.Money: "money", op.Percent: "money", op.Date: "date", op.Time: "when", op.Moment: "when",
	}[field.Type]
}

// track lets an edit send only what changed, and after a clash shows what the record says now.
func (m *controlMaker) track(c *control, field *op.Field) {
	if len(m.seen) == 0 || c.Widget == "object" || c.Widget == "rows" {
		return
	}
	current := joined(field, m.values[c.Name])
	if c.Widget == "checkbox" {
		current = cmp.Or(current, "false")
	}
	if c.Was = &current; m.posted == nil {
		return
	}
	switch began := joined(field, m.posted.values[metaWas+c.Name]); {
	case began == joined(field, c.Values):
		c.Values = m.values[c.Name] // untouched here, so it follows the record
	case began != current:
		c.Now = cmp.Or(labelFor(c.Options, current), current, "nothing")
	}
}
