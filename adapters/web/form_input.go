package web

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// formReader turns a form's values into an operation's input.
type formReader struct {
	values url.Values
	// changed says that some field of an edit differs from what it began as.
	changed bool
}

const maxRows = 100

func countRows(values url.Values, path string) (rows int) {
	for name := range values {
		if rest, ok := strings.CutPrefix(name, path+"."); ok {
			index, _, _ := strings.Cut(rest, ".")
			if i, err := strconv.Atoi(index); err == nil && i < maxRows {
				rows = max(rows, i+1)
			}
		}
	}
	return rows
}

// joined is a control's values as one text, the same whether they came from a record or a browser.
func joined(field *op.Field, values []string) string {
	if field.Type == op.Boolean && slices.Contains(values, "true") {
		return "true" // a ticked box follows a hidden "false"
	}
	text := strings.ReplaceAll(core.JoinWords("\n", values...), "\r\n", "\n")
	if field.Secret {
		return text
	}
	return strings.TrimSpace(text)
}

func (f *formReader) object(object *op.Field, prefix string) op.Args {
	input := op.Args{}
	for _, field := range object.Fields {
		if value := f.value(field, prefix+field.Name); value != nil {
			input[field.Name] = value
		}
	}
	return input
}

// value returns nil for a field that is not to be sent.
func (f *formReader) value(field *op.Field, path string) json.RawMessage {
	switch {
	case field.Type == op.Object:
		inner := f.object(field, path+".")
		if len(inner) == 0 {
			return nil
		}
		f.changed = f.changed || field.Name != op.ChangesField
		return inner.JSON()
	case field.Type == op.List && field.Item.Type == op.Object:
		return f.rows(field.Item, path)
	case !f.values.Has(path):
		return nil
	}
	text := joined(field, f.values[path])
	was, editing := f.values[metaWas+path]
	if editing && text != joined(field, was) {
		f.changed = true
	} else if editing && !field.Required {
		return nil
	}
	switch {
	case text == "" && !editing:
		return nil
	case field.Type == op.List:
		var items []string
		for line := range strings.Lines(text) {
			items = append(items, string(op.Quote(strings.TrimSpace(line))))
		}
		return json.RawMessage("[" + strings.Join(items, ",") + "]")
	case (field.Type == op.Boolean || field.Type == op.Integer) && json.Valid([]byte(text)):
		return json.RawMessage(text)
	case field.Type == op.Time || field.Type == op.Moment:
		text = strings.Replace(text, "\n", "T", 1) // its date and its clock
	}
	return op.Quote(text)
}

// rows sends an empty row as null, which is skipped, so that problems keep their row's number.
func (f *formReader) rows(item *op.Field, path string) json.RawMessage {
	var rows []string
	var anyFilled bool
	for i := range countRows(f.values, path) {
		row := f.object(item, fmt.Sprint(path, ".", i, "."))
		// A choice or a box has a value even in a row that nobody touched.
		if slices.ContainsFunc(item.Fields, func(c *op.Field) bool { return row[c.Name] != nil && c.Type != op.Choice && c.Type != op.Boolean }) {
			rows, anyFilled = append(rows, string(row.JSON())), true
		} else {
			rows = append(rows, "null")
		}
	}
	if !anyFilled {
		return nil
	}
	f.changed = true
	return json.RawMessage("[" + strings.Join(rows, ",") + "]")
}
