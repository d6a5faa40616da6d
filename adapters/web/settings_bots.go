package web

import (
	"cmp"
	"html/template"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/connections"
	"github.com/claimdesk/claimdesk/modules/firms"
	"github.com/claimdesk/claimdesk/modules/usage"
)

func init() {
	show("/settings/bots", "settings_bots", botSettings)
	show("/settings/bots/:bot", "settings_bot", oneBotSettings)
}

// botKeyShown has no Key when the form was sent a second time.
type botKeyShown struct {
	firms.Bot
	Key string `json:"key"`
}

// Page is where whoever has just been shown the key can replace it.
func (b botKeyShown) Page() string {
	if b.MemberID != nil {
		return accountPath + "/bots/" + b.ID
	}
	return "/settings/bots/" + b.ID
}

type botSettingsView struct {
	Bots      core.Page[firms.Bot]
	Firm      firms.Firm
	Presets   []option
	Statement usage.Statement
	Made      *botKeyShown
}

func botSettings(r *request) (v botSettingsView) {
	openSettings(r, "Bots")
	v.Bots = r.read[core.Page[firms.Bot]]("list_bots", args{"cursor": r.Query("cursor")})
	v.Firm = r.read[firms.Firm]("get_firm_settings", nil)
	v.Statement = r.read[usage.Statement]("get_bot_statement", args{"month": r.Query("month")})
	v.Presets = []option{
		{string(firms.ReadOnly), "Read only"}, {string(firms.FullAccess), "Full access"}, {string(firms.Custom), "Custom: start with everything off"},
	}
	v.Made = r.outcome[botKeyShown]("create_bot")
	return v
}

func everyBot(r *request) []firms.Bot { return allBots(r, "list_bots") }

// allBots is one read, unless there are over a hundred.
func allBots(r *request, operation string) (bots []firms.Bot) {
	for in := (args{"limit": "100"}); ; {
		page := r.readIf[core.Page[firms.Bot]](operation, in)
		if bots = append(bots, page.Data...); page.NextCursor == nil {
			return bots
		}
		in["cursor"] = *page.NextCursor
	}
}

type oneBotView struct {
	Bot      firms.Bot
	Apps     core.Page[connections.Connection]
	Activity auditPage
	Rotated  *botKeyShown
}

func oneBotSettings(r *request) (v oneBotView) {
	openSettings(r, "Bots")
	bots := everyBot(r)
	v.Bot = r.settingsRow("bot", bots, func(bot firms.Bot) string { return bot.ID })
	v.Apps = connectedApps(r, v.Bot)
	v.Activity = readAudit(r, auditPeople(r, bots), args{"actor_id": v.Bot.ID, "limit": "8"})
	v.Rotated = r.outcome[botKeyShown]("rotate_bot_key")
	r.Title = v.Bot.Name + " · " + r.Title
	return v
}

var botLevels = []option{{string(core.Off), "Off"}, {string(core.Read), "Read"}, {string(core.Write), "Read & write"}}

var botAreaHints = map[core.Area]string{
	core.AreaClaims:    "Details, stages, dates and money. A payment waits for approval.",
	core.AreaDocuments: "Files and letters. A deletion waits for approval.",
	core.AreaEmail:     "Every message waits for approval.",
}

// BotAccessGrid is the form with a row for each area and a column for each level.
func (r *request) BotAccessGrid(operation string, bot firms.Bot) (template.HTML, error) {
	f, err := r.Form(operation)
	if err != nil {
		return "", err
	}
	f.fixed.Set("bot_id", bot.ID)
	f.done = "Access saved"
	f.seen = []string{bot.ID + " " + text(bot.Version)}
	return f.accessGrid(bot.Access, botAreaHints, "Save access")
}

func (f *form) accessGrid(access core.Access, hints map[core.Area]string, label string) (template.HTML, error) {
	f.groups = []fieldGroup{{names: []string{"access"}}}
	for _, area := range core.BotAreas {
		name := "access." + string(area)
		f.values.Set(name, string(cmp.Or(access[area], core.Off)))
		f.options[name], f.hints[name] = botLevels, hints[area]
	}
	return f.render("settings-access-grid", label)
}
