package web

import (
	"encoding/json"
	"net/url"
	"regexp"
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
				duplicate.URL = duplicatesPage(posted.operation, duplicate.Duplicate)
				posted.duplicates = append(posted.duplicates, duplicate)
			}
			return result, nil
		}
	}
	return dispatcher.Call(ctx, r.Actor, posted.operation, input, op.Exact)
}

// duplicatesPage goes by what the record is, since converting a lead finds both claims and contacts.
func duplicatesPage(operation string, duplicate ports.Duplicate) string {
	switch {
	case duplicate.ClaimNumber != "":
		return "/claims/" + duplicate.ID
	case operation == "create_lead":
		return "/leads/" + duplicate.ID
	}
	return "/contacts/" + duplicate.ID
}

var placeholder = regexp.MustCompile(`\{[\w.]+\}`)

// fill replaces each {name} or {name.inner} with that field of a reply.
func fill(pattern string, reply json.RawMessage, escape func(string) string) string {
	return placeholder.ReplaceAllStringFunc(pattern, func(name string) string {
		return escape(gjson.GetBytes(reply, strings.Trim(name, "{}")).String())
	})
}
