package web

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// The hidden inputs that say what a form is. No operation has an input that starts with "_".
const (
	metaOperation = "_op"
	metaForm      = "_form"
	metaKey       = "_key"
	metaThen      = "_then"
	metaDone      = "_done"
	metaMode      = "_mode"
	metaSeen      = "_seen"
	metaPreview   = "_preview"
	metaWas       = "_was."
)

// submission is a posted form whose page is being shown again.
type submission struct {
	operation, formID string
	values            url.Values
	// keepForm shows the form open and filled in. Shown says that the page still had it.
	keepForm, shown bool

	refusal    *core.Error
	reply      json.RawMessage
	duplicates []duplicateView
}

type duplicateView struct {
	ports.Duplicate
	URL string `json:"-"`
}

func (s *submission) problems() core.Problems {
	if s.refusal == nil {
		return nil
	}
	return s.refusal.Fields
}

func (s *submission) missing() []core.Requirement {
	if s.refusal == nil {
		return nil
	}
	return s.refusal.Missing
}

func (s *submission) countRows(path string) int {
	if s == nil {
		return 0
	}
	return countRows(s.values, path)
}

// submit carries out a posted form, and reports whether it has answered. If
// not, the page is shown again with r.posted.
func (r *request) submit() (answered bool) {
	values := r.c.Request.PostForm
	operation, err := r.site.Dispatcher.Catalogue().Find(values.Get(metaOperation))
	if err != nil {
		r.showError(err)
		return true
	}
	posted := &submission{operation: operation.Name, formID: values.Get(metaForm), values: values, keepForm: true}
	r.posted = posted

	reader := formReader{values: values}
	input := reader.object(operation.Input, "")
	if values.Has(metaSeen) && !reader.changed {
		r.redirect(r.c.Request.URL.RequestURI())
		return true
	}
	if operation.Kind != op.Read {
		input[op.KeyField] = op.Quote(values.Get(metaKey))
	}
	result, err := r.carryOut(posted, input)
	if err != nil {
		posted.refusal = core.AsError(err)
		return false
	}
	if posted.reply = result.Body; result.DryRun {
		return false
	}
	if values.Get(metaMode) == modeReveal {
		posted.keepForm = false
		return false
	}
	r.flash(fill(values.Get(metaDone), result.Body, func(s string) string { return s }))
	if then := values.Get(metaThen); then != "" {
		r.redirect(fill(then, result.Body, url.QueryEscape))
	} else {
		r.redirect(r.c.Request.URL.RequestURI())
	}
	return true
}

func (r *request) carryOut(posted *submission, input op.Args) (op.Result, error) {
	seen := core.Seen{}
	for _, pair := range posted.values[metaSeen] {
		id, version, _ := strings.Cut(pair, " ")
		seen[id], _ = strconv.ParseInt(version, 10, 64) // no record is at version 0
	}
	ctx, dispatcher := core.WithSeen(r.c.Request.Context(), seen), r.site.Dispatcher
	if posted.values.Has(metaPreview) {
		input["dry_run"] = json.RawMessage("true")
	}
	if posted.values.Get(metaMode) == modeWarn {
		result, err := dispatcher.Rehearse(ctx, r.Actor, posted.operation, input, op.Exact)
		var reply struct {
			Duplicates []duplicateView `json:"possible_duplicates"`
		}
		if err == nil && !result.Replayed && json.Unmarshal(result.Body, &reply) == nil && len(reply.Duplicates) > 0 {
			for _, duplicate := range reply.Duplicates {
				duplicate.URL = placeholder.ReplaceAllLiteralString(posted.values.Get(metaThen), duplicate.ID)
				posted.duplicates = append(posted.duplicates, duplicate)
			}
			return result, nil
		}
	}
	return dispatcher.Call(ctx, r.Actor, posted.operation, input, op.Exact)
}

var placeholder = regexp.MustCompile(`\{[\w.]+\}`)

// fill replaces each {name} or {name.inner} with that field of a reply.
func fill(pattern string, reply json.RawMessage, escape func(string) string) string {
	return placeholder.ReplaceAllStringFunc(pattern, func(name string) string {
		return escape(gjson.GetBytes(reply, strings.Trim(name, "{}")).String())
	})
}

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
