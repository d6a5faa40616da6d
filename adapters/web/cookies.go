package web

import (
	"net/http"
	"net/url"
	"time"
)

const (
	sessionCookie = "claimdesk_session"
	flashCookie   = "claimdesk_flash"
)

// cookieName has the prefix behind https that keeps other hosts of the domain from setting the cookie.
func (s *Site) cookieName(name string) string {
	if s.secure() {
		return "__Host-" + name
	}
	return name
}

func (s *Site) secure() bool { return s.PublicURL.Scheme == "https" }

func (r *request) cookie(name string) string {
	value, _ := r.c.Cookie(r.site.cookieName(name)) // a missing one is empty
	return value
}

// setCookie keeps a value for a time. An empty value removes the cookie.
func (r *request) setCookie(name, value string, lifetime time.Duration) {
	if value == "" {
		lifetime = -time.Second
	}
	http.SetCookie(r.c.Writer, &http.Cookie{ //nolint:gosec // Secure exactly when the site is
		Name: r.site.cookieName(name), Value: url.QueryEscape(value), Path: "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, Secure: r.site.secure(), SameSite: http.SameSiteLaxMode,
	})
}

// flash leaves a line for the next page to show.
func (r *request) flash(message string) { r.setCookie(flashCookie, message, time.Minute) }

func (r *request) takeFlash() string {
	message := r.cookie(flashCookie)
	if message != "" {
		r.setCookie(flashCookie, "", 0)
	}
	return message
}
