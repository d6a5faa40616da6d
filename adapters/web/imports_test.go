package web_test

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
)

func TestAnOwnerMovesInAndOut(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	b, client := webtest.As(t, f.Server, f.Owner), webtest.NewClient(t, f.Server, f.Owner)
	upload := func(content string) {
		path := filepath.Join(t.TempDir(), "Open files.csv")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		b.Do(chromedp.SetUploadFiles("#import-file", []string{path}))
		b.Click("Upload and preview")
	}
	b.Go("/settings/import")
	upload("Insured,DOL\nJos\xe9,1/2/2026\n")
	b.Sees("not UTF-8")
	b.Inspect("import-encoding")
	b.Fill("Encoding", "Saved on Windows (windows-1252)")
	upload("Insured,DOL\nJos\xe9,1/2/2026\n")
	b.Sees("Nothing has been made yet", "José")
	b.Go("/settings/import")
	// Larger than any other form may be.
	upload("Insured,DOL,Underwriter,Status,Roof\nAl & Bea Ray,10/9/24,Gulf Mutual,Negotiation,Tile\nCy Fox,3/1/26,,,\nDi Lee,soon,,,\n" + strings.Repeat(",,,,"+strings.Repeat(" ", 1000)+"\n", 1100))
	b.Sees("Nothing has been made yet", "kept in a note on each record: Underwriter, Roof", "Bea Ray", "is not a date", "Oct 9, 2024\n")
	b.Fill("Underwriter", "Carrier")
	b.Click("Update the preview")
	b.Sees("on each record: Roof")
	b.Inspect("import-preview")
	page := b.Path()
	b.Click("Import claims")
	b.Sees("Go to claims", "Why it was left out")
	b.Inspect("import-done")
	if file := client.Get(page + "/file"); !strings.Contains(file.Body, ",Di Lee,soon,") || !strings.Contains(file.Header.Get("Content-Disposition"), "Open files bad rows.csv") {
		t.Errorf("the bad rows are %q, as %v", file.Body, file.Header)
	}

	b.Go("/claims")
	b.Sees("Export this list")
	b.Inspect("import-claims")
	if file := client.Post("/claims?status=negotiation", url.Values{"_export": {"csv"}}); !strings.Contains(file.Body, "Gulf Mutual") || strings.Contains(file.Body, "Fox") {
		t.Errorf("the filtered list is %q", file.Body)
	}
	for _, path := range []string{"/claims/CC-202701-0001/export", "/settings/export"} {
		if file := client.Post(path, nil); !strings.HasPrefix(file.Body, "PK") || !strings.Contains(file.Body, "CC-202701-0001/claim.json") {
			t.Errorf("%s gave %d %.100q", path, file.Status, file.Body)
		}
	}
	if refusal := webtest.NewClient(t, f.Server, f.NewMember(nil)).Post("/settings/export", nil); refusal.Status != 403 || refusal.Header.Get("Content-Disposition") != "" {
		t.Errorf("an adjuster got %d %v", refusal.Status, refusal.Header)
	}

	b.Go(page)
	b.Click("Undo")
	b.Click("Remove the records")
	b.Sees("Undone", "Removed again")
	f.Bot.Do("search_claims", nil).Want("data.#", "0")
	b.Go("/settings/import")
	b.Inspect("import-list")

	old := f.Owner.Do("import_claim", args{"policyholder_last_name": "Old", "loss_state": "FL", "date_of_loss": "2024-10-09", "carrier_notified_at": "2024-10-12"})
	b.Go("/claims/" + old.ID() + "/dates")
	b.Sees("Before the import", "Carrier to pay or deny the claim", "Due Dec 11, 2024")
	b.Inspect("import-dates")
}
