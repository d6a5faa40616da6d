package accounts_test

import (
	"path"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/accounts"
)

func withOutbox(c *app.Config) { c.Mail.Outbox = true }

// mailed returns the links in the firm's outbox, newest first.
func mailed(t *testing.T, f *apptest.Firm, to string) (links []string) {
	f.Settle(t)
	for _, mail := range f.Owner.Do("list_outbox", nil).Get("data").Array() {
		if mail.Get("to").Str == to {
			links = append(links, regexp.MustCompile(`http://\S+`).FindString(mail.Get("body").Str))
		}
	}
	return links
}

func TestInvitation(t *testing.T) {
	apptest.EachAlone(t, withOutbox, func(t *testing.T, f *apptest.Firm) {
		const email = "robin@example.com"
		p := person{&apptest.Caller{Email: email}, t, f, somewhere()}
		invited := f.Owner.Do("invite_member", args{"name": "Robin Vega", "email": "Robin@example.com", "role": "office"}).Want("emailed", "true")
		first := invited.Str("link")
		if got := mailed(t, f, email); len(got) != 1 || got[0] != first {
			t.Fatalf("mailed %q, want %s", got, first)
		}
		if link, err := f.Accounts.OpenLink(t.Context(), path.Base(first)); err != nil || link.Purpose != accounts.Invitation || link.Email != email {
			t.Errorf("got %+v, %v", link, err)
		}
		f.Owner.Do("list_accounts", nil).Want("data.#.has_password", "[false,false]", "data.1.link_expires_at", invited.Str("expires_at"))

		f.Clock.Advance(7 * day)
		want(t, errOf(p.useLink(first, password)), core.NotFound)
		again := func() string {
			return f.Owner.Do("reset_member_password", args{"user_id": invited.ID(), "send_email": false}).Want("emailed", "false").Str("link")
		}
		replaced, link := again(), again()
		if !strings.Contains(link, accounts.InvitationPath) || len(mailed(t, f, email)) != 1 {
			t.Errorf("%s should be an invitation, and not mailed", link)
		}
		want(t, errOf(p.useLink(replaced, password)), core.NotFound)
		want(t, errOf(p.useLink(link, "short")), core.BadRequest)
		if got := race(t, 3, "", core.NotFound, func(int) error { return errOf(p.useLink(link, password)) }); got != 1 {
			t.Errorf("the link worked %d times", got)
		}
		f.Owner.Do("list_audit_entries", nil).Want("data.0.operation", "accept_invitation", "data.0.actor.name", "Robin Vega", "data.0.via", "web")
		f.Owner.Do("list_accounts", nil).Want("data.1.has_password", "true", "data.1.link_expires_at", "null", "data.1.role", "office")
		p.signIn(password)
	})
}

func TestAResetEndsOtherSignInsAndKeepsTwoStep(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		p := newPerson(t, f, core.Adjuster)
		session := p.signIn(password).Session
		_, recovery := p.turnOnTwoStep()
		halfway := p.signIn(password).Ticket
		link := f.Owner.Do("reset_member_password", args{"user_id": p.ID}).Want("emailed", "false").Str("link")
		wantSignedIn(t, f, session, true)
		want(t, errOf(p.secondStep(path.Base(link), recovery[0])), core.Unauthorized)

		in, err := p.useLink(link, another)
		if err != nil || in.Session != "" {
			t.Fatalf("got %+v, %v, want a second step", in, err)
		}
		wantSignedIn(t, f, session, false)
		want(t, errOf(p.secondStep(halfway, recovery[0])), core.Unauthorized)
		want(t, errOf(p.secondStep(in.Ticket, recovery[0])), "")
		want(t, errOf(p.try(password)), core.Unauthorized)

		issued, err := f.Accounts.ResetAsOperator(t.Context(), p.Email, true)
		want(t, err, "")
		f.Owner.Do("list_audit_entries", nil).Want("data.0.actor.name", "Operator", "data.0.via", "cli")
		f.Owner.Do("list_accounts", nil).Want("data.#.two_step", "[true,false]")
		in, err = p.useLink(issued.Link, password)
		want(t, err, "")
		wantSignedIn(t, f, in.Session, true)
		p.Do("get_my_account", nil).Want("two_step", "false")
	})
}

func TestWhoMayInviteAndReset(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		admin, p := f.NewMember(args{"role": "admin"}), newPerson(t, f, core.Adjuster)
		for _, role := range []core.Role{core.Owner, core.Admin} {
			admin.Refused("invite_member", args{"name": "Robin", "email": core.NewID() + "@example.com", "role": role}, core.Forbidden, "owner")
			admin.Refused("reset_member_password", args{"user_id": f.NewMember(args{"role": role}).ID}, core.Forbidden, "owner")
		}
		p.Refused("reset_member_password", args{"user_id": admin.ID}, core.ForbiddenArea)
		f.Owner.Refused("reset_member_password", args{"user_id": f.Owner.ID}, core.Forbidden, "account page")

		// A link is worth only what its maker could do today.
		link := admin.Do("reset_member_password", args{"user_id": p.ID}).Str("link")
		opens := func(change args, code core.Code) {
			t.Helper()
			f.Owner.Do("update_member", change)
			want(t, errOf(f.Accounts.OpenLink(t.Context(), path.Base(link))), code)
		}
		opens(args{"user_id": p.ID, "role": "owner"}, core.NotFound)
		opens(args{"user_id": p.ID, "role": "office"}, "")
		opens(args{"user_id": admin.ID, "role": "adjuster"}, core.NotFound)
		opens(args{"user_id": admin.ID, "role": "admin", "disabled": true}, core.NotFound)
		opens(args{"user_id": admin.ID, "disabled": false}, "")
		opens(args{"user_id": p.ID, "disabled": true}, core.NotFound)
		admin.Refused("reset_member_password", args{"user_id": p.ID}, core.Conflict, "disabled")
		opens(args{"user_id": p.ID, "disabled": false}, core.NotFound)

		want(t, f.Accounts.Forgot(t.Context(), p.Email, p.client), core.Conflict) // this server has no mail
	})
}

func TestForgotTellsNothing(t *testing.T) {
	apptest.EachAlone(t, withOutbox, func(t *testing.T, f *apptest.Firm) {
		p := newPerson(t, f, core.Owner)
		emails := []string{p.Email, "nobody@example.com"}
		if got := race(t, 12, "", core.RateLimited, func(i int) error { return f.Accounts.Forgot(t.Context(), emails[i%2], p.client) }); got != 10 {
			t.Errorf("one address could ask %d times, want 10", got)
		}
		links := mailed(t, f, p.Email)
		if len(links) != 3 || len(mailed(t, f, emails[1])) != 0 {
			t.Fatalf("mailed %q, want three, to the member alone", links)
		}
		p.signIn(password)
		want(t, errOf(p.useLink(links[2], another)), "")
		want(t, errOf(p.useLink(links[0], password)), core.NotFound)

		f.Clock.Advance(time.Hour)
		want(t, f.Accounts.Forgot(t.Context(), p.Email, p.client), "")
		link := path.Base(mailed(t, f, p.Email)[0])
		want(t, errOf(f.Accounts.OpenLink(t.Context(), link)), "")
		f.Clock.Advance(time.Hour)
		want(t, errOf(f.Accounts.OpenLink(t.Context(), link)), core.NotFound)
	})
}
