package imports

import (
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// field is something that a column can be matched to. Unless its form says otherwise, name is the operation's input.
type field struct {
	name, label string
	form        form
	// path is where an export finds the value. With none the field is not exported.
	path string
	// known are further headings, likeliest first, and otherwise those taken only if no other field wants them.
	known, otherwise string
}

func split(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
}

// headings starts with the label, unless that has a place among the known ones: "Loss city" is likelier than "City".
func (f *field) headings() []string {
	known := split(f.known)
	if slices.Contains(known, strings.ToLower(f.label)) {
		return append(known, f.name)
	}
	return append([]string{f.label, f.name}, known...)
}

// layout is how one kind of record is laid out in columns.
type layout struct {
	operation string
	area      core.Area
	fields    []*field
	// A file needs one of the essential fields. Identity is the inputs that tell one record from another.
	essential, identity []string
	// The names of the inputs that a name, an address and the note go to. An empty one does not exist.
	first, middle, last, company, email, phone string
	line1, line2, city, state, zip             string
	note                                       string

	byName map[string]*field
	// byHeading is made when first needed, since every command would otherwise wait for it.
	byHeading func() map[string]*field
}

var layouts = map[Kind]*layout{Claims: claimLayout.index(), Contacts: contactLayout.index(), Leads: leadLayout.index()}

func (l *layout) index() *layout {
	l.byName = map[string]*field{}
	for _, f := range l.fields {
		l.byName[f.name] = f
	}
	l.byHeading = sync.OnceValue(func() map[string]*field {
		all := map[string]*field{}
		for _, f := range l.fields {
			for _, heading := range f.headings() {
				all[headingKey(heading)] = f
			}
		}
		return all
	})
	return l
}

// Field is a choice for a column.
type Field struct {
	Name  string `json:"name"`
	Label string `json:"label"`
}

// Fields lists what the kind's columns can be matched to.
func (k Kind) Fields() (fields []Field) {
	for _, f := range layouts[k].fields {
		fields = append(fields, Field{f.name, f.label})
	}
	return fields
}

// Columns lays out an export so that it imports again. A claim's record is an object of
// get_claim, get_claim_financials and list_claim_parties under claim, financials and parties.
func (k Kind) Columns() (columns []ports.SheetColumn) {
	for _, f := range layouts[k].fields {
		if f.path == "" {
			continue
		}
		columns = append(columns, ports.SheetColumn{Heading: f.label, Kind: f.form.cell, Value: func(record gjson.Result) string {
			value := record.Get(f.path)
			if f.form.show == nil || value.Type == gjson.Null {
				return value.String()
			}
			return f.form.show(value)
		}})
	}
	return columns
}

func showEach(show func(gjson.Result) string) func(gjson.Result) string {
	return func(list gjson.Result) string {
		var items []string
		for _, item := range list.Array() {
			items = append(items, show(item))
		}
		return strings.Join(slices.DeleteFunc(items, func(s string) bool { return s == "" }), "; ")
	}
}
