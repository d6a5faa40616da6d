package web

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/firms"
	"github.com/claimdesk/claimdesk/modules/usage"
)

func init() {
	show("/settings/bots/:bot/usage", "settings_bot_usage", botUsage)
	show("/settings/budgets", "settings_budgets", budgetSettings)
}

const usageDays = 14

type botUsageView struct {
	Bot      firms.Bot
	Usage    usage.Usage
	Chart    []chartBar
	Requests core.Page[usage.Request]
}

func botUsage(r *request) (v botUsageView) {
	openSettings(r, "Bots")
	v.Bot = r.settingsRow("bot", everyBot(r), func(bot firms.Bot) string { return bot.ID })
	v.Usage = r.read[usage.Usage]("get_bot_usage", args{"bot_id": v.Bot.ID, "days": text(usageDays)})
	v.Requests = r.read[core.Page[usage.Request]]("list_bot_requests", args{"bot_id": v.Bot.ID, "cursor": r.Query("cursor")})
	for _, day := range v.Usage.Days {
		v.Chart = append(v.Chart, chartBar{
			Label: day.Day.Format("Mon, Jan 2"), Value: text(day.Units), Size: int64(day.Units),
		})
	}
	v.Chart = scaleBars(v.Chart)
	r.Title = "Usage · " + v.Bot.Name + " · " + r.Title
	return v
}

// Took writes a duration in microseconds.
func (*request) Took(microseconds int64) string {
	return fmt.Sprintf("%.1f ms", float64(microseconds)/float64(time.Millisecond/time.Microsecond))
}

type budgetSettingsView struct {
	Firm   firms.Firm
	Bots   []firms.Bot
	Prices []firms.Price
	// Operations are the choices for a new weight.
	Operations []option
}

func budgetSettings(r *request) (v budgetSettingsView) {
	openSettings(r, "Budgets")
	v.Firm, v.Bots = r.read[firms.Firm]("get_firm_settings", nil), everyBot(r)
	for _, price := range r.read[firms.Prices]("list_price_weights", nil).Prices {
		v.Operations = append(v.Operations, option{price.Operation, fmt.Sprintf("%s (%d)", price.Title, price.Weight)})
		if price.Weight != price.Standard {
			v.Prices = append(v.Prices, price)
		}
	}
	slices.SortFunc(v.Operations, func(a, b option) int { return strings.Compare(a.Label, b.Label) })
	return v
}
