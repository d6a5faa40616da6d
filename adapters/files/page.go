package files

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/documents"
	"github.com/claimdesk/claimdesk/ports"
)

var (
	//go:embed drop.html
	markup string
	//go:embed drop.css
	style string
	//go:embed drop.js
	script string

	pageTemplate = template.Must(template.New("").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(style) }, //nolint:gosec // our own file
		"script": func() template.JS { return template.JS(script) },  //nolint:gosec // our own file
		"types":  ports.DocumentType("").Values,
		"label":  label,
	}).Parse(markup))

	pagePolicy = "default-src 'none'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
		"style-src " + hashSource(style) + "; script-src " + hashSource(script)
)

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// label turns w9_form into "W9 form".
func label(name string) string {
	return strings.ToUpper(name[:1]) + strings.ReplaceAll(name[1:], "_", " ")
}

// page is the drop page, or with Refusal the reason that a link does not work.
type page struct {
	documents.Drop
	Refusal  string
	Action   string
	MaxBytes int
	MaxMB    int
}

func (l Links) showDropPage(c *gin.Context) {
	drop, err := l.Documents.Drop(c.Request.Context(), c.Param("token"))
	if err != nil {
		l.refuse(c, err)
		return
	}
	show(c, http.StatusOK, page{
		Drop: drop, Action: documents.UploadPath + c.Param("token") + "/", MaxBytes: documents.MaxFileBytes, MaxMB: documents.MaxFileBytes >> 20,
	})
}

// refuse answers a person whose link has lapsed with a page, and anything else with the API's error.
func (l Links) refuse(c *gin.Context, err error) {
	if core.IsFault(err) || c.Request.Method != http.MethodGet || !strings.Contains(c.GetHeader("Accept"), "text/html") {
		httpapi.WriteError(c.Writer, c.Request, l.Log, err)
		return
	}
	if core.Is(err, core.NotFound) {
		show(c, http.StatusNotFound, page{Refusal: "The document is no longer available."})
		return
	}
	show(c, http.StatusForbidden, page{Refusal: core.AsError(err).Message})
}

func show(c *gin.Context, status int, p page) {
	c.Header("Content-Type", "text/html; charset=utf-8")
	c.Header("Content-Security-Policy", pagePolicy)
	c.Status(status)
	_ = pageTemplate.Execute(c.Writer, p) // the caller has gone
}
