package web_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

func TestATeamLimitedMemberSeesOnlyTheirClaims(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	gulf := f.NewTeam("Gulf")
	claim := func(name string, team any) string {
		id := f.NewClaim(args{"policyholder_last_name": name, "assigned_to_team_id": team, "loss_state": "FL", "contract_signed_at": "2027-01-12"})
		f.Bot.Do("create_task", args{"claim": id, "title": "Call " + name, "due_at": "2027-01-16"})
		f.Bot.Do("request_claim_email", args{"claim": id, "to": "desk@carrier.example", "subject": "About " + name, "body": "Hello."})
		return id
	}
	claim("Ourlund", gulf)
	theirs := claim("Theirsby", f.NewTeam("Atlantic"))
	member := f.NewMember(args{"all_teams": false, "team_ids": []string{gulf}})

	crawl(webtest.NewClient(t, f.Server, member), 2, func(_, path string, page apptest.Reply) {
		if strings.Contains(page.Body, "Theirsby") || strings.Contains(page.Body, theirs) || strings.Contains(page.Body, "CC-202701-0002") {
			t.Errorf("%s shows the other team's claim", path)
		}
	})
	b := webtest.As(t, f.Server, member)
	for _, path := range []string{"/", "/claims", "/contacts", "/tasks", "/calendar"} {
		b.Go(path)
		b.Sees("Ourlund")
		b.Lacks("Theirsby")
	}
	if status := b.Go("/claims/" + theirs); status != 404 {
		t.Errorf("the other team's claim answers %d", status)
	}
}

func TestTodaysApprovalsFollowWhoseWorkItShows(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		gulf := f.NewTeam("Gulf")
		other := f.NewMember(args{"team_ids": []string{gulf}})
		for subject, claim := range map[string]args{
			"About mine":  {"assigned_to_user_id": f.Owner.ID, "assigned_to_team_id": f.NewTeam("Atlantic")},
			"About Gulfs": {"assigned_to_user_id": other.ID, "assigned_to_team_id": gulf},
		} {
			f.Bot.Do("request_claim_email", args{"claim": f.NewClaim(claim), "to": "desk@carrier.example", "subject": subject, "body": "Hello."})
		}
		client := webtest.NewClient(t, f.Server, f.Owner)
		holds(t, client.Get("/"), "About mine", "About Gulfs")
		holds(t, client.Get("/?whose=mine"), "About mine", "!About Gulfs")
		holds(t, client.Get("/?whose="+gulf), "!About mine", "About Gulfs")
	})
}

func sceneOf(f *apptest.Firm) samples.Scene {
	plain := func(c *apptest.Caller) func(string, args) gjson.Result {
		return func(operation string, in args) gjson.Result { return gjson.Parse(c.Do(operation, in).Body) }
	}
	scene := samples.Scene{Team: f.NewTeam("Gulf"), Member: f.NewMember(nil).ID, Today: core.DateOf(apptest.Start), Owner: plain(f.Owner), Bot: plain(f.Bot)}
	scene.Claim = scene.NewClaim()
	return scene
}

const script = `"'><img src=x onerror=a=1><script>a=1</script>`

// scriptEverywhere puts script into every text field of an input that would take it.
func scriptEverywhere(object *op.Field, in args) args {
	for _, field := range object.Fields {
		inner, isObject := in[field.Name].(args)
		switch {
		case isObject:
			scriptEverywhere(field, inner)
		case field.Type == op.List && field.Item.Type == op.Object:
			items, _ := in[field.Name].([]args)
			for _, item := range items {
				scriptEverywhere(field.Item, item)
			}
		case field.Type == op.Text && field.Max >= len(script) && !field.Email && !field.State && !field.Secret &&
			!regexp.MustCompile(`_id$|^(claim|cursor|idempotency_key|timezone|mime_type|url|check_number)$`).MatchString(field.Name):
			in[field.Name] = script
		}
	}
	return in
}

