package web_test

import (
	"html"
	"io/fs"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/demo"
	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
	"github.com/claimdesk/claimdesk/core/op"
)

var (
	link  = regexp.MustCompile(`<a [^>]*href="(/[^"#]*)`)
	id    = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f-]{27}`)
	value = regexp.MustCompile(`=[^&]*\d[^&]*`)
)

// crawl follows every link from Today and Search, to up to perScreen pages of each screen,
// and gives each page to visit with the name of its screen.
func crawl(client *webtest.Client, perScreen int, visit func(screen, path string, page apptest.Reply)) {
	queue, seen, visits := []string{"/", "/search", "/search?q=roof"}, map[string]bool{}, map[string]int{}
	for ; len(queue) > 0; queue = queue[1:] {
		path := queue[0]
		screen := value.ReplaceAllString(id.ReplaceAllString(path, "id"), "=")
		if seen[path] || visits[screen] == perScreen || strings.HasSuffix(screen, "/file") {
			continue
		}
		seen[path] = true
		visits[screen]++
		page := client.Get(path)
		visit(screen, path, page)
		for _, match := range link.FindAllStringSubmatch(page.Body, -1) {
			queue = append(queue, html.UnescapeString(match[1]))
		}
	}
}

func TestTourOfTheSampleFirm(t *testing.T) {
	t.Parallel()
	clock := new(demo.Clock)
	server := apptest.NewServer(t, apptest.SQLite, func(c *app.Config) { c.Data, c.Clock = app.DemoData, clock.Now })
	access, err := demo.Seed(t.Context(), server.App, clock)
	if err != nil {
		t.Fatal(err)
	}
	if err := samples.Prepare(t.Context(), server.Plugins); err != nil { // a plugin, so that its page is reached
		t.Fatal(err)
	}
	server.Settle(t)
	owner := server.MemberWith(t, access.Email)

	// The fullest page of each screen is the one to look at.
	type specimen struct {
		path string
		size int
	}
	screens := map[string]specimen{}
	crawl(webtest.NewClient(t, server, owner), 6, func(screen, path string, page apptest.Reply) {
		if page.Status != 200 || strings.Contains(page.Body, "&lt;nil&gt;") || strings.Contains(page.Body, "ZgotmplZ") {
			t.Errorf("%s: %d %.300s", path, page.Status, page.Body[max(0, strings.Index(page.Body, "<main")):])
		}
		if (!strings.Contains(screen, "?") || screen == "/claims?view=board" || screen == "/search?q=roof") && strings.HasPrefix(page.Header.Get("Content-Type"), "text/html") && len(page.Body) > screens[screen].size {
			screens[screen] = specimen{path, len(page.Body)}
		}
	})
	if len(screens) < 30 {
		t.Errorf("the tour found only %d screens", len(screens))
	}
	for _, role := range []string{"devon", "sam", "bea"} {
		crawl(webtest.NewClient(t, server, server.MemberWith(t, role+"@harborlight.example")), 1, func(_, path string, page apptest.Reply) {
			if page.Status != 200 {
				t.Errorf("%s is offered a link to %s, which answers %d", role, path, page.Status)
			}
		})
	}

	b := webtest.As(t, server, owner)
	for screen, s := range screens {
		b.Go(s.path)
		b.Inspect("tour" + strings.NewReplacer("/", "-", "?", "-", "=", "-").Replace(screen))
	}
}

func TestEveryPeopleOnlyOperationHasAPlace(t *testing.T) {
	t.Parallel()
	var source strings.Builder
	err := fs.WalkDir(os.DirFS("."), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(path, "_test.go") {
			return err
		}
		text, err := os.ReadFile(path)
		source.Write(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, operation := range apptest.Shared(t).Dispatcher.Catalogue().All() {
		if operation.Audience == op.People && !strings.Contains(source.String(), `"`+operation.Name+`"`) {
			t.Errorf("no page uses %s", operation.Name)
		}
	}
}

func TestTheStylesheetAndScriptAreSmall(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	client := webtest.NewClient(t, f.Server, f.Owner)
	assets := regexp.MustCompile(`/assets/\w+\.(css|js)`).FindAllString(client.Get("/").Body, -1)
	total := 0
	for _, asset := range assets {
		total += len(client.Get(asset).Body)
	}
	if t.Logf("%d bytes", total); len(assets) != 2 || total < 10_000 || total >= 100_000 {
		t.Errorf("%v come to %d bytes", assets, total)
	}
}

func TestFormsActOnceAndOnlyFromOurPages(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		client := webtest.NewClient(t, f.Server, f.Owner)
		form := url.Values{"_op": {"create_claim"}, "_key": {"k"}, "_mode": {"warn"}, "_then": {"/claims/{id}"}, "loss_address_line1": {"1 Heron Ct"}}
		for _, header := range [][]string{{"Sec-Fetch-Site", "cross-site"}, {"Origin", "https://elsewhere.example"}} {
			if reply := client.Post("/claims/new", form, header...); reply.Status != 403 {
				t.Errorf("with %v: %d", header, reply.Status)
			}
		}
		for range 2 {
			page := client.Post("/claims/new", form, "Sec-Fetch-Site", "same-origin")
			policy := page.Header.Get("Content-Security-Policy")
			if page.Status != 200 || !strings.Contains(page.Body, "/ CC-202701-0001") || strings.Contains(policy, "unsafe") || !strings.Contains(policy, "frame-ancestors 'none'") {
				t.Errorf("%d under %q: %.200s", page.Status, policy, page.Body)
			}
		}
		f.Bot.Do("search_claims", nil).Want("data.#", "1")
		f.Owner.Do("list_audit_entries", nil).Want("data.0.via", "web")

		form.Set("_key", "other")
		form.Set("_mode", "")
		form.Set("_then", "//elsewhere.example/")
		if page := client.Post("/claims/new", form); !strings.Contains(page.Body, "<h1>Today</h1>") {
			t.Errorf("a form that names another site did not lead home: %d", page.Status)
		}
	})
}

func TestAPageMakesTheSameQueriesHoweverManyRowsItShows(t *testing.T) {
	t.Parallel()
	f := apptest.NewServer(t, apptest.SQLite, func(c *app.Config) { c.Mail.Outbox = true }).NewFirm(t)
	scene, client := sceneOf(f), webtest.NewClient(t, f.Server, f.Owner)
	addOneOfEach := func() {
		for name := range strings.FieldsSeq(`create_claim add_claim_note create_task create_lead add_deadline add_key_date schedule_inspection add_claim_party
			upload_document record_estimate record_offer record_cost record_payment request_payment_record send_claim_email create_bot create_member create_team`) {
			in, caller := samples.For(name)(scene), f.Owner
			if in["claim"] != nil {
				in["claim"] = scene.Claim
			}
			if strings.HasPrefix(name, "request_") {
				caller = f.Bot
			}
			caller.Do(name, in)
		}
		f.Settle(t)
	}
	queries := func(path string) int64 {
		before := f.Reads()
		client.Get(path)
		return f.Reads() - before
	}
	addOneOfEach()
	few := map[string]int64{}
	for tab := range strings.FieldsSeq("details documents dates inspections tasks email financials checklist closeout") {
		few["/claims/"+scene.Claim+"/"+tab] = 0
	}
	few["/claims/"+scene.Claim] = 0
	crawl(client, 1, func(_, path string, _ apptest.Reply) { few[path] = 0 })
	for path := range few {
		few[path] = queries(path)
	}
	for range 3 {
		addOneOfEach()
	}
	for path, want := range few {
		if got := queries(path); got != want {
			t.Errorf("%s made %d queries with one row of each kind, and %d with four", path, want, got)
		}
	}
	if few["/"] < 5 {
		t.Errorf("Today was counted at only %d queries", few["/"])
	}
}
