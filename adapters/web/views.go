package web

import (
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
	"sync"

	"github.com/gin-gonic/gin"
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

// builtInViews are parsed once, however many sites a process has.
var builtInViews = sync.OnceValues(loadViews)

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