func TestScriptInEveryFieldStaysText(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	scene := sceneOf(f)
	f.Owner.Do("update_bot", args{"bot_id": f.Bot.ID, "name": script})
	for name := range strings.FieldsSeq(`update_firm_settings rename_team update_member update_claim update_contact add_claim_note create_task create_lead
		save_carrier_contact add_deadline add_key_date schedule_inspection upload_document record_estimate record_offer record_cost record_payment
		request_payment_record request_claim_email send_claim_email create_calendar_feed`) {
		operation, err := f.Dispatcher.Catalogue().Find(name)
		if err != nil {
			t.Fatal(err)
		}
		in, caller := scriptEverywhere(operation.Input, samples.For(name)(scene)), f.Bot
		if in["claim"] != nil {
			in["claim"] = scene.Claim
		}
		if operation.Audience == op.People {
			caller = f.Owner
		}
		caller.Do(name, in)
	}
	f.Settle(t)

	var showing []string
	crawl(webtest.NewClient(t, f.Server, f.Owner), 3, func(screen, path string, page apptest.Reply) {
		if page.Status != 200 || strings.Contains(page.Body, "<img src=x") || strings.Contains(page.Body, "<script>a") {
			t.Errorf("%s answers %d, or holds the script as markup", path, page.Status)
		}
		if strings.Count(page.Body, "&lt;script&gt;a=1") > 3 && !strings.Contains(screen, "?") {
			showing = append(showing, path)
		}
	})
	if len(showing) < 15 {
		t.Errorf("the text reached only %d pages", len(showing))
	}
	b := webtest.As(t, f.Server, f.Owner)
	for _, path := range []string{"/", "/claims", "/claims/" + scene.Claim, "/claims/" + scene.Claim + "/details", "/claims/" + scene.Claim + "/financials", "/approvals"} {
		b.Go(path)
		b.Sees(script)
		if b.Eval[bool](`() => "a" in window || !!document.querySelector("img[src=x]")`) {
			t.Errorf("the text became markup on %s", path)
		}
	}
}

func TestFilesDatesAndTasksOnAClaim(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	b := webtest.As(t, f.Server, f.Owner)
	b.Go("/leads")
	b.Click("New lead")
	b.Inspect("lead-new")
	b.Fill("Last name", "Okafor", "State", "FL", "Date of loss, roughly", "2026-12-01")
	b.Click("Add lead")
	b.Click("Convert to a claim")
	b.Click("Convert to a claim")
	b.Sees("Opened CC-202701-0001")
	b.Fill("Add a note", "First line\nSecond line")
	b.Click("Add note")
	b.Sees("added a note", "First line\nSecond line")
	claim := args{"claim": "CC-202701-0001"}

	b.Click("Documents")
	var files []string
	for name, content := range map[string]string{"Policy é.txt": "Coverage A is for the dwelling.", "Empty.txt": "", "Large.txt": strings.Repeat("roof ", 1<<20)} {
		files = append(files, filepath.Join(t.TempDir(), name))
		if err := os.WriteFile(files[len(files)-1], []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	b.Eval[string](`() => (document.querySelector(".dropzone select").value = "policy")`)
	b.Do(chromedp.SetUploadFiles("input[multiple]", files))
	b.Sees("Policy é.txt\nPolicy", "Large.txt\nPolicy", "empty")
	b.Eval[bool](`() => {
		document.querySelector(".dropzone select").value = "";
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([Uint8Array.fromBase64("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")], "Roof.gif", { type: "image/gif" }));
		return dispatchEvent(new DragEvent("drop", { dataTransfer }));
	}`)
	b.Sees("Roof.gif\nPhoto")
	f.Settle(t)
	page := webtest.NewClient(t, f.Server, f.Owner).Get(b.Path() + "?type=photo")
	holds(t, page, "Roof.gif", "!Large.txt")
	b.Fill("Search inside the documents", "dwelling")
	b.Sees("Coverage A is for the dwelling.")

	b.Click("Inspections")
	b.Click("Schedule an inspection")
	b.Fill("Kind", "Roofer", "When", "2027-01-20", "When: time, if known", "14:30", "Areas to inspect", "Roof\n\nAttic")
	b.Click("Schedule")
	f.Bot.Do("list_claim_inspections", claim).Want("data.0.scheduled_at", "2027-01-20T19:30:00Z", "data.0.areas_to_inspect", `["Roof","Attic"]`)

	b.Click("Dates")
	b.Click("Add a deadline")
	b.Fill("Title", "Send the receipts", "Due", "2027-01-18")
	b.Click("Add a deadline")
	b.Click("Mark met", "Send the receipts")
	f.Bot.Do("list_claim_deadlines", claim).Want(`deadlines.#(title=="Send the receipts").[status,due_at]`, `["met","2027-01-19T04:59:59Z"]`)

	b.Go("/calendar/feeds")
	b.Click("New feed")
	b.Click("Make the address")
	feed := regexp.MustCompile(`/feeds/\S+\.ics`).FindString(b.Text())
	for _, want := range []string{"BEGIN:VCALENDAR\r\n", "DTSTART:20270120T193000Z", "DTSTART;VALUE=DATE:20270118", "Okafor"} {
		if got := f.Bot.HTTP("GET", feed, ""); !strings.Contains(got.Body, want) {
			t.Errorf("the feed lacks %q: %s", want, got.Body)
		}
	}
	b.Click("Revoke")
	b.Click("Revoke")
	if got := f.Bot.HTTP("GET", feed, ""); got.Status != 401 {
		t.Errorf("a revoked feed answers %d", got.Status)
	}
}
