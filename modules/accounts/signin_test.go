package accounts_test

import (
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/accounts"
	"github.com/claimdesk/claimdesk/modules/firms"
	"github.com/claimdesk/claimdesk/ports"
)

func TestSignIn(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		p := newPerson(t, f, core.Accounting)
		p.Email = " " + strings.ToUpper(p.Email)
		wantSignedIn(t, f, p.signIn(password).Session, true)
		p.Do("list_my_sessions", nil).Want("data.#.device", `["Firefox on Linux"]`, "data.0.address", p.client.Address)
		f.Owner.Do("list_audit_entries", nil).Want("data.0.operation", "sign_in", "data.0.actor.name", "Avery Adjuster", "data.0.via", "web")

		_, wrong := p.try(password + " ")
		want(t, wrong, core.Unauthorized)
		f.Owner.Do("update_member", args{"user_id": p.ID, "disabled": true})
		for who, email := range map[string]string{"disabled": p.Email, "passwordless": f.Owner.Email, "unknown": "nobody-" + f.Owner.Email} {
			_, err := f.Accounts.SignIn(t.Context(), accounts.Credentials{Email: email, Password: password}, p.client)
			if err == nil || err.Error() != wrong.Error() {
				t.Errorf("%s: got %v, want the same as for a wrong password", who, err)
			}
		}
		for _, bad := range []accounts.Credentials{{}, {Email: "a\x00b", Password: "x"}, {Email: "a", Password: strings.Repeat("x", 257)}} {
			want(t, errOf(f.Accounts.SignIn(t.Context(), bad, p.client)), core.BadRequest)
		}
	})
}

func TestGuessingIsSlowedWithoutLockingTheMemberOut(t *testing.T) {
	apptest.EachAlone(t, nil, func(t *testing.T, f *apptest.Firm) {
		p := newPerson(t, f, core.Owner)
		known := accounts.Credentials{Email: p.Email, Password: password, Mark: p.signIn(password).Mark}
		guesses := func(email string, network, times int) int {
			return race(t, times, core.Unauthorized, core.RateLimited, func(i int) error {
				from := accounts.Client{Address: fmt.Sprintf("2001:db8:%d::%d", network, i)}
				return errOf(f.Accounts.SignIn(t.Context(), accounts.Credentials{Email: email, Password: "a guess"}, from))
			})
		}
		for _, email := range []string{p.Email, "nobody@example.com"} {
			if got := guesses(email, 0, 12); got != 7 {
				t.Errorf("a burst at %s got %d guesses, want 7", email, got)
			}
		}
		p.signIn(password)

		if got := guesses(p.Email, 1, 7) + guesses(p.Email, 2, 7) + guesses(p.Email, 3, 7) + guesses(p.Email, 4, 7); got != 30-7 {
			t.Errorf("many addresses got %d more guesses, want 23", got)
		}
		f.Restart(t)
		_, err := p.try(password)
		want(t, err, core.RateLimited)
		if wait := core.AsError(err).RetryAfter; wait < 3000 || wait > 3601 {
			t.Errorf("told to wait %d seconds: %v", wait, err)
		}
		want(t, errOf(f.Accounts.SignIn(t.Context(), known, p.client)), "")
		known.Mark = newPerson(t, f, core.Office).signIn(password).Mark
		want(t, errOf(f.Accounts.SignIn(t.Context(), known, p.client)), core.RateLimited)
		f.Clock.Advance(time.Hour)
		p.signIn(password)
	})
}

func TestOneAddressCannotTryManyAccounts(t *testing.T) {
	t.Parallel()
	s, from := apptest.NewServer(t, apptest.SQLite, nil), somewhere()
	if got := race(t, 55, core.Unauthorized, core.RateLimited, func(int) error {
		return errOf(s.Accounts.SignIn(t.Context(), accounts.Credentials{Email: core.NewID(), Password: password}, from))
	}); got != 50 {
		t.Errorf("got %d guesses, want 50", got)
	}
}

