package web_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

func TestSettingsShowEachRoleItsOwnParts(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	admin, adjuster := f.NewMember(args{"role": "admin"}), f.NewMember(nil)
	team := f.NewTeam("<i>Storm</i>")
	claim := f.NewClaim(args{"contents_limit": "$385,000", "pa_fee_percent": 10.25})
	f.Bot.Do("update_claim", args{"claim": claim, "changes": args{"contents_limit": 400000, "date_of_loss": "2026-11-09"}})
	f.Bot.Do("assign_claim", args{"claim": claim, "assigned_to_team_id": team})
	webhook := f.Owner.Do("create_webhook", args{"url": receiver.URL, "events": []string{"claim.created"}}).ID()
	delivery := f.Owner.Do("send_test_webhook", args{"webhook_id": webhook}).ID()
	f.Owner.Do("send_test_email", nil)
	f.Owner.Do("update_bot", args{"bot_id": f.Bot.ID, "access": args{"claims": "write", "contacts": "read"}})
	f.Settle(t)

	asOwner, asAdmin, asAdjuster := webtest.NewClient(t, f.Server, f.Owner), webtest.NewClient(t, f.Server, admin), webtest.NewClient(t, f.Server, adjuster)
	for _, page := range []struct {
		path, text string
		ownersOnly bool
	}{
		{"", "Firm and letterhead", false},
		{"/members", adjuster.Email, false},
		{"/members/" + adjuster.ID, "Invite again", false},
		{"/teams", "<i>Storm</i>", false},
		{"/bots", "Total $9.00", true},
		{"/bots?month=2020-02-11", "No bot was active", true},
		{"/bots/" + f.Bot.ID, "works only on", true},
		{"/webhooks", "Claim created", false},
		{"/webhooks/" + webhook + "?status=delivered", "Webhook test", false},
		{"/webhooks/" + webhook + "/" + delivery, "Answered 200", false},
		{"/email", "Kept in the outbox", false},
		{"/email?list=blocked", "No address is blocked", false},
		{"/email?list=outbox", "asked for this test", true},
		{"/letters", "{policy_number}", false},
		{"/documents", "No deleted documents", true},
		{"/audit?who=" + f.Bot.ID, "$385,000.00 to $400,000.00", false},
		{"/audit?who=" + f.Bot.ID, "Empty to Nov 9, 2026", false},
		{"/audit?q=" + claim, "Empty to <i>Storm</i>", false},
		{"/audit", "10.25%", false},
		{"/audit", "Access carriers write to off Access contacts write to read", false},
		{"/audit?q=CC-1", "No claim has that number", false},
	} {
		path := "/settings" + page.path
		answers(t, asOwner.Get(path), http.StatusOK, page.text)
		answers(t, asAdjuster.Get(path), http.StatusForbidden, "Ask an owner")
		if page.ownersOnly {
			answers(t, asAdmin.Get(path), http.StatusForbidden, "owner")
		} else {
			answers(t, asAdmin.Get(path), http.StatusOK, page.text)
		}
	}
	for _, closed := range []string{"/settings/bots", "/settings/documents", "mcp_enabled"} {
		if !strings.Contains(asOwner.Get("/settings").Body, closed) || strings.Contains(asAdmin.Get("/settings").Body, closed) {
			t.Errorf("%s should be offered to the owner alone", closed)
		}
	}
	answers(t, asAdmin.Get("/settings/members/"+f.Owner.ID), http.StatusOK, "Only an owner can change")
	answers(t, asOwner.Get("/settings/bots/"+core.NewID()), http.StatusNotFound, "Not found")

	twice := url.Values{"_op": {"create_bot"}, "_key": {core.NewID()}, "_mode": {"reveal"}, "name": {"Mailroom"}}
	answers(t, asOwner.Post("/settings/bots", twice), http.StatusOK, "Copy the key for Mailroom now")
	answers(t, asOwner.Post("/settings/bots", twice), http.StatusOK, "The key has been shown already")
}

func TestDevelopersPagesListWhatBotsCanCall(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	for path, entry := range map[string][2]string{"/developers": {`id="`, `"`}, "/llms.txt": {"### ", "\n"}} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, f.URL+path, nil)
		if err != nil {
			t.Fatal(err)
		}
		page := f.Send(t, request)
		if page.Status != http.StatusOK || !strings.Contains(page.Body, f.URL+"/api/mcp") || !strings.Contains(page.Body, "OAuth 2.1") {
			t.Errorf("%s answers %d, or does not say how to connect", path, page.Status)
		}
		for _, operation := range f.Dispatcher.Catalogue().All() {
			if listed := strings.Contains(page.Body, entry[0]+operation.Name+entry[1]); listed == (operation.Audience == op.People) {
				t.Errorf("%s lists %s: %v", path, operation.Name, listed)
			}
		}
	}
}

