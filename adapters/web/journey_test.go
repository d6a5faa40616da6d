package web_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
)

// Nothing here is done but through the browser.
func TestFromFirstRunToAClosedClaim(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, apptest.SQLite, nil)
	link, err := s.Accounts.FirstRunLink(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	b := webtest.New(t, s.URL)
	b.Go("/")
	b.Sees("Open the link that the server printed")
	if status := b.Go("/setup/guess"); status != http.StatusNotFound {
		t.Errorf("a guessed link answers %d", status)
	}

	const firm, email = "<b>Harborlight</b> & Co", "olive@example.com"
	b.Go(link)
	b.Fill("Firm name", firm, "Time zone", "Central", "Your name", "Olive Owner", "Email", email, "Password", "short")
	b.Click("Create firm")
	b.Sees("Password must")
	if got := b.Value("Firm name") + b.Value("Time zone") + b.Value("Password"); got != firm+"America/Chicago" {
		t.Errorf("the refused form holds %q", got)
	}
	b.Inspect("first-run")
	b.Fill("Password", firstPassword)
	b.Click("Create firm")
	b.Sees(firm, "Olive Owner", "Import a spreadsheet", "Fill in your letterhead")
	b.Inspect("today-empty")
	b.Go(link)
	b.Sees("used already")

	workAClaim(t, b)
	useTwoStep(t, s, b, email)
}

func workAClaim(t *testing.T, b *webtest.Browser) {
	// inDialog opens a dialog, fills it in and sends it with the button of the same name.
	inDialog := func(button string, labelsAndValues ...string) {
		t.Helper()
		b.Click(button)
		b.Fill(labelsAndValues...)
		b.Click(button)
	}
	b.Go("/")
	b.Click("Open a claim")
	b.Fill("Last name", "Greer", "Street", "1200 Citrus Way", "State", "FL", "Date of loss", "2026-11-02", "Carrier", "Edison Insurance Company",
		"Carrier's claim number", "0048812", "Fee %", "20", "Box ticked on the contract", "Non-Emergency", "Contract signed", "2026-11-10")
	b.Click("Open claim")
	claim := b.Path()
	b.Click("Move to Documents")

	b.Click("Documents")
	for _, kind := range []string{"representation_agreement", "letter_of_representation"} {
		file := filepath.Join(t.TempDir(), kind+".txt")
		if err := os.WriteFile(file, []byte("Signed: "+kind), 0o600); err != nil {
			t.Fatal(err)
		}
		b.Eval[string](`(kind) => (document.querySelector(".dropzone select").value = kind)`, kind)
		b.Do(chromedp.SetUploadFiles("input[multiple]", []string{file}))
		b.Sees(kind + ".txt\nFiled")
	}
	b.Sees("Move to Carrier contacted") // with no new page
	b.Click("Move to Carrier contacted")
	b.Click("Inspections")
	b.Click("Move to Inspection")
	b.Click("Schedule an inspection")
	b.Fill("Kind", "Joint inspection", "When", "2026-11-20")
	b.Click("Schedule")
	inDialog("Complete", "Observations", "Cabinets and subfloor are wet.")
	b.Click("Move to Estimate")

	signOff := func(near string) {
		t.Helper()
		b.Click("Checklist")
		b.Click("Sign off", near)
		b.Click("Sign off")
	}
	b.Click("Financials")
	inDialog("Record an estimate", "side", "pa", "replacement_cost", "48,632.16")
	signOff("sign-off on the estimate")
	b.Click("Move to Negotiation")

	b.Go(claim + "/financials/checks/new")
	b.Fill("Amount of the check", "37,687.31", "Check number", "1041", "Date on the check", "2027-01-08", "Endorsement", "Deposited",
		"allocations.0.payee_type", "client", "allocations.0.amount", "37687.31")
	b.Click("Record check")
	signOff("sign-off on the settlement")
	b.Click("Move to Settlement")

	b.Click("Financials")
	b.Sees("$7,537.46")
	inDialog("Draft an invoice")
	inDialog("Issue invoice")
	inDialog("Record a payment")
	b.Click("Go to Closeout")
	inDialog("Close out claim")
	b.Sees("Closed", "Settled", "Reopen", "None while the claim is closed")
	b.Click("Timeline")
	b.Sees("Stage: Negotiation → Settlement", "Whose: Ours", "Invoice number: INV-0001", "Sign-off on the estimate")
}