func TestChangingAPassword(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		p := newPerson(t, f, core.Office)
		old, link := p.signIn(password), f.Owner.Do("reset_member_password", args{"user_id": p.ID}).Str("link")
		p.Refused("change_my_password", args{"current_password": another, "new_password": another}, core.BadRequest, "current_password")
		p.Refused("change_my_password", args{"current_password": password, "new_password": "short"}, core.BadRequest, "new_password", "8")
		fresh := p.Do("change_my_password", args{"current_password": password, "new_password": another, "new_session": p.client})
		wantSignedIn(t, f, old.Session, false)
		wantSignedIn(t, f, fresh.Str("session"), true)
		want(t, errOf(p.useLink(link, password)), core.NotFound)
		want(t, errOf(p.try(password)), core.Unauthorized)
		if mark := p.signIn(another).Mark; mark == old.Mark || mark != fresh.Str("mark") {
			t.Error("a browser's mark should change with the password")
		}

		for range 9 { // a stolen session gets no more guesses than a stranger
			p.Refused("turn_off_two_step", args{"current_password": "a guess"}, core.BadRequest)
		}
		p.Refused("change_my_password", args{"current_password": another, "new_password": password}, core.RateLimited)
	})
}

func TestAReadOnlyFirmsMembersStillGetIn(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		p := newPerson(t, f, core.Adjuster)
		_, recovery := p.turnOnTwoStep()
		link := f.Owner.Do("reset_member_password", args{"user_id": p.ID}).Str("link")
		subscribe := func(state core.Subscription) {
			want(t, errOf(f.Firms.SetSubscription(t.Context(), firms.Subscribe{FirmID: f.ID, State: state})), "")
		}
		subscribe(core.ReadOnly)
		want(t, errOf(p.useLink(link, another)), "")
		in, err := p.secondStep(p.signIn(another).Ticket, recovery[0])
		want(t, err, "")

		subscribe(core.Inactive)
		want(t, errOf(p.try(another)), core.SubscriptionInactive)
		want(t, errOf(p.try(password)), core.Unauthorized)
		want(t, f.Accounts.SignOut(t.Context(), in.Session), "")
		wantSignedIn(t, f, in.Session, false)
	})
}

func TestFirstRun(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, database string) {
		s := apptest.NewServer(t, database, nil)
		link, err := s.Accounts.FirstRunLink(t.Context())
		if err != nil || !strings.HasPrefix(link, s.URL+"/setup/") {
			t.Fatal(link, err)
		}
		s.Restart(t)
		found := func(token, email, typed string) (accounts.Admission, error) {
			firm := ports.NewFirm{Name: "Harborlight", OwnerName: "Olive Owner", OwnerEmail: email, Password: typed}
			return s.Accounts.FirstRun(t.Context(), token, firm, somewhere())
		}
		token := path.Base(link)
		for _, wrong := range []string{"", token[1:], strings.Repeat("0", len(token))} {
			want(t, errOf(found(wrong, "olive@example.com", password)), core.NotFound)
		}
		if _, err := found(token, "olive", ""); len(core.AsError(err).Fields) != 2 {
			t.Errorf("want owner_email and password refused, got %v", err)
		}

		sessions := make(chan string, 4)
		if made := race(t, 4, "", core.NotFound, func(i int) error {
			in, err := found(token, fmt.Sprintf("owner%d@example.com", i), password)
			if err == nil {
				sessions <- in.Session
			}
			return err
		}); made != 1 {
			t.Fatalf("%d firms were made", made)
		}
		owner, err := s.Accounts.BySession(t.Context(), <-sessions)
		if err != nil || owner.Role != core.Owner || owner.Firm.Name != "Harborlight" {
			t.Fatalf("got %+v, %v", owner, err)
		}
		trail, err := s.Dispatcher.Call(t.Context(), owner, "list_audit_entries", nil, op.Exact)
		want(t, err, "")
		entries := apptest.Reply{Body: string(trail.Body)}
		if got := entries.Str("data.#.[operation,actor.name,via]"); got != `[["sign_in","Olive Owner","web"],["create_firm","Olive Owner","web"]]` {
			t.Errorf("the audit trail is %s", got)
		}
		if link, err := s.Accounts.FirstRunLink(t.Context()); link != "" || err != nil {
			t.Errorf("there is still a link: %s, %v", link, err)
		}
	})
}

func TestTheFirstRunLinkLapsesWhenTheOperatorMakesAFirm(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, apptest.SQLite, nil)
	link, err := s.Accounts.FirstRunLink(t.Context())
	want(t, err, "")
	want(t, s.Accounts.CheckFirstRun(t.Context(), path.Base(link)), "")
	s.NewFirm(t)
	want(t, s.Accounts.CheckFirstRun(t.Context(), path.Base(link)), core.NotFound)
}
