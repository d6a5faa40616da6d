package demo_test

import (
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/demo"
	"github.com/claimdesk/claimdesk/ports"
)

func TestTheSampleFirmHasEveryStageAndWorkForToday(t *testing.T) {
	clock := new(demo.Clock)
	server := apptest.NewServer(t, apptest.SQLite, func(c *app.Config) { c.Data, c.Clock = app.DemoData, clock.Now })
	access, err := demo.Seed(t.Context(), server.App, clock)
	if err != nil {
		t.Fatal(err)
	}
	bot := server.BotWith(t, access.Key)
	for _, stage := range ports.Intake.Values() {
		if bot.Do("search_claims", apptest.Args{"status": []string{stage}}).Get("data.#").Int() == 0 {
			t.Errorf("no claim is at %s", stage)
		}
	}
	agenda := bot.Do("list_upcoming_dates", apptest.Args{"days": 14})
	if overdue := agenda.Get("overdue.#").Int(); overdue == 0 || overdue > 5 || agenda.Get("deadlines.#").Int() < 3 || agenda.Get("key_dates.#").Int() < 3 {
		t.Errorf("the agenda is not a believable one: %s", agenda.Body)
	}
	bot.Do("list_approval_requests", apptest.Args{"status": []string{"pending", "failed"}}).Want("data.#.kind", `["payment","email"]`, "data.#.status", `["pending","pending"]`)
	hurricane := bot.Do("search_claims", apptest.Args{"query": "munoz"}).Str("data.0.id")
	bot.Do("get_claim_financials", apptest.Args{"claim": hurricane}).Want("fee.percent", "20", "fee.applied_percent", "10", "fee.earned", "6906.86")
}
