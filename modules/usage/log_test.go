package usage_test

import (
	"strings"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

func TestTheLogKeepsMetadataForItsTime(t *testing.T) {
	apptest.EachAlone(t, func(c *app.Config) { c.Usage.LogDays = 2 }, func(t *testing.T, f *apptest.Firm) {
		bot := f.NewBot(apptest.Args{"preset": "full_access"})
		of := apptest.Args{"bot_id": bot.ID}
		bot.MCP().Do("create_claim", apptest.Args{"policyholder_last_name": "Confidential"})
		bot.HTTP("GET", "/api/v1/claims/CC-1", "", "User-Agent", "probe \xff")
		f.Restart(t) // which must not lose what is waiting

		log := f.Owner.Do("list_bot_requests", of).Want("data.#.operation", `["get_claim","create_claim"]`, "data.#.via", `["api","mcp"]`,
			"data.#.status", "[404,201]", "data.#.units_charged", "[0,2]", "data.0.error_code", "not_found", "data.0.address", "127.0.0.1", "data.0.user_agent", "probe ")
		if strings.Contains(log.Body, "Confidential") || log.Get("data.1.reply_bytes").Int() < 500 || log.Get("data.1.microseconds").Int() == 0 {
			t.Errorf("the log is %s", log.Body)
		}

		f.Clock.Advance(49 * time.Hour)
		bot.Do("search_claims", nil)
		f.Restart(t)
		f.Settle(t)
		f.Owner.Do("list_bot_requests", of).Want("data.#.operation", `["search_claims"]`)
		f.Owner.Do("get_bot_usage", apptest.Args{"bot_id": bot.ID, "days": 3}).Want("calls", "3", "refused", "1", "units", "3",
			"days.#.calls", "[2,0,1]", "days.0.day", "2027-01-15", "operations.#.operation", `["create_claim","get_claim","search_claims"]`)
	})
}

func TestLoggedBodiesAreRedactedAndCut(t *testing.T) {
	apptest.EachAlone(t, func(c *app.Config) { c.Usage.LogBodies = true }, func(t *testing.T, f *apptest.Firm) {
		claim := f.NewClaim(nil)
		bot := f.NewBot(apptest.Args{"preset": "full_access"})
		link := bot.Do("create_upload_link", apptest.Args{"claim": claim}).Str("url")
		bot.Do("upload_document", apptest.Args{"claim": claim, "file_name": "a.txt", "mime_type": "text/plain", "document_type": "other", "content_base64": strings.Repeat("QUJD", 4000)})
		bot.Do("add_claim_note", apptest.Args{"claim": claim, "body": strings.Repeat("é", 5000)})
		bot.Refused("create_claim", apptest.Args{"password": "hunter2"}, core.BadRequest)

		log := f.Owner.Do("list_bot_requests", apptest.Args{"bot_id": bot.ID}).Want("data.0.input", `{"password":"[redacted]"}`)
		if note := log.Str("data.1.input"); len(note) < 4000 || len(note) > 4096 || !strings.HasSuffix(note, "é") {
			t.Errorf("a long input was kept as %d bytes", len(note))
		}
		if link == "" || strings.Contains(log.Body, link[len(link)-20:]) || strings.Contains(log.Body, "QUJD") {
			t.Errorf("a link or a file is in the log: %.2000s", log.Body)
		}
	})
}
