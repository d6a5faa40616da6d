package dates_test

import (
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func georgia(count string) string {
	return "id: ga\nname: Georgia\nstate: GA\nzones: [America/New_York]\nrules:\n" +
		"  - {id: ga.acknowledge, title: Acknowledge, citation: Rule 120-2-52-.03, owed_by: carrier, trigger: carrier_notified_at, count: " + count + "}\n"
}

func TestChangedPackRefiguresEveryClaim(t *testing.T) {
	apptest.EachAlone(t, nil, func(t *testing.T, f *apptest.Firm) {
		const claims = 12 // more than one batch
		var last file
		for range claims {
			last = florida(f, args{"loss_state": "GA", "carrier_notified_at": "2027-01-05"})
		}
		untouched := florida(f, args{"date_of_loss": "2026-10-09"})
		before := untouched.list().Body

		f.Config.Deadlines.RulesDir = t.TempDir()
		install := func(count string) {
			write(t, filepath.Join(f.Config.Deadlines.RulesDir, "georgia.yaml"), georgia(count))
			f.Restart(t)
			f.RunChore(t, "refigure_deadlines")
		}
		install("15 days")
		f.Bot.Do("list_upcoming_dates", nil).Want("deadlines.#", "12", "deadlines.0.due_date", "2027-01-20")
		install("5 days")
		f.Bot.Do("list_upcoming_dates", nil).Want("deadlines", "[]", "overdue.#", "12")
		last.list().Want("deadlines.#.status", `["missed","superseded"]`, "notice", "<absent>")
		if after := untouched.list().Body; after != before {
			t.Errorf("a Georgia pack changed a Florida claim from\n%s\nto\n%s", before, after)
		}
	})
}

func TestBadPackStopsStartUp(t *testing.T) {
	config := app.Defaults()
	config.DataDir, config.Deadlines.RulesDir = t.TempDir(), t.TempDir()
	path := filepath.Join(config.Deadlines.RulesDir, "georgia.yaml")
	write(t, path, georgia("a fortnight"))
	if _, err := app.Open(t.Context(), config); err == nil || !strings.Contains(err.Error(), path+": line 6") {
		t.Errorf("got %v", err)
	}
}

func TestApproachingDeadlineIsAnnouncedOnce(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, database string) {
		heard := make(chan string, 10)
		receiver := httptest.NewTLSServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			heard <- gjson.GetBytes(body, "data.rule").Str
		}))
		t.Cleanup(receiver.Close)
		caFile := filepath.Join(t.TempDir(), "ca.pem")
		write(t, caFile, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: receiver.Certificate().Raw})))
		f := apptest.NewServer(t, database, func(c *app.Config) { c.Webhooks.Allow, c.Webhooks.CAFile = []string{"127.0.0.0/8"}, caFile }).NewFirm(t)
		hear := func(want ...string) {
			t.Helper()
			f.RunChore(t, "announce_deadlines")
			f.Settle(t)
			var got []string
			for len(heard) > 0 {
				got = append(got, <-heard)
			}
			if !slices.Equal(got, want) {
				t.Errorf("heard of %v, want %v", got, want)
			}
		}

		// Due: acknowledge on the 17th, though met; the contract on the 19th; cancellation on the 22nd; the bill of rights on the 24th.
		florida(f, args{"contract_signed_at": "2027-01-12", "carrier_notified_at": "2027-01-10", "carrier_acknowledged_at": "2027-01-11"})
		hear()
		f.Owner.Do("create_webhook", args{"url": receiver.URL, "events": []string{"deadline.approaching"}})
		hear("fl.contract_to_carrier")
		hear()
		f.Clock.Advance(24 * time.Hour)
		hear("fl.client_cancellation")
	})
}
