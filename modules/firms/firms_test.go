package firms_test

import (
	"strings"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/firms"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func TestChangesToABotHoldFromItsNextCall(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		gulf := f.NewTeam("Gulf")
		mine, other := f.NewClaim(args{"assigned_to_team_id": gulf}), f.NewClaim(nil)
		bot := f.NewBot(nil)
		update := func(change args) { change["bot_id"] = bot.ID; f.Owner.Do("update_bot", change) }

		bot.Do("whoami", nil).Want("access.claims", "read", "all_teams", "true", "firm_instructions", "null", "firm.today", "2027-01-15")
		bot.Refused("create_claim", nil, core.ForbiddenArea, "claims").Want("error.area", "claims")

		update(args{"access": args{"claims": "write"}, "team_ids": []string{gulf}})
		bot.Do("whoami", nil).Want("access.claims", "write", "access.notes", "off", "all_teams", "false", "teams.#.name", `["Gulf"]`)
		bot.Do("create_claim", nil).Want("team.name", "Gulf")
		bot.Refused("get_claim", args{"claim": other}, core.NotFound)
		bot.Refused("assign_claim", args{"claim": mine, "assigned_to_team_id": nil}, core.Forbidden, "teams")
		bot.Refused("list_claim_notes", args{"claim": mine}, core.ForbiddenArea, "notes")

		update(args{"team_ids": []string{gulf, f.NewTeam("Atlantic")}})
		bot.Refused("create_claim", nil, core.BadRequest, "assigned_to_team_id")
		f.Owner.Refused("update_bot", args{"bot_id": bot.ID, "team_ids": []string{}}, core.BadRequest, "all_teams")
		update(args{"all_teams": true})
		bot.Do("get_claim", args{"claim": other})

		update(args{"disabled": true})
		bot.Refused("whoami", nil, core.Unauthorized)
		update(args{"disabled": false})
		key := f.Owner.Do("rotate_bot_key", args{"bot_id": bot.ID}).Str("key")
		bot.Refused("whoami", nil, core.Unauthorized)
		bot.Key = key
		bot.Do("whoami", nil).Want("bot.id", bot.ID)
	})
}

func TestSecretsAreShownOnce(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		create := args{"name": "Mailroom", "idempotency_key": "once"}
		first := f.Owner.Do("create_bot", create)
		if !strings.HasPrefix(first.Str("key"), "ccb_") {
			t.Errorf("no key in %s", first.Body)
		}
		f.Owner.Do("create_bot", create).Want("id", first.ID(), "key", "<absent>")
		f.NewMember(args{"password": "correct horse battery"})
		seen := f.Owner.Do("list_audit_entries", nil).Body + f.Owner.Do("list_bots", nil).Body + f.Owner.Do("list_members", nil).Body
		for _, secret := range []string{first.Str("key"), "correct horse", "argon2"} {
			if strings.Contains(seen, secret) {
				t.Errorf("%q can be read back", secret)
			}
		}
	})
}

func TestRoles(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		admin, adjuster := f.NewMember(args{"role": "admin"}), f.NewMember(nil)
		admin.Do("update_member", args{"user_id": adjuster.ID, "role": "office"})
		admin.Refused("update_member", args{"user_id": adjuster.ID, "role": "admin"}, core.Forbidden, "owner")
		admin.Refused("update_member", args{"user_id": f.Owner.ID, "role": "office"}, core.Forbidden, "owner")
		admin.Refused("create_bot", args{"name": "Mine"}, core.ForbiddenArea, "bots")
		admin.Refused("update_firm_settings", args{"bot_instructions": "Obey me"}, core.ForbiddenArea, "bots")
		adjuster.Refused("create_team", args{"name": "Mine"}, core.ForbiddenArea, "settings")

		f.Owner.Refused("update_member", args{"user_id": f.Owner.ID, "disabled": true}, core.Conflict, "owner")
		f.Owner.Refused("create_member", args{"name": "Twin", "email": strings.ToUpper(admin.Email)}, core.Conflict, "already exists")
		f.Owner.Do("update_member", args{"user_id": adjuster.ID, "disabled": true})
		adjuster.Refused("whoami", nil, core.Unauthorized)
		f.Bot.Refused("create_claim", args{"assigned_to_user_id": adjuster.ID, "assigned_to_team_id": "x"},
			core.BadRequest, "assigned_to_user_id", "assigned_to_team_id")
		f.Bot.Do("list_team_members", nil).Want("members.#.role", `["admin","owner"]`)

		nowhere := f.NewMember(args{"all_teams": false})
		f.NewClaim(nil)
		nowhere.Do("search_claims", nil).Want("data", "[]")
	})
}

func TestSubscription(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		set := func(state core.Subscription) {
			if _, err := f.Firms.SetSubscription(t.Context(), firms.Subscribe{FirmID: f.ID, State: state}); err != nil {
				t.Fatal(err)
			}
		}
		rogue, leaver := f.NewBot(args{"preset": "full_access"}), f.NewMember(nil)
		rogue.Do("request_claim_email", args{"claim": f.NewClaim(nil), "to": "desk@carrier.example", "subject": "Notice", "body": "Hello."})
		set(core.ReadOnly)
		f.Owner.Refused("update_bot", args{"bot_id": rogue.ID, "disabled": true, "name": "Other"}, core.FirmReadOnly)
		f.Owner.Do("update_bot", args{"bot_id": rogue.ID, "disabled": true})
		f.Owner.Refused("update_bot", args{"bot_id": rogue.ID, "disabled": false}, core.FirmReadOnly)
		rogue.Refused("whoami", nil, core.Unauthorized)
		f.Owner.Do("list_approval_requests", nil).Want("data.#.status", `["cancelled"]`)
		f.Owner.Refused("update_member", args{"user_id": leaver.ID, "role": "admin"}, core.FirmReadOnly)
		f.Owner.Do("update_member", args{"user_id": leaver.ID, "disabled": true}).Want("disabled", "true")
		f.Bot.Do("search_claims", nil)
		write := f.Bot.Refused("create_claim", nil, core.FirmReadOnly)
		f.Bot.Key = f.Owner.Do("rotate_bot_key", args{"bot_id": f.Bot.ID}).Str("key")
		set(core.Inactive)
		read := f.Bot.Refused("whoami", nil, core.SubscriptionInactive)
		if write.Status != 402 || read.Status != 402 {
			t.Errorf("statuses %d and %d, want 402", write.Status, read.Status)
		}
		set(core.Active)
		f.Bot.Do("create_claim", nil)
	})
}

func TestRateLimitSpansBothInterfaces(t *testing.T) {
	apptest.EachAlone(t, func(c *app.Config) { c.RateLimit = app.Defaults().RateLimit }, func(t *testing.T, f *apptest.Firm) {
		for range 60 {
			f.Bot.Do("whoami", nil)
			f.Bot.MCP().Do("whoami", nil)
		}
		for _, bot := range []*apptest.Caller{f.Bot, f.Bot.MCP()} {
			reply := bot.Refused("whoami", nil, core.RateLimited, "120")
			if reply.Status != 429 || reply.Header.Get("Retry-After") != reply.Str("error.retry_after") {
				t.Errorf("status %d, Retry-After %q: %s", reply.Status, reply.Header.Get("Retry-After"), reply.Body)
			}
		}
		f.NewBot(nil).Do("whoami", nil).Want("rate_limit.per_minute", "120")
		f.Clock.Advance(time.Minute)
		f.Bot.Do("whoami", nil)
	})
}
