package firms_test

import (
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/firms"
)

func TestAPersonalBotNeverExceedsItsMember(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		gulf, keys := f.NewTeam("Gulf"), f.NewTeam("Keys")
		onGulf, onKeys := args{"claim": f.NewClaim(args{"assigned_to_team_id": gulf})}, args{"claim": f.NewClaim(args{"assigned_to_team_id": keys})}
		member, admin := f.NewMember(args{"team_ids": []string{gulf}, "all_teams": false}), f.NewMember(args{"role": "admin"})
		full := args{"name": "Mine", "preset": "full_access"}
		member.Refused("create_my_bot", full, core.Forbidden, "MCP access")
		admin.Refused("set_mcp_access", args{"user_id": member.ID}, core.ForbiddenArea)
		f.Owner.Do("set_mcp_access", args{"user_id": member.ID})
		made := member.Do("create_my_bot", full)
		bot, mine := f.BotWith(t, made.Str("key")), args{"bot_id": made.ID()}

		bot.Do("whoami", nil).Want("acts_for.id", member.ID, "teams.#.name", `["Gulf"]`, "access.leads", "write")
		bot.Do("get_claim", onGulf)
		bot.Refused("get_claim", onKeys, core.NotFound)
		f.Owner.Do("update_member", args{"user_id": member.ID, "team_ids": []string{keys}})
		bot.Refused("get_claim", onGulf, core.NotFound)
		f.Owner.Do("update_bot", args{"bot_id": made.ID(), "team_ids": []string{gulf}})
		bot.Do("search_claims", nil).Want("data", "[]")
		f.Owner.Do("update_bot", args{"bot_id": made.ID(), "all_teams": true})

		// In each role, it is offered just what is open to both a bot and the member.
		for _, role := range core.Owner.Values() {
			f.Owner.Do("update_member", args{"user_id": member.ID, "role": role, "all_teams": true})
			asBot, err := f.Actors.ByKey(t.Context(), bot.Key)
			asMember, memberErr := f.Actors.ByEmail(t.Context(), member.Email)
			if err != nil || memberErr != nil {
				t.Fatal(err, memberErr)
			}
			for _, o := range f.Dispatcher.Catalogue().All() {
				if want := o.Audience != op.People && f.Dispatcher.Offers(asMember, o); f.Dispatcher.Offers(asBot, o) != want {
					t.Errorf("%s for the bot of an %s: want %t", o.Name, role, want)
				}
			}
		}
		bot.Refused("create_claim", nil, core.ForbiddenArea, "personal bot", "accounting")
		member.Do("update_my_bot", args{"bot_id": made.ID(), "preset": "read_only"})
		bot.Refused("create_task", args{"title": "Call"}, core.ForbiddenArea)

		for _, operation := range []string{"update_my_bot", "rotate_my_bot_key", "disable_my_bot"} {
			admin.Refused(operation, mine, core.NotFound)
			member.Refused(operation, args{"bot_id": f.Bot.ID}, core.NotFound)
		}
		admin.Do("list_my_bots", nil).Want("data", "[]")
		f.Owner.Do("list_bots", nil).Want("data.#.member_name", `["Avery Adjuster",null]`)
	})
}

