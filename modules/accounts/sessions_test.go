package accounts_test

import (
	"path"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/accounts"
	"github.com/claimdesk/claimdesk/ports"
)

func TestSessionsEndWhenIdleAndWhenOld(t *testing.T) {
	apptest.EachAlone(t, nil, func(t *testing.T, f *apptest.Firm) {
		used, idle := f.Owner.SessionToken(), f.Owner.SessionToken()
		for range 7 {
			f.Clock.Advance(4 * day)
			wantSignedIn(t, f, used, true)
		}
		wantSignedIn(t, f, idle, false)
		f.Owner.Do("list_my_sessions", nil).Want("data.#.id", `["`+accounts.SessionID(used)+`"]`)

		f.RunChore(t, "forget_expired_sessions")
		wantSignedIn(t, f, used, true)
		f.Clock.Advance(-28 * day)
		wantSignedIn(t, f, idle, false) // it is gone, not only old
		f.Clock.Advance(28 * day)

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
		f.Owner.Do("update_member", args{"user_id": member.ID, "disabled": false})
		wantSignedIn(t, f, token, false)
	})
}

func TestEveryRoleEndsItsOwnSessionsAndNobodyElses(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		owners := f.Owner.SessionToken()
		for _, role := range core.Role("").Values() {
			member := f.NewMember(args{"role": role})
			desk, phone, laptop := member.SessionToken(), member.SessionToken(), member.SessionToken()
			member.Refused("end_my_session", args{"session_id": accounts.SessionID(owners)}, core.NotFound)
			member.Do("end_my_session", args{"session_id": accounts.SessionID(phone)})
			wantSignedIn(t, f, phone, false)
			member.Refused("end_my_other_sessions", args{"keep_session_id": accounts.SessionID(phone)}, core.NotFound)
			member.Do("end_my_other_sessions", args{"keep_session_id": accounts.SessionID(desk)}).Want("ended", "1")
			wantSignedIn(t, f, laptop, false)
			wantSignedIn(t, f, desk, true)
			want(t, f.Accounts.SignOut(t.Context(), desk), "")
			want(t, f.Accounts.SignOut(t.Context(), desk), "")
			wantSignedIn(t, f, desk, false)
		}
		wantSignedIn(t, f, owners, true)
	})
}

func TestCalendarFeeds(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		member := f.NewMember(nil)
		create := func() (id, token string) {
			feed := member.Do("create_calendar_feed", args{"name": "Phone"})
			if !strings.HasPrefix(feed.Str("url"), f.URL+ports.CalendarFeedPath) {
				t.Fatal(feed.Body)
			}
			return feed.ID(), strings.TrimSuffix(path.Base(feed.Str("url")), ".ics")
		}
		id, revoked := create()
		_, kept := create()
		member.Do("list_calendar_feeds", nil).Want("data.#.name", `["Phone","Phone"]`, "data.0.url", "<absent>")
		f.Owner.Do("list_calendar_feeds", nil).Want("data", "[]")
		f.Owner.Refused("revoke_calendar_feed", args{"feed_id": id}, core.NotFound)
		member.Do("revoke_calendar_feed", args{"feed_id": id})
		want(t, errOf(f.Accounts.ByFeed(t.Context(), revoked)), core.Unauthorized)
		want(t, errOf(f.Accounts.ByFeed(t.Context(), member.SessionToken())), core.Unauthorized)
		wantSignedIn(t, f, kept, false)

		f.Owner.Do("update_member", args{"user_id": member.ID, "all_teams": false})
		if actor, err := f.Accounts.ByFeed(t.Context(), kept); err != nil || actor.ID != member.ID || actor.AllTeams {
			t.Errorf("got %+v, %v", actor, err)
		}
		for _, disabled := range []bool{true, false} {
			f.Owner.Do("update_member", args{"user_id": member.ID, "disabled": disabled})
			want(t, errOf(f.Accounts.ByFeed(t.Context(), kept)), core.Unauthorized)
		}
	})
}
