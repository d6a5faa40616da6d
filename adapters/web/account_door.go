package web

import (
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/accounts"
)

const (
	secondStepPath = "/sign-in/code"
	forgotPath     = "/forgot-password"

	secondStepCookie = "claimdesk_second_step"
	markCookie       = "claimdesk_browser"
	markLifetime     = 365 * 24 * time.Hour
)

// doors are the pages that come before a session. With no member to call an
// operation as, they call the accounts module itself.
type doors struct{ accounts *accounts.Module }

// MountAccounts adds the pages that let people in and out.
func (s *Site) MountAccounts(router gin.IRouter, module *accounts.Module) {
	d := doors{module}
	for path, handle := range map[string]func(*request){
		signInPath: d.signIn, secondStepPath: d.secondStep, "/sign-out": d.signOut, forgotPath: d.forgot,
		accounts.InvitationPath + ":token": d.useLink, accounts.ResetPath + ":token": d.useLink, accounts.FirstRunPath + ":token": d.firstRun,
	} {
		router.Match([]string{http.MethodGet, http.MethodPost}, path, s.anyone(handle))
	}
}

// door is a page of one small form. With no Submit it only says something.
type door struct {
	Heading, Intro, Refusal, Submit string
	Fields                          []doorField
	Links                           []option
}

// doorField is always required. Its Autocomplete is what password managers go by.
type doorField struct {
	Name, Label, Type, Autocomplete, Value, Hint, Error string
	Options                                             []option
	ReadOnly, Focus                                     bool
}

func (r *request) sent() bool { return r.c.Request.Method == http.MethodPost }

func (r *request) typed(name string) string { return r.c.Request.PostForm.Get(name) }

// showDoor shows the page. After a refusal it is filled in again, passwords and codes aside.
func (r *request) showDoor(d door, err error) {
	var problems core.Problems
	if err != nil {
		refusal := core.AsError(err)
		if core.IsFault(refusal) {
			r.showError(err)
			return
		}
		r.posted, problems = &submission{refusal: refusal, shown: true}, refusal.Fields
		if len(problems) == 0 {
			d.Refusal = refusal.Message
		}
		if refusal.RetryAfter > 0 {
			r.c.Header("Retry-After", strconv.Itoa(refusal.RetryAfter))
		}
	}
	focused := false
	for i := range d.Fields {
		field := &d.Fields[i]
		if r.sent() && !field.ReadOnly && field.Type != "password" && field.Autocomplete != "one-time-code" {
			field.Value = r.typed(field.Name)
		}
		for _, problem := range problems {
			if problem.Field == field.Name {
				field.Error = field.Label + " " + problem.Message + "."
			}
		}
		if !focused && (field.Value == "" || field.Error != "") {
			field.Focus, focused = true, true
		}
	}
	r.Title = d.Heading
	r.renderIn(frame{Bare: true}, "account_door", d)
}

// onward is a page that keeps where this one was to lead.
func (r *request) onward(path string) string {
	if next := r.Query("next"); next != "" {
		return path + "?next=" + url.QueryEscape(next)
	}
	return path
}

// admit takes the browser to its second step, or in. Any session that it had before ends.
func (d doors) admit(r *request, admission accounts.Admission) {
	if err := d.endSession(r); err != nil {
		r.showError(err)
		return
	}
	r.setCookie(secondStepCookie, admission.Ticket, accounts.SecondStepLifetime)
	if admission.Ticket != "" {
		r.redirect(r.onward(secondStepPath))
		return
	}
	r.keepSession(admission.Session, admission.Mark)
	r.redirect(r.Query("next"))
}

func (r *request) keepSession(token, mark string) {
	r.setCookie(sessionCookie, token, accounts.SessionLifetime)
	r.setCookie(markCookie, mark, markLifetime)
}

func (d doors) endSession(r *request) error {
	return d.accounts.SignOut(r.c.Request.Context(), r.cookie(sessionCookie))
}
