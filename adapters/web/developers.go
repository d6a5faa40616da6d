package web

import (
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/claimdesk/claimdesk/ports"
)

// MountDevelopers serves the manual to anyone, as a page and as plain text.
func (s *Site) MountDevelopers(router gin.IRouter, manual ports.Manual) {
	router.GET("/developers", s.anyone(func(r *request) {
		r.Title = "Developers"
		r.render("developers", manual)
	}))
	router.GET("/llms.txt", func(c *gin.Context) {
		c.Header("X-Content-Type-Options", "nosniff")
		c.Data(http.StatusOK, "text/plain; charset=utf-8", []byte(manual.Markdown))
	})
}

type manualSpan struct {
	Text string
	Code bool
}

// ManualSpans splits a sentence of the manual at its backticks.
func (*request) ManualSpans(sentence string) (spans []manualSpan) {
	for i, part := range strings.Split(sentence, "`") {
		spans = append(spans, manualSpan{part, i%2 == 1})
	}
	return spans
}
