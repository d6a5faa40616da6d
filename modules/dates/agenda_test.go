package dates_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

func TestUpcomingNamesTheClaimAndNarrows(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		gulf, avery := f.NewTeam("Gulf"), f.NewMember(args{"role": "adjuster"})
		texas := f.NewClaim(args{
			"loss_state": "TX", "carrier_notified_at": "2027-01-07", "policyholder_last_name": "Muñoz",
			"assigned_to_team_id": gulf, "assigned_to_user_id": avery.ID,
		})
		other := f.NewClaim(nil)
		for title, at := range map[string]string{"Passed": "2027-01-15T09:00:00", "Last evening": "2027-01-22T23:00:00", "Too far": "2027-01-23T00:30:00"} {
			f.Bot.Do("add_key_date", args{"claim": other, "title": title, "scheduled_at": at})
		}

		// The Texas deadline's day ends after the firm's does, and is still the seventh.
		f.Bot.MCP().Do("list_upcoming_dates", nil).Want("through", "2027-01-22", "truncated", "<absent>", "next_cursor", "null",
			"deadlines.#.due_date", `["2027-01-22"]`, "deadlines.0.claim_id", texas, "deadlines.0.claim_number", "CC-202701-0001",
			"deadlines.0.policyholder_name", "Muñoz", "deadlines.0.assignee_name", "Avery Adjuster", "deadlines.0.owed_by", "carrier",
			"key_dates.#.title", `["Last evening"]`, "key_dates.0.due_date", "2027-01-22", "overdue.#.title", `["Passed"]`, "overdue.0.type", "key_date")
		f.Bot.Do("list_upcoming_dates", args{"days": 6}).Want("deadlines", "[]", "key_dates", "[]", "overdue.#", "1")

		onlyTexas := []string{"deadlines.#", "1", "key_dates", "[]", "overdue", "[]"}
		f.Bot.Do("list_upcoming_dates", args{"assigned_to_user_id": avery.ID}).Want(onlyTexas...)
		f.Bot.Do("list_upcoming_dates", args{"assigned_to_team_id": gulf}).Want(onlyTexas...)
		f.NewBot(args{"team_ids": []string{gulf}}).Do("list_upcoming_dates", nil).Want(onlyTexas...)
		f.Bot.Refused("list_upcoming_dates", args{"assigned_to_user_id": gulf, "assigned_to_team_id": avery.ID, "cursor": "LCw"},
			core.BadRequest, "assigned_to_user_id", "assigned_to_team_id", "cursor")
	})
}

func TestUpcomingIsBoundedAndLosesNothing(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		for i := range 3 { // each has two passed bars, two other lapses and two dates to come
			c := florida(f, args{"date_of_loss": "2024-10-09"})
			for _, day := range []string{"2027-01-10", "2027-01-18"} {
				f.Bot.Do("add_deadline", args{"claim": c.claim, "title": "Receipts", "due_at": day})
				f.Bot.Do("add_key_date", args{"claim": c.claim, "title": "Call", "scheduled_at": fmt.Sprintf("%sT1%d:00:00", day, i)})
			}
		}
		f.Bot.Do("list_upcoming_dates", args{"limit": 4}).Want(
			"overdue.#.kind", `["bar","bar","duty","duty"]`, "overdue.0.due_date", "2026-04-09", "key_dates.#", "3", "deadlines.#", "1",
			"truncated", "Not shown: later upcoming dates; older overdue bars; older overdue duties and key dates. Call again with next_cursor as cursor for the rest.")
		f.Bot.Do("list_upcoming_dates", args{"limit": 12}).Want("overdue.#", "12", "truncated", "<absent>")

		for _, limit := range []int{1, 4, 7} {
			var ids []string
			for query := (args{"limit": limit}); query["cursor"] != ""; {
				page := f.Bot.Do("list_upcoming_dates", query)
				for _, id := range page.Get("[overdue.#.id,deadlines.#.id,key_dates.#.id]|@flatten").Array() {
					ids = append(ids, id.Str)
				}
				query["cursor"] = page.Str("next_cursor")
			}
			slices.Sort(ids)
			if n := len(ids); n != 18 || len(slices.Compact(ids)) != n {
				t.Errorf("pages of %d gave %d entries, want 18 different ones", limit, n)
			}
		}
	})
}

func TestCalendar(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		c := florida(f, args{"contract_signed_at": "2027-01-02", "contract_delivered_at": "2027-01-03", "carrier_notified_at": "2027-01-01"})
		f.Owner.Do("waive_deadline", args{"deadline_id": c.id("fl.bill_of_rights"), "reason": "Not personal lines."})
		for _, at := range []string{"2027-01-08T23:00:00", "2027-01-09T00:30:00", "2027-02-01T00:30:00"} {
			f.Bot.Do("add_key_date", args{"claim": c.claim, "title": "Call", "scheduled_at": at})
		}
		month := args{"from": "2027-01-09", "to": "2027-01-31", "limit": 2}
		month["cursor"] = f.Owner.Do("list_calendar", month).
			Want("data.#.due_date", `["2027-01-09","2027-01-09"]`, "data.#.status", `["scheduled","met"]`).Str("next_cursor")
		f.Owner.Do("list_calendar", month).Want("data.#.rule", `["fl.client_cancellation"]`, "data.0.status", "expired", "next_cursor", "null")
		f.Bot.Refused("list_upcoming_dates", args{"cursor": month["cursor"]}, core.BadRequest, "cursor")
		f.Owner.Refused("list_calendar", args{"from": "2027-01-09", "to": "2027-01-08"}, core.BadRequest, "to cannot be before")
	})
}
