package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// A template whose name starts with "_" defines parts; any other is a page.
// All static/*.css are served as one stylesheet, and all static/*.js as one script.
//
//go:embed templates/* static/*
var files embed.FS

const assetPath = "/assets/"

type asset struct {
	contentType string
	body        []byte
}

type views struct {
	templates *template.Template
	// assets are named by their content, so a browser can keep them for good.
	assets map[string]asset
	urls   map[string]string // by extension
}

func loadViews() (*views, error) {
	v := &views{assets: map[string]asset{}, urls: map[string]string{}}
	for extension, contentType := range map[string]string{
		"css": "text/css; charset=utf-8", "js": "text/javascript; charset=utf-8", "svg": "image/svg+xml",
	} {
		names, err := fs.Glob(files, "static/*."+extension)
		var body []byte
		for _, name := range names {
			part, readErr := files.ReadFile(name)
			body, err = append(body, part...), errors.Join(err, readErr)
		}
		if err != nil {
			return nil, err
		}
		name := fmt.Sprintf("%.6x.%s", sha256.Sum256(body), extension)
		v.assets[name], v.urls[extension] = asset{contentType, body}, assetPath+name
	}

	funcs := template.FuncMap{"asset": func(extension string) string { return v.urls[extension] }}
	maps.Copy(funcs, formatFuncs)
	maps.Copy(funcs, formFuncs)
	var err error
	v.templates, err = template.New("").Option("missingkey=error").Funcs(funcs).ParseFS(files, "templates/*.html")
	return v, err
}

func (v *views) check(page string) error {
	if v.templates.Lookup(page+".html") == nil {
		return fmt.Errorf("there is no template %s.html", page)
	}
	return nil
}

func (v *views) serveAsset(c *gin.Context) {
	found, ok := v.assets[path.Base(c.Param("name"))]
	if !ok {
		c.Status(http.StatusNotFound)
		return
	}
	c.Header("Cache-Control", "public, max-age=31536000, immutable")
	c.Header("X-Content-Type-Options", "nosniff")
	c.Data(http.StatusOK, found.contentType, found.body)
}

func (v *views) execute(name string, data any) (template.HTML, error) {
	var out strings.Builder
	err := v.templates.ExecuteTemplate(&out, name, data)
	return template.HTML(out.String()), err //nolint:gosec // html/template has escaped it
}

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

const maxBadge = 9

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
			f.Alert = r.posted.refusal.Message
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
		pending := read[core.Page[id]](r, "list_approval_requests", args{"status": list(ports.RequestPending), "limit": fmt.Sprint(maxBadge)})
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
	r.c.Data(status, "text/html; charset=utf-8", out.Bytes())
}
