package web

import (
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/accounts"
	"github.com/claimdesk/claimdesk/modules/connections"
	"github.com/claimdesk/claimdesk/modules/firms"
)

func init() {
	show(accountPath+"/bots", "account_bots", myBots)
	show(accountPath+"/bots/:bot", "account_bot", myBot)
}

type myBotsView struct {
	Allowed bool
	Bots    []firms.Bot
	Presets []option
	Made    *botKeyShown
}

func myBots(r *request) (v myBotsView) {
	r.Title = "Your bots"
	v.Allowed = r.read[accounts.Account]("get_my_account", nil).MayHaveBots()
	v.Bots = allBots(r, "list_my_bots")
	v.Presets = []option{{string(firms.ReadOnly), "Read only"}, {string(firms.FullAccess), "All that I can do"}}
	v.Made = r.outcome[botKeyShown]("create_my_bot")
	return v
}

type myBotView struct {
	Bot     firms.Bot
	Apps    core.Page[connections.Connection]
	Rotated *botKeyShown
}

func myBot(r *request) (v myBotView) {
	v.Bot = r.settingsRow("bot", allBots(r, "list_my_bots"), func(bot firms.Bot) string { return bot.ID })
	v.Apps = connectedApps(r, v.Bot)
	v.Rotated = r.outcome[botKeyShown]("rotate_my_bot_key")
	r.Title = v.Bot.Name + " · Your bots"
	return v
}

func connectedApps(r *request, bot firms.Bot) core.Page[connections.Connection] {
	return r.readIf[core.Page[connections.Connection]]("list_connected_apps", args{"bot_id": bot.ID, "cursor": r.Query("cursor")})
}

// lendableBots are those that the member can let an app act as: their own, and the firm's if they manage bots.
func lendableBots(r *request) []firms.Bot {
	if !r.Can("update_bot") {
		return allBots(r, "list_my_bots")
	}
	return slices.DeleteFunc(everyBot(r), func(bot firms.Bot) bool { return bot.Disabled || (bot.MemberID != nil && !bot.HeldBy(r.Actor.ID)) })
}
