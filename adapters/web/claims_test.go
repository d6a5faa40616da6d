package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
)

func TestOpenFindAndEditAClaim(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	b := webtest.As(t, f.Server, f.Owner)
	b.Go("/")
	b.Click("Open a claim")
	fill := func() {
		b.Fill("First name", "José", "Last name", "Muñoz", "Street", "418 Heron Ct", "City", "Cape Coral", "State", "Florida",
			"Date of loss", "2026-11-09", "Fee %", "20", "Box ticked on the contract", "Non-Emergency", "Contract signed", "2027-01-11", "Carrier", "edison")
	}
	fill()
	if got := b.Eval[string](`async () => {
		while (!document.querySelector("[data-suggest] + datalist option")) await new Promise((go) => setTimeout(go, 25));
		return document.querySelector("[data-suggest] + datalist option").value;
	}`); got != "Edison Insurance Company" {
		t.Errorf("the first suggestion is %q", got)
	}
	b.Fill("Carrier", "Edison Insurance Company", "State", "Floridda", "Fee %", "120")
	b.Click("Open claim")
	b.Sees("State must be a US state", "Fee % must be a percent")
	if b.Value("Last name") != "Muñoz" || b.Value("Contract signed") != "2027-01-11" || b.Value("Box ticked on the contract") != "false" {
		t.Error("the refused form came back without what was typed")
	}
	b.Inspect("claim-new")
	b.Fill("State", "FL", "Fee %", "20")
	b.Click("Open claim")
	b.Sees("Opened CC-202701-0001", "Nothing is missing")
	claim := b.Path()

	b.Go("/claims/new")
	fill()
	b.Click("Open claim")
	b.Sees("This may be here already", "CC-202701-0001")
	f.Bot.Do("search_claims", nil).Want("data.#", "1")
	b.Fill("Last name", "Reyes", "Box ticked on the contract", "")
	b.Click("Open claim anyway")
	b.Sees("Opened CC-202701-0002")
	f.Bot.Do("get_claim", args{"claim": "CC-202701-0002"}).Want("contract.emergency", "null")

	b.Go("/claims")
	b.Fill("Search claims", "nobody")
	b.Sees("No claim matches")
	b.Fill("Search claims", "munoz")
	b.Sees("José Muñoz")
	b.Lacks("Reyes")
	b.Click("Board")
	if b.Path() != "/claims?q=munoz&view=board" {
		t.Errorf("the filters were not kept: %s", b.Path())
	}

	b.Go(claim + "/details")
	b.Click("Edit", "Carrier and policy")
	f.Bot.Do("update_claim", args{"claim": strings.TrimPrefix(claim, "/claims/"), "changes": args{"policy_number": "BOT-1", "deductible": "2%"}})
	b.Fill("Policy number", "MINE-1", "Dwelling limit", "$385,000")
	b.Click("Save")
	b.Sees("Someone else changed this claim", "Someone else has changed this to: BOT-1")
	b.Inspect("claim-edit-clash")
	b.Click("Save")
	b.Sees("MINE-1", "2% ($7,700.00)")

	b.Do(chromedp.EmulateViewport(390, 800))
	place := b.Eval[float64](`() => (scrollTo(0, 900), scrollY)`)
	b.Click("Edit", "Box ticked")
	b.Fill("Fee %", "15")
	b.Click("Save")
	if got := b.Eval[float64](`() => scrollY`); place == 0 || got != place {
		t.Errorf("saving moved the page from %v to %v", place, got)
	}
}

func TestAFirmsOwnCarriersComeFirst(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	f.Bot.Do("save_carrier_contact", args{"carrier_name": "Zephyr Mutual", "claims_phone": "2545550136"})
	client := webtest.NewClient(t, f.Server, f.Owner)
	answers(t, client.Get("/carriers"), http.StatusOK, "Your firm's own Zephyr Mutual (254) 555-0136", "Directory")
	answers(t, client.Get("/carriers?q=edison"), http.StatusOK, "Edison Insurance Company", "!Zephyr")
}

func TestAClaimsTasksExportWhetherOpenOrFinished(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	claim := f.NewClaim(args{"contract_signed_at": "2027-01-11", "tasks": []args{{"title": "Ask for the policy"}}})
	file := webtest.NewClient(t, f.Server, f.Owner).Post("/claims/"+claim+"/tasks", url.Values{"_export": {"csv"}}).Body
	if !strings.Contains(file, "Ask for the policy") || !strings.Contains(file, "Get the contract signed") {
		t.Errorf("the export is %.500q", file)
	}
}