func TestAPersonalBotEndsWithItsMember(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		for _, c := range []struct {
			role, operation, field string
			end, undo              any
		}{
			{"adjuster", "update_member", "disabled", true, false},
			{"adjuster", "set_mcp_access", "mcp_access", false, true},
			{"owner", "update_member", "role", "admin", "owner"},
		} {
			member := f.NewMember(args{"role": c.role})
			f.Owner.Do("set_mcp_access", args{"user_id": member.ID, "mcp_access": c.role != "owner"})
			made := member.Do("create_my_bot", args{"name": "Mine"})
			bot, enable := f.BotWith(t, made.Str("key")), args{"bot_id": made.ID(), "disabled": false}
			bot.Do("whoami", nil)

			f.Owner.Do(c.operation, args{"user_id": member.ID, c.field: c.end})
			bot.Refused("whoami", nil, core.Unauthorized)
			f.Owner.Refused("update_bot", enable, core.Conflict, "personal bot")
			f.Owner.Do(c.operation, args{"user_id": member.ID, c.field: c.undo})
			bot.Refused("whoami", nil, core.Unauthorized)
			member.Refused("rotate_my_bot_key", args{"bot_id": made.ID()}, core.NotFound)
			f.Owner.Do("update_bot", enable)
			bot.Do("whoami", nil)
		}

		if _, err := f.Firms.SetSubscription(t.Context(), firms.Subscribe{FirmID: f.ID, State: core.ReadOnly}); err != nil {
			t.Fatal(err)
		}
		f.Owner.Refused("create_my_bot", args{"name": "Mine"}, core.FirmReadOnly)
		f.Owner.Refused("connect_app", args{"client": "c", "app_name": "App", "destination": "app.example", "bot_name": "New"}, core.FirmReadOnly)
	})
}

func TestAMembersBotsShareTheirLimits(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		member := f.NewMember(nil)
		f.Owner.Do("set_mcp_access", args{"user_id": member.ID})
		newBot := func(holder *apptest.Caller) (*apptest.Caller, args) {
			made := holder.Do("create_my_bot", args{"name": "Mine"})
			return f.BotWith(t, made.Str("key")), args{"bot_id": made.ID()}
		}
		first, firstRef := newBot(member)
		second, secondRef := newBot(member)
		f.Owner.Do("update_bot", args{"bot_id": secondRef["bot_id"], "daily_quota": 2})
		first.Do("list_tasks", nil)
		second.Do("list_tasks", nil)
		member.Refused("update_my_bot", args{"bot_id": firstRef["bot_id"], "daily_quota": 0}, core.BadRequest, "daily_quota")
		member.Do("update_my_bot", args{"bot_id": firstRef["bot_id"], "preset": "full_access"})
		first.Refused("list_tasks", nil, core.DailyQuotaExhausted)

		member.Do("disable_my_bot", firstRef)
		member.Do("disable_my_bot", secondRef)
		third, thirdRef := newBot(member)
		third.Refused("list_tasks", nil, core.DailyQuotaExhausted)
		anothers, _ := newBot(f.Owner)
		anothers.Do("whoami", nil).Want("daily_quota", "<absent>")

		f.Owner.Do("update_bot", args{"bot_id": thirdRef["bot_id"], "daily_quota": 0})
		f.Owner.Do("update_firm_settings", args{"mcp_session_unit_budget": 1})
		third.MCP().Do("list_tasks", nil).Want("data", "[]")
		fourth, _ := newBot(member)
		fourth.MCP().Do("whoami", nil).Want("daily_quota", "<absent>", "mcp.session_budget.remaining", "0")
		anothers.MCP().Do("list_tasks", nil).Want("data", "[]")
	})
}

func TestMorePersonalBotsGainNothing(t *testing.T) {
	t.Parallel()
	f := apptest.NewServer(t, apptest.SQLite, func(config *app.Config) { config.RateLimit = 4 }).NewFirm(t)
	var made apptest.Reply
	for i := range 10 {
		made = f.Owner.Do("create_my_bot", args{"name": "Mine"})
		if limited := f.BotWith(t, made.Str("key")).Try("whoami", nil).Code() == core.RateLimited; limited != (i >= 4) {
			t.Errorf("bot %d: rate limited is %t", i, limited)
		}
	}
	f.Bot.Do("whoami", nil)
	f.Owner.Refused("create_my_bot", args{"name": "Another"}, core.Conflict, "10 personal bots")
	f.Owner.Do("disable_my_bot", args{"bot_id": made.ID()})
	another := f.Owner.Do("create_my_bot", args{"name": "Another"})
	f.Owner.Refused("update_bot", args{"bot_id": made.ID(), "disabled": false}, core.Conflict, "10 personal bots")
	f.Owner.Do("update_bot", args{"bot_id": another.ID(), "name": "Tenth"})
}
