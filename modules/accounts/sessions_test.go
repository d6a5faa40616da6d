package accounts_test

import (
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

const day = 24 * time.Hour

func TestMain(m *testing.M) { apptest.Main(m) }

func wantSignedIn(t *testing.T, f *apptest.Firm, token string, want bool) {
	t.Helper()
	_, err := f.Accounts.BySession(t.Context(), token)
	if (want && err != nil) || (!want && !core.Is(err, core.Unauthorized)) {
		t.Errorf("want signed in %t, got %v", want, err)
	}
}

func TestSessionsEndWhenIdleAndWhenOld(t *testing.T) {
	apptest.EachAlone(t, nil, func(t *testing.T, f *apptest.Firm) {
		used, idle := f.Owner.SessionToken(), f.Owner.SessionToken()
		for range 7 {
			f.Clock.Advance(4 * day)
			wantSignedIn(t, f, used, true)
		}
		wantSignedIn(t, f, idle, false)
		f.Clock.Advance(2 * day)
		wantSignedIn(t, f, used, false)
	})
}

func TestASessionIsTheMemberAsTheyStandNow(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		member := f.NewMember(nil)
		token := member.SessionToken()
		f.Owner.Do("update_member", args{"user_id": member.ID, "role": "office"})
		actor, err := f.Accounts.BySession(t.Context(), token)
		if err != nil || actor.ID != member.ID || actor.Role != core.Office || actor.Via != core.ViaWeb || actor.Firm.ID != f.ID {
			t.Fatalf("got %+v, %v", actor, err)
		}
		for _, wrong := range []string{"", token + "x", token[:36], "\x00\xff"} {
			wantSignedIn(t, f, wrong, false)
		}
		f.Owner.Do("update_member", args{"user_id": member.ID, "disabled": true})
		wantSignedIn(t, f, token, false)
	})
}
