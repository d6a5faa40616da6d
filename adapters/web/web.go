// Package web is the app that people work in: server-rendered pages and plain
// forms. It has no rules of its own. Every read and every action is an
// operation, called through the dispatcher as the signed-in member.
package web

import (
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/exports"
	"github.com/claimdesk/claimdesk/modules/imports"
	"github.com/claimdesk/claimdesk/ports"
)

// Site is the web app.
type Site struct {
	Dispatcher *op.Dispatcher
	Sessions   ports.Sessions
	Feeds      ports.CalendarFeeds
	Imports    *imports.Module
	Exports    *exports.Module
	PublicURL  *url.URL
	Clock      func() time.Time
	Log        *slog.Logger

	views   *views
	origins *http.CrossOriginProtection
	// servesMCP is false when the operator has turned MCP off.
	servesMCP bool
}

// page is one screen. Each file registers its own.
type page struct {
	path     string
	template string
	load     func(*request) any
}

var pages []page

// show registers a screen for signed-in members. Load gathers what the
// template shows as .V. The page also takes the posts of the forms on it.
func show[View any](path, template string, load func(*request) View) {
	pages = append(pages, page{path, template, func(r *request) any { return load(r) }})
}

// endpoint is an address for signed-in members that answers with something other than a page.
type endpoint struct {
	method, path string
	handle       func(*request)
}

var endpoints []endpoint

// Mount checks the templates and adds the routes.
func (s *Site) Mount(router gin.IRouter) (err error) {
	if s.views, err = builtInViews(); err != nil {
		return err
	}
	s.origins = http.NewCrossOriginProtection()
	if err := s.origins.AddTrustedOrigin(s.PublicURL.String()); err != nil {
		return err
	}
	router.GET(assetPath+":name", s.views.serveAsset)
	for _, e := range endpoints {
		router.Handle(e.method, e.path, s.signedIn(e.handle))
	}
	router.GET(ports.CalendarFeedPath+":file", s.anyone(calendarFeed))
	for _, p := range pages {
		if err := s.views.check(p.template); err != nil {
			return err
		}
		router.Match([]string{http.MethodGet, http.MethodPost}, p.path, s.signedIn(func(r *request) { r.serve(p) }))
	}
	return nil
}

const (
	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
		"base-uri 'none'; frame-ancestors 'none'"
	maxFormBytes = 1 << 20
	signInPath   = "/sign-in"
)

// anyone wraps a handler in what every page needs: its headers, the refusal of
// posts from other sites, a parsed form, and the member if one is signed in.
func (s *Site) anyone(handle func(*request)) gin.HandlerFunc {
	return func(c *gin.Context) {
		header := c.Writer.Header()
		header.Set("Content-Security-Policy", contentPolicy+"; form-action 'self'")
		header.Set("X-Frame-Options", "DENY")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")

		r := &request{site: s, c: c, Now: s.Clock()}
		if s.origins.Check(c.Request) != nil {
			r.showError(core.Errorf(core.Forbidden, "That form came from another site, so nothing was done."))
			return
		}
		most := int64(maxFormBytes)
		if c.FullPath() == uploadPath && c.ContentType() == gin.MIMEMultipartPOSTForm { // which ParseForm leaves unread
			most += ports.MaxSheetBytes
		}
		c.Request.Body = http.MaxBytesReader(c.Writer, c.Request.Body, most)
		if c.Request.ParseForm() != nil {
			r.showError(core.Errorf(core.BadRequest, "That request could not be read. A form can hold at most 1 MiB."))
			return
		}
		if token := r.cookie(sessionCookie); token != "" {
			actor, err := s.Sessions.BySession(c.Request.Context(), token)
			if err == nil {
				r.Actor, actor.Via = actor, core.ViaWeb
			} else if !core.Is(err, core.Unauthorized) {
				r.showError(err)
				return
			}
		}
		handle(r)
	}
}

// signedIn is anyone, with strangers sent to sign in.
func (s *Site) signedIn(handle func(*request)) gin.HandlerFunc {
	return s.anyone(func(r *request) {
		switch here := r.c.Request.URL.RequestURI(); {
		case r.Actor != nil:
			handle(r)
		case here == "/":
			r.redirect(signInPath)
		default:
			r.redirect(signInPath + "?next=" + url.QueryEscape(here))
		}
	})
}

// NotFound answers a browser's request for an address that is not a page, and
// reports whether it did.
func (s *Site) NotFound(c *gin.Context) bool {
	if strings.HasPrefix(c.Request.URL.Path, "/api/") || !strings.Contains(c.GetHeader("Accept"), "text/html") {
		return false
	}
	s.anyone(func(r *request) { r.showError(core.Errorf(core.NotFound, "There is no page at this address.")) })(c)
	return true
}
