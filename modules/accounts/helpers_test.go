package accounts_test

import (
	"path"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/accounts"
)

type args = apptest.Args

const (
	day      = 24 * time.Hour
	password = "correct horse battery"
	another  = "a new one entirely"
)

func TestMain(m *testing.M) { apptest.Main(m) }

// person is a member with a password, at an address that no other test uses.
type person struct {
	*apptest.Caller
	t      *testing.T
	f      *apptest.Firm
	client accounts.Client
}

func newPerson(t *testing.T, f *apptest.Firm, role core.Role) person {
	return person{f.NewMember(args{"password": password, "role": role}), t, f, somewhere()}
}

func somewhere() accounts.Client {
	return accounts.Client{Address: core.NewID(), Device: "Firefox on Linux"}
}

func (p person) try(typed string) (accounts.Admission, error) {
	return p.f.Accounts.SignIn(p.t.Context(), accounts.Credentials{Email: p.Email, Password: typed}, p.client)
}

func (p person) signIn(typed string) accounts.Admission {
	p.t.Helper()
	admission, err := p.try(typed)
	want(p.t, err, "")
	return admission
}

func (p person) useLink(link, typed string) (accounts.Admission, error) {
	return p.f.Accounts.UseLink(p.t.Context(), path.Base(link), typed, p.client)
}

func (p person) secondStep(ticket, code string) (accounts.Admission, error) {
	return p.f.Accounts.SecondStep(p.t.Context(), ticket, code, p.client)
}

func (p person) code(key string, ahead time.Duration) string {
	code, err := totp.GenerateCode(key, p.f.Clock.Now().Add(ahead))
	want(p.t, err, "")
	return code
}

func (p person) turnOnTwoStep() (key string, recovery []string) {
	key = p.Do("suggest_two_step_key", nil).Str("key")
	on := p.Do("turn_on_two_step", args{"current_password": password, "key": key, "code": p.code(key, 0)})
	for _, code := range on.Get("recovery_codes").Array() {
		recovery = append(recovery, code.Str)
	}
	return key, recovery
}

// want checks an error's code, which is "" for none.
func want(t *testing.T, err error, code core.Code) {
	t.Helper()
	if (code == "" && err != nil) || (code != "" && !core.Is(err, code)) {
		t.Fatalf("want %q, got %v", code, err)
	}
}

func errOf[T any](_ T, err error) error { return err }

func wantSignedIn(t *testing.T, f *apptest.Firm, token string, want bool) {
	t.Helper()
	_, err := f.Accounts.BySession(t.Context(), token)
	if (want && err != nil) || (!want && !core.Is(err, core.Unauthorized)) {
		t.Errorf("want signed in %t, got %v", want, err)
	}
}

// race runs an attempt many times at once and counts how often it ended with the code. All others must end with the rest.
func race(t *testing.T, times int, code, rest core.Code, attempt func(i int) error) int {
	t.Helper()
	var group sync.WaitGroup
	var count atomic.Int32
	for i := range times {
		group.Go(func() {
			if err := attempt(i); (err == nil && code == "") || core.Is(err, code) {
				count.Add(1)
			} else if !core.Is(err, rest) {
				t.Errorf("want %q or %q, got %v", code, rest, err)
			}
		})
	}
	group.Wait()
	return int(count.Load())
}
