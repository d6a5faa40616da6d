package usage_test

import (
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func TestTheStatementCountsBotsThatWereEnabledInTheMonth(t *testing.T) {
	apptest.EachAlone(t, func(c *app.Config) { c.Usage.BotPrice = 9 * core.Dollar }, func(t *testing.T, f *apptest.Firm) {
		at := func(month time.Month, day, hour int) {
			f.Clock.Set(time.Date(2040, month, day, hour, 0, 0, 0, time.UTC))
		}
		disable := func(bot *apptest.Caller, disabled bool) {
			f.Owner.Do("update_bot", args{"bot_id": bot.ID, "disabled": disabled})
		}
		at(time.January, 10, 12)
		paused := f.NewBot(args{"name": "Paused"})
		at(time.February, 1, 3) // still January in New York
		disable(paused, true)
		at(time.March, 5, 12)
		f.Owner.Do("update_bot", args{"bot_id": paused.ID, "name": "Resting"})
		disable(f.NewBot(args{"name": "Brief"}), true)
		at(time.April, 20, 12)
		disable(paused, false)
		at(time.May, 2, 12)
		disable(f.Bot, true)
		at(time.June, 2, 12)

		for day, want := range map[string][2]string{
			"2040-01-31": {`["Paperwork bot","Resting"]`, "18"},
			"2040-02-01": {`["Paperwork bot"]`, "9"},
			"2040-03-15": {`["Brief","Paperwork bot"]`, "18"},
			"2040-04-01": {`["Paperwork bot","Resting"]`, "18"},
			"2001-01-01": {`[]`, "0"},
		} {
			got := f.Owner.Do("get_bot_statement", args{"month": day})
			if got.Get("bots.#.name").Raw != want[0] || got.Get("total").Raw != want[1]+".00" {
				t.Errorf("the month of %s should be %v, and is %s", day, want, got.Body)
			}
		}
		f.Owner.Do("get_bot_statement", nil).Want("month", "2040-06-01", "bots.#", "1", "bots.0.name", "Resting")
		f.Owner.Refused("get_bot_statement", args{"month": "2040-07-01"}, core.BadRequest, "month")
	})
}

func TestTheStatementCountsAPersonalBotHoweverItEnded(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		holder := func(botName string) (*apptest.Caller, string) {
			member := f.NewMember(nil)
			f.Owner.Do("set_mcp_access", args{"user_id": member.ID})
			return member, member.Do("create_my_bot", args{"name": botName}).ID()
		}
		member, bot := holder("Dropped")
		member.Do("disable_my_bot", args{"bot_id": bot})
		member, _ = holder("Left")
		f.Owner.Do("update_member", args{"user_id": member.ID, "disabled": true})
		member, _ = holder("Withdrawn")
		f.Owner.Do("set_mcp_access", args{"user_id": member.ID, "mcp_access": false})
		f.Owner.Do("get_bot_statement", nil).Want("bots.#.name", `["Dropped","Left","Paperwork bot","Withdrawn"]`, "bots.#.disabled", "[true,true,false,true]")
	})
}
