package web

import (
	"encoding/json"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// request is one page being served. Templates see its exported fields and methods.
type request struct {
	// Actor is nil for a stranger.
	Actor *core.Actor
	Title string
	Now   time.Time

	site *Site
	c    *gin.Context
	// err is the first failure of a read. Later reads do nothing, so a loader need not check each.
	err error
	// posted is set when a form was submitted and its page is being shown again.
	posted *submission
	// listed is the page's last paged read, if that had rows.
	listed *listing
	roster *roster
	claims []claimName
	nonce  string
}

func (r *request) serve(p page) {
	if format := r.c.Request.PostForm.Get(metaExport); format != "" {
		if p.load(r); !r.c.Writer.Written() {
			r.exportList(format)
		}
		return
	}
	if r.c.Request.Method == http.MethodPost && r.submit() {
		return
	}
	view := p.load(r)
	if !r.c.Writer.Written() { // a loader may redirect
		r.render(p.template, view)
	}
}

// args is a read's input. An empty value counts as not sent; write a list with list.
type args map[string]string

func list[Item ~string](items ...Item) string {
	text, _ := json.Marshal(core.NonNil(items)) //nolint:errchkjson // strings always encode
	return string(text)
}

// read calls an operation and returns the parts of its reply that Reply names.
func (r *request) read[Reply any](operation string, in args) (reply Reply) {
	if r.err != nil {
		return reply
	}
	input := make(op.Args, len(in))
	for name, value := range in {
		input[name] = op.Quote(value)
	}
	result, err := r.site.Dispatcher.Call(r.c.Request.Context(), r.Actor, operation, input, op.Loose)
	if r.err = err; err != nil {
		return reply
	}
	if _, paged := in["cursor"]; paged && gjson.GetBytes(result.Body, "data.0").Exists() {
		r.listed = &listing{operation, input}
	}
	return r.decode[Reply](operation, result.Body)
}

// readIf is read for a part of a page that a member may lack access to. They get the zero value.
func (r *request) readIf[Reply any](operation string, in args) (reply Reply) {
	if !r.Can(operation) {
		return reply
	}
	return r.read[Reply](operation, in)
}

// outcome returns the reply to a form that was posted with reveal or preview, or nil.
func (r *request) outcome[Reply any](operation string) *Reply {
	if r.posted == nil || r.posted.operation != operation || r.posted.reply == nil {
		return nil
	}
	return new(r.decode[Reply](operation, r.posted.reply))
}

func (r *request) decode[Reply any](operation string, body json.RawMessage) (reply Reply) {
	declared, err := r.site.Dispatcher.Catalogue().Find(operation)
	if err == nil {
		err = fits[Reply](declared)
	}
	if err == nil {
		err = json.Unmarshal(body, &reply)
	}
	if err != nil && r.err == nil {
		r.err = fmt.Errorf("read the reply of %s: %w", operation, err)
	}
	return reply
}

// Can reports whether the member may call an operation. A name that is none is a fault in the page.
func (r *request) Can(operation string) bool {
	declared, err := r.site.Dispatcher.Catalogue().Find(operation)
	if err != nil {
		r.err = fmt.Errorf("the page names the operation %s: %s", operation, err.Error())
		return false
	}
	return r.Actor != nil && r.site.Dispatcher.Offers(r.Actor, declared)
}

// Path is the page's address without its query.
func (r *request) Path() string { return r.c.Request.URL.Path }

// Query returns a parameter of the page's address.
func (r *request) Query(name string) string { return r.c.Query(name) }

// Link is this page's address with some parameters changed, given as names and
// values in turn. It starts again from the first page of a list.
func (r *request) Link(namesAndValues ...string) string {
	query := r.c.Request.URL.Query()
	query.Del("cursor")
	for pair := range slices.Chunk(namesAndValues, 2) {
		if query.Del(pair[0]); pair[1] != "" {
			query.Set(pair[0], pair[1])
		}
	}
	return (&url.URL{Path: r.Path(), RawQuery: query.Encode()}).String()
}

// redirect goes to another of our pages. Anything that a browser could take for another site goes home.
func (r *request) redirect(address string) {
	if target, err := url.Parse(address); err != nil || target.Host != "" || !strings.HasPrefix(address, "/") ||
		strings.HasPrefix(address, "//") || strings.Contains(address, `\`) {
		address = "/"
	}
	r.c.Redirect(http.StatusSeeOther, address)
	r.c.Writer.WriteHeaderNow()
}

// Filtered reports whether any of the address's parameters is set.
func (r *request) Filtered(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return r.Query(name) != "" })
}

// SearchBox is a text that is kept in the address's q.
func (r *request) SearchBox(label, placeholder string) control {
	return control{Name: "q", Label: label, Hint: placeholder, Values: []string{r.Query("q")}}
}

// Filter is a choice that is kept in a parameter of the address. None, if given, labels choosing nothing.
func (r *request) Filter(name, none string, options []option) control {
	return control{Name: name, Label: none, Options: options, Values: []string{r.Query(name)}}
}

// Here is the page's own address.
func (r *request) Here() string { return r.Path() + "?" + r.c.Request.URL.Query().Encode() }

// Current marks a link as the page's own if the page is at or under a path.
func (r *request) Current(path string) template.HTMLAttr {
	return r.Chosen(r.Path() == path || strings.HasPrefix(r.Path(), path+"/"))
}

// Chosen marks a link as the page's own.
func (*request) Chosen(chosen bool) template.HTMLAttr {
	if chosen {
		return ` aria-current="page"`
	}
	return ""
}
