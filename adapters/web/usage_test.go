package web_test

import (
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
)

func TestAnOwnerTriesACallAndSetsItsPrice(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	claim := f.NewClaim(nil)
	b := webtest.As(t, f.Server, f.Owner)

	b.Go("/settings/budgets")
	b.Click("Set a weight")
	b.Fill("Operation", "Add a note (2)", "Units", "7")
	b.Click("Save")
	b.Click("Set quota")
	b.Fill("Units a day", "500")
	b.Click("Save")
	b.Sees("500 a day", "Standard: 2")
	b.Inspect("settings-budgets")

	b.Go("/developers")
	send := func(operation, input string, sees ...string) {
		t.Helper()
		b.Fill("Bot key", f.Bot.Key, "Operation", operation, "Input, as JSON", input)
		b.Eval[bool](`() => new Promise((done) => {
			const form = document.querySelector("[data-console]");
			new MutationObserver(() => done(true)).observe(form.elements.reply, { childList: true, characterData: true, subtree: true });
			form.requestSubmit();
		})`)
		b.Sees(sees...)
	}
	send("add_claim_note", `{"claim":"`+claim+`","body":"<b>Hi</b>"}`, "201, units charged: 7", "<b>Hi</b>")
	send("update_claim", `{"claim":"`+claim+`","changes":{"loss_city":"Naples"},"fields":"property.city"}`, "PATCH", "200")
	send("search_claims", `{"query":"naples","status":["intake","closed"]}`, "q=naples", claim)
	send("get_claim", `{}`, "claim is required")
	send("get_claim", `{"claim":"CC-1"}`, "404", "not_found")
	b.Inspect("developers-console")

	b.Go("/settings/bots/" + f.Bot.ID + "/usage")
	b.Sees("1 refused", "add_claim_note", "Not found")
	b.Inspect("settings-bot-usage")
}
