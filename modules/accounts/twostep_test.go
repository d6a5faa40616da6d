package accounts_test

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/accounts"
)

func TestTwoStep(t *testing.T) {
	apptest.EachAlone(t, nil, func(t *testing.T, f *apptest.Firm) {
		p := newPerson(t, f, core.Adjuster)
		key, _ := p.turnOnTwoStep()
		waiting := p.signIn(password)
		if waiting.Session != "" || waiting.Mark != "" {
			t.Fatalf("the password alone gave %+v", waiting)
		}
		wantSignedIn(t, f, waiting.Ticket, false)
		want(t, errOf(p.useLink(waiting.Ticket, another)), core.NotFound)

		f.Clock.Set(apptest.Start.Add(5 * time.Minute))
		for _, wrong := range []string{"", "abcdef", p.code(key, -time.Minute), p.code(key, 90*time.Second)} {
			want(t, errOf(p.secondStep(waiting.Ticket, wrong)), core.BadRequest)
		}
		f.Clock.Set(apptest.Start.Add(5 * time.Minute))
		slow, right := p.code(key, -30*time.Second), p.code(key, 0)
		in, err := p.secondStep(waiting.Ticket, slow[:3]+" "+slow[3:])
		want(t, err, "")
		wantSignedIn(t, f, in.Session, true)
		want(t, errOf(p.secondStep(waiting.Ticket, right)), core.Unauthorized)

		tickets := []string{p.signIn(password).Ticket, p.signIn(password).Ticket, p.signIn(password).Ticket}
		if got := race(t, 3, "", core.BadRequest, func(i int) error { return errOf(p.secondStep(tickets[i], right)) }); got != 1 {
			t.Errorf("one code worked %d times", got)
		}

		late := p.signIn(password).Ticket
		f.Clock.Advance(accounts.SecondStepLifetime)
		want(t, errOf(p.secondStep(late, p.code(key, 0))), core.Unauthorized)

		// Six wrong codes so far. A new ticket brings no new guesses.
		for range 4 {
			want(t, errOf(p.secondStep(p.signIn(password).Ticket, "wrong")), core.BadRequest)
		}
		want(t, errOf(p.secondStep(p.signIn(password).Ticket, p.code(key, 0))), core.RateLimited)
		f.Clock.Advance(time.Hour)
		want(t, errOf(p.secondStep(p.signIn(password).Ticket, p.code(key, 0))), "")
	})
}

func TestSettingUpAndRecovering(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		p := newPerson(t, f, core.Adjuster)
		suggested := p.Do("suggest_two_step_key", nil)
		key := suggested.Str("key")
		p.Do("suggest_two_step_key", args{"key": key}).Want("url", suggested.Str("url"))
		code := p.code(key, 0)
		p.Refused("turn_on_two_step", args{"current_password": another, "key": key, "code": code}, core.BadRequest, "current_password")
		p.Refused("turn_on_two_step", args{"current_password": password, "key": key, "code": p.code(key, time.Hour)}, core.BadRequest, "code")
		p.Refused("turn_on_two_step", args{"current_password": password, "key": "AAAAAAAA", "code": code}, core.BadRequest, "key")
		p.Refused("replace_recovery_codes", args{"current_password": password}, core.Conflict, "off")
		recovery := p.Do("turn_on_two_step", args{"current_password": password, "key": key, "code": code}).Want("recovery_codes.#", "10")

		use := func(code string) error { return errOf(p.secondStep(p.signIn(password).Ticket, code)) }
		want(t, use(code), core.BadRequest)
		want(t, use(strings.ToUpper(strings.ReplaceAll(recovery.Str("recovery_codes.3"), "-", " "))), "")
		want(t, use(recovery.Str("recovery_codes.3")), core.BadRequest)
		p.Do("get_my_account", nil).Want("two_step", "true", "recovery_codes_left", "9")

		p.Refused("replace_recovery_codes", args{"current_password": another}, core.BadRequest, "current_password")
		replaced := p.Do("replace_recovery_codes", args{"current_password": password})
		want(t, use(recovery.Str("recovery_codes.0")), core.BadRequest)
		byHand := strings.NewReplacer("o", "0", "l", "1")
		codes := replaced.Get("recovery_codes").Array()
		withLookalike := max(0, slices.IndexFunc(codes, func(code gjson.Result) bool { return strings.ContainsAny(code.Str, "ol") }))
		want(t, use(byHand.Replace(codes[withLookalike].Str)), "")

		p.Refused("turn_off_two_step", args{"current_password": another}, core.BadRequest, "current_password")
		p.Do("turn_off_two_step", args{"current_password": password}).Want("two_step", "false")
		wantSignedIn(t, f, p.signIn(password).Session, true)
	})
}

func TestRecoveryCodesOutliveTheServersSecret(t *testing.T) {
	t.Parallel()
	f := apptest.NewServer(t, apptest.SQLite, nil).NewFirm(t)
	p := newPerson(t, f, core.Owner)
	key, recovery := p.turnOnTwoStep()
	f.LoseSecret(t)
	ticket := p.signIn(password).Ticket
	if _, err := p.secondStep(ticket, p.code(key, 30*time.Second)); err == nil || !strings.Contains(err.Error(), "secret has changed") {
		t.Errorf("got %v", err)
	}
	want(t, errOf(p.secondStep(ticket, recovery[0])), "")
}

func TestTheDatabaseHoldsNoSecret(t *testing.T) {
	t.Parallel()
	f := apptest.NewServer(t, apptest.SQLite, nil).NewFirm(t)
	p := newPerson(t, f, core.Adjuster)
	key, recovery := p.turnOnTwoStep()
	once := func(call args) args { call["idempotency_key"] = core.NewID(); return call }
	const mistyped = "typed-into-the-email-field"
	want(t, errOf(f.Accounts.SignIn(t.Context(), accounts.Credentials{Email: mistyped, Password: "x"}, p.client)), core.Unauthorized)
	secrets := []string{
		password, another, mistyped, key, recovery[0], p.signIn(password).Ticket,
		p.Do("replace_recovery_codes", once(args{"current_password": password})).Str("recovery_codes.0"),
		p.Do("change_my_password", once(args{"current_password": password, "new_password": another, "new_session": p.client})).Str("session"),
		path.Base(p.Do("create_calendar_feed", once(args{})).Str("url"))[:26],
		path.Base(f.Owner.Do("reset_member_password", once(args{"user_id": p.ID})).Str("link")),
		path.Base(f.Owner.Do("invite_member", once(args{"name": "Robin", "email": "robin@example.com"})).Str("link")),
	}
	var stored []byte
	for _, suffix := range []string{"", "-wal"} {
		file, err := os.ReadFile(filepath.Join(f.Config.DataDir, app.DatabaseFile+suffix))
		want(t, err, "")
		stored = append(stored, file...)
	}
	if !bytes.Contains(stored, []byte("robin@example.com")) {
		t.Fatal("these files are not the whole database")
	}
	for i, secret := range secrets {
		if bytes.Contains(stored, []byte(secret)) {
			t.Errorf("secret %d, %q, is stored as it is", i, secret)
		}
	}
}
