package web

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"html/template"
	"net/url"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// form is a form for one operation, made from that operation's input. A
// template starts one with $.Form, shapes it with formFuncs, and ends with
// button, dialog or inline. It shows as nothing to a member who may not call it.
type form struct {
	r         *request
	operation *op.Operation
	// fixed are hidden inputs, and values the starting values of visible ones, by path.
	fixed, values url.Values
	groups        []fieldGroup
	omitted       []string
	labels, hints map[string]string
	options       map[string][]option
	suggestions   map[string]string
	pickers       map[string]documentPicker
	seen          []string

	Title, Intro, Submit, Style, Key string
	Preview                          string
	then, done, mode                 string
}

type fieldGroup struct {
	title string
	names []string
}

// Form starts a form.
func (r *request) Form(operation string) (*form, error) {
	declared, err := r.site.Dispatcher.Catalogue().Find(operation)
	if err != nil {
		return nil, fmt.Errorf("form for %s: %s", operation, err.Error())
	}
	return &form{
		r: r, operation: declared, Title: declared.Title, fixed: url.Values{}, values: url.Values{}, labels: map[string]string{}, hints: map[string]string{},
		options: map[string][]option{}, suggestions: map[string]string{}, pickers: map[string]documentPicker{},
		done: "Saved",
	}, nil
}

// What a page does after a form succeeds, besides the usual redirect.
const (
	modeReveal = "reveal"
	modeWarn   = "warn"
)

var formFuncs = template.FuncMap{
	// set fixes an input, out of sight.
	"set": func(name string, value any, f *form) (*form, error) { return f.put(f.fixed, name, value) },
	// value gives a field its starting value. Name an item's field as "allocations.0.amount".
	"value": func(name string, value any, f *form) (*form, error) { return f.put(f.values, name, value) },
	// edit marks a form that changes a record: only what the person changes is sent, and
	// the save is refused if the record has changed since the page was shown.
	"edit": func(record core.Record, f *form) *form {
		f.seen = append(f.seen, fmt.Sprint(record.ID, " ", record.Version))
		return f
	},
	// fields and group choose and order the fields. With neither, all that are not set or omitted show.
	"fields": func(names string, f *form) *form {
		f.groups = append(f.groups, fieldGroup{"", strings.Fields(names)})
		return f
	},
	"group": func(title, names string, f *form) *form {
		f.groups = append(f.groups, fieldGroup{title, strings.Fields(names)})
		return f
	},
	"omit":  func(names string, f *form) *form { f.omitted = append(f.omitted, strings.Fields(names)...); return f },
	"label": func(name, label string, f *form) *form { f.labels[name] = label; return f },
	"hint":  func(name, hint string, f *form) *form { f.hints[name] = hint; return f },
	// options makes a field a choice among them. Ids of members and teams have theirs already.
	"options": func(name string, options []option, f *form) *form { f.options[name] = core.NonNil(options); return f },
	// documents makes a field a choice among a claim's documents.
	"documents": func(name string, picker documentPicker, f *form) *form { f.pickers[name] = picker; return f },
	// titled heads a dialog, in place of the operation's title.
	"titled": func(title string, f *form) *form { f.Title = title; return f },
	"intro":  func(text string, f *form) *form { f.Intro = text; return f },
	"submit": func(label string, f *form) *form { f.Submit = label; return f },
	// style is the classes of the button that shows on the page: primary, danger, quiet, small.
	"style": func(classes string, f *form) *form { f.Style = classes; return f },
	// key is the keyboard shortcut of that button.
	"key": func(key string, f *form) *form { f.Key = key; return f },
	// then is where to go afterwards, in place of the same page. "{id}" is filled from the reply.
	"then": func(address string, f *form) *form { f.then = address; return f },
	"done": func(message string, f *form) *form { f.done = message; return f },
	// reveal shows the page again at once, with the reply as its outcome: for a secret that is shown once.
	"reveal": func(f *form) *form { f.mode = modeReveal; return f },
	// warn stops once, before making anything, if the reply would list possible_duplicates.
	"warn": func(f *form) *form { f.mode = modeWarn; return f },
	// preview adds a button that makes a dry run and shows the page again with that outcome.
	"preview": func(label string, f *form) *form { f.Preview = label; return f },

	"checkLabels":      checkLabels,
	"claimLabels":      claimLabels,
	"inspectionLabels": inspectionLabels,
	"leadLabels":       leadLabels,

	"button": func(label string, f *form) (template.HTML, error) {
		f.groups = []fieldGroup{{}}
		return f.render("form-button", label)
	},
	"dialog": func(label string, f *form) (template.HTML, error) { return f.render("form-dialog", label) },
	"inline": func(label string, f *form) (template.HTML, error) { return f.render("form-inline", label) },
}

// field finds an input by name, looking inside "changes" too, and returns its path in the form.
func (f *form) field(name string) (*op.Field, string, error) {
	first, _, _ := strings.Cut(name, ".")
	field, path := f.operation.Input, name
	if changes := field.Field(op.ChangesField); changes != nil && field.Field(first) == nil {
		field, path = changes, op.ChangesField+"."+name
	}
	for step := range strings.SplitSeq(name, ".") {
		if field.Type == op.List {
			field = field.Item
		} else if field = field.Field(step); field == nil {
			return nil, "", fmt.Errorf("%s has no input %s", f.operation.Name, name)
		}
	}
	return field, path, nil
}

func (f *form) put(into url.Values, name string, value any) (*form, error) {
	_, path, err := f.field(name)
	into[path] = f.r.inputValues(value)
	return f, err
}

// formView is a form as its template needs it.
type formView struct {
	*form
	ID, Label string
	Hidden    url.Values
	Groups    []groupView
	// Active marks the form that was just submitted and is being shown again.
	Active     bool
	Refusal    string
	WaysOut    []option
	Duplicates []duplicateView
	Dangerous  bool
}

func (f *form) render(name, label string) (template.HTML, error) {
	r := f.r
	if !r.Can(f.operation.Name) {
		return "", nil
	}
	view := formView{form: f, Label: label, Hidden: f.fixed, Dangerous: strings.Contains(f.Style, "danger")}
	view.ID = fmt.Sprintf("f%.5x", sha256.Sum256([]byte(f.operation.Name+f.Title+label+f.fixed.Encode())))
	if r.nonce == "" {
		r.nonce = rand.Text()
	}
	var posted *submission
	if r.posted != nil && r.posted.formID == view.ID && r.posted.keepForm {
		posted, view.Active = r.posted, true
	}
	controls := controlMaker{form: f, id: view.ID, posted: posted}
	var err error
	if view.Groups, err = controls.groups(); err != nil {
		return "", err
	}
	if posted != nil {
		posted.shown = true
		view.Refusal, view.WaysOut, view.Duplicates = controls.refusal(), r.waysOut(posted.missing()), posted.duplicates
	}

	// The key is the same for both halves of a double click, so the second replays the first.
	for name, value := range map[string]string{
		metaOperation: f.operation.Name, metaForm: view.ID, metaKey: r.nonce + view.ID, metaThen: f.then, metaDone: f.done, metaMode: f.mode,
	} {
		if value != "" && (name != metaMode || len(view.Duplicates) == 0) { // a warning is given once
			view.Hidden.Set(name, value)
		}
	}
	view.Hidden[metaSeen] = f.seen
	return r.site.views.execute(name, view)
}
