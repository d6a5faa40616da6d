package web

import (
	"bytes"
	"errors"
	"fmt"
	"html/template"
	"net/http"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// scope is a template's dot: the request, and as V whatever the template is about.
type scope struct {
	*request
	V any
}

// With is the dot for a part that is about something else.
func (r *request) With(value any) scope { return scope{r, value} }

// frame is what goes round a page.
type frame struct {
	Content template.HTML
	Flash   string
	// Alert is a refusal whose form is no longer on the page.
	Alert string
	// Waiting is the number of requests to decide, as the badge shows it.
	Waiting string
	// Bare pages have no navigation.
	Bare bool
}

const (
	maxBadge = 9
	htmlType = "text/html; charset=utf-8"
)

// render shows a page, or the error that loading it met. A stranger's page has no navigation.
func (r *request) render(page string, view any) { r.renderIn(frame{Bare: r.Actor == nil}, page, view) }

func (r *request) renderIn(f frame, page string, view any) {
	var err error
	if r.err == nil {
		f.Content, err = r.site.views.execute(page+".html", r.With(view))
	}
	if err = errors.Join(r.err, err); err != nil {
		r.showError(err)
		return
	}
	status := http.StatusOK
	if r.posted != nil && r.posted.refusal != nil {
		if status = r.posted.refusal.Code.Status(); !r.posted.shown {
			f.Alert = plainly(r.posted.refusal.Message)
		}
	}
	r.write(status, f)
}

func (r *request) showError(err error) {
	refusal := core.AsError(err)
	if core.IsFault(refusal) && r.c.Request.Context().Err() == nil {
		r.site.Log.ErrorContext(r.c.Request.Context(), "page failed", "page", r.c.FullPath(), "error", err)
	}
	status := refusal.Code.Status()
	r.Title = http.StatusText(status)
	content, _ := r.site.views.execute("error.html", r.With(refusal)) // it has nothing that can fail
	r.write(status, frame{Content: content, Bare: r.Actor == nil})
}

func (r *request) write(status int, f frame) {
	f.Flash, r.err = r.takeFlash(), nil
	if !f.Bare && r.Can("approve_request") {
		type id struct {
			ID string `json:"id"`
		}
		pending := r.read[core.Page[id]]("list_approval_requests", args{"status": list(ports.RequestPending), "limit": fmt.Sprint(maxBadge)})
		if len(pending.Data) > 0 {
			f.Waiting = fmt.Sprint(len(pending.Data))
		}
		if pending.NextCursor != nil {
			f.Waiting += "+"
		}
	}
	var out bytes.Buffer
	if err := r.site.views.templates.ExecuteTemplate(&out, "layout", r.With(f)); err != nil {
		httpapi.WriteError(r.c.Writer, r.c.Request, r.site.Log, err)
		return
	}
	r.c.Data(status, htmlType, out.Bytes())
}

// writeChoices answers a script that completes a field.
func (r *request) writeChoices(options []option) {
	body, err := r.site.views.execute("choices", options)
	if err = errors.Join(r.err, err); err != nil {
		r.showError(err)
		return
	}
	r.c.Data(http.StatusOK, htmlType, []byte(body))
}