func TestSettingsInABrowser(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	claim := f.NewClaim(args{"policyholder_last_name": "Reyes", "contents_limit": "$385,000"})
	document := f.Bot.Do("upload_document", args{"claim": claim, "file_name": "Call summary.txt", "mime_type": "text/plain", "content_base64": []byte("A leak.")})
	f.Owner.Do("delete_document", args{"document_id": document.ID()})
	b := webtest.As(t, f.Server, f.Owner)

	b.Go("/settings")
	b.Fill("Address", "12 Dock St, Tampa, FL 33602", "Time zone", "Central", "Days until a claim is stuck", "21")
	b.Click("Save the firm")
	b.Fill("Make MCP read only", "true")
	b.Click("Save the switches")
	f.Owner.Do("get_firm_settings", nil).Want("timezone", "America/Chicago", "stuck_after_days", "21", "mcp_read_only", "true", "mcp_enabled", "true")
	b.Click("Switch off")
	f.Owner.Do("list_checklist_items", nil).Want("data.0.required", "false")
	b.Inspect("settings")

	b.Click("Teams")
	b.Click("New team")
	b.Fill("Name", "Gulf Coast")
	b.Click("Create team")
	b.Click("Rename")
	team := f.Owner.Do("list_teams", nil).Str("data.0.id")
	f.Owner.Do("rename_team", args{"team_id": team, "name": "West"})
	b.Fill("Name", "Gulf")
	b.Click("Rename")
	b.Sees("Someone else changed this team", "Someone else has changed this to: West")
	b.Inspect("settings-teams")
	b.Fill("Name", "Gulf Coast")
	b.Click("Rename")

	b.Click("Members")
	b.Click("Invite a member")
	b.Fill("Name", "Robin Vega", "Email", "robin@example.com", "Gulf Coast", "true", "Can see every team's claims", "false")
	b.Click("Invite")
	b.Sees("A link is on its way to robin@example.com", "Invited", "Sees only their teams' claims")
	b.Inspect("settings-members")
	b.Click("Robin Vega")
	b.Click("Edit")
	b.Fill("Role", "Office")
	b.Click("Save")
	b.Click("Invite again")
	b.Click("Make a link")
	b.Sees("It will not be shown again", "Office", "Gulf Coast")
	b.Inspect("settings-member")

	b.Click("Bots")
	b.Click("New bot")
	b.Fill("Name", "Mailroom")
	b.Click("Create bot")
	key := regexp.MustCompile(`ccb_\w{40,}`).FindString(b.Text())
	snippets := b.Eval[[]string](`() => [...document.querySelectorAll("#connect pre")].map((e) => e.textContent)`)
	for _, snippet := range snippets {
		if key == "" || strings.Contains(snippet, "YOUR_BOT_KEY") || (snippet[0] == '{' && !json.Valid([]byte(snippet))) {
			t.Errorf("this cannot be pasted as it is:\n%s", snippet)
		}
	}
	b.Sees("--header \"Authorization: Bearer "+key, "$18.00")
	b.Inspect("settings-bots")
	b.Click("Mailroom")
	b.Lacks(key)
	b.Fill("Claims: Read & write", "true", "Email: Off", "true")
	b.Click("Save access")
	f.Owner.Do("list_bots", nil).Want("data.0.preset", "custom", "data.0.access.claims", "write", "data.0.access.email", "off", "data.0.access.notes", "read")
	b.Click("Choose teams")
	b.Fill("Gulf Coast", "true")
	b.Click("Save")
	b.Sees("only the claims of Gulf Coast")
	b.Click("Allow every team")
	b.Sees("It reaches every claim")
	b.Click("Replace key")
	b.Click("Replace key")
	b.Sees("Copy the key for Mailroom now")
	b.Lacks(key)
	b.Click("Disable")
	b.Click("Disable")
	b.Sees("Mailroom is disabled")
	f.Bot.Do("update_claim", args{"claim": claim, "changes": args{"contents_limit": 400000}})
	b.Go("/settings/bots/" + f.Bot.ID)
	b.Sees("$385,000.00 to $400,000.00")
	b.Inspect("settings-bot")

	b.Click("Webhooks")
	b.Click("New webhook")
	b.Fill("URL", receiver.URL+"/hooks", "What it is for", "Accounting", "Payment recorded", "true")
	b.Click("Create webhook")
	b.Sees("whsec_")
	b.Inspect("settings-webhooks")
	b.Click("Accounting")
	b.Click("Send a test")
	f.Settle(t)
	b.Click("Webhook test")
	b.Sees("Answered 200")
	b.Inspect("settings-delivery")
	b.Click("Resend")
	b.Sees("Queued to be sent again")
	b.Inspect("settings-webhook")

	b.Click("Email")
	b.Click("Blocked")
	b.Click("Block an address")
	b.Fill("Address", "gone@example.com")
	b.Click("Block")
	b.Click("Unblock")
	b.Sees("gone@example.com is no longer blocked")
	b.Click("Send a test")
	b.Click("Send")
	b.Sees("Test message from Claimdesk")
	b.Inspect("settings-email")

	b.Click("Letters")
	wording := b.Value("Wording")
	b.Fill("Wording", wording+"\n\nPolicy {policy_numbr}")
	b.Click("Save wording")
	b.Sees("Did you mean {policy_number}?")
	b.Fill("Wording", wording+"\n\nPolicy {policy_number}")
	f.Owner.Do("update_letter_wording", args{"letter": "letter_of_representation", "body": "Their wording."})
	b.Click("Save wording")
	b.Sees("Someone else changed this letter", "Someone else has changed this to: Their wording.")
	b.Inspect("settings-letters")
	f.Owner.Do("reset_letter_wording", args{"letter": "letter_of_representation"})
	b.Click("Save wording")
	b.Sees("Someone else changed this letter", "Standard wording")
	b.Click("Save wording")
	b.Sees("The firm's own wording")
	if saved := b.Value("Wording"); !strings.HasSuffix(saved, "Policy {policy_number}") {
		t.Errorf("what was typed did not outlast the clashes: %s", saved)
	}

	b.Click("Deleted documents")
	b.Inspect("settings-documents")
	b.Click("Restore")
	b.Sees("Restored to CC-", "No deleted documents")

	b.Click("Audit trail")
	b.Inspect("settings-audit")
	b.Fill("Who", "Mailroom (bot)")
	b.Sees("No change matches")

	b.Go(strings.Replace(f.URL, "127.0.0.1", "localhost", 1) + "/developers") // the session's cookie is not sent under this name
	b.Sees("Sign in")
	b.Click("search_claims")
	b.Sees("Takes", "assigned_to_team_id")
	b.Inspect("developers")
}
