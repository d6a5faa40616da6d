package reports_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

func TestTheReview(t *testing.T) {
	apptest.EachAlone(t, nil, func(t *testing.T, f *apptest.Firm) {
		gulf, keys := f.NewTeam("Gulf"), f.NewTeam("Keys")
		avery := f.NewMember(args{"name": "Ávery Stone"})
		f.NewMember(args{"name": "Blake Stone"})
		quiet := f.NewClaim(args{"policyholder_last_name": "Quiet", "assigned_to_user_id": avery.ID, "assigned_to_team_id": keys})
		busy := furnish(f, gulf)
		f.Clock.Advance(3 * 24 * time.Hour)
		f.Owner.Do("create_task", args{"claim": quiet, "title": "Call back", "due_at": "2027-02-12", "assignee_user_id": avery.ID})
		f.Clock.Advance(20 * 24 * time.Hour) // February 7
		f.Owner.Do("add_key_date", args{"claim": busy, "title": "Mediation", "scheduled_at": "2027-02-10T09:00:00"})
		f.Owner.Do("add_deadline", args{"claim": busy, "title": "Send receipts", "due_at": "2027-02-14"})

		upcoming, due := f.Bot.Do("list_upcoming_dates", nil), f.Bot.Do("list_due_tasks", args{"due_by": "2027-02-14"})
		f.Bot.MCP().Do("get_daily_review", nil).Want(
			"today", "2027-02-07", "through", "2027-02-14", "truncated", "<absent>",
			"overdue.#.[id,type,status]", upcoming.Get("overdue.#.[id,type,status]").Raw, "overdue.0.claim_id", busy,
			"deadlines.#.id", upcoming.Get("deadlines.#.id").Raw, "deadlines.@reverse.0.title", "Send receipts", "key_dates.#.title", `["Mediation"]`,
			"tasks.#.id", due.Get("data.#.id").Raw, "requests.#.claim_id", `["`+busy+`"]`,
			"stuck_claims.#.id", `["`+quiet+`"]`, "stuck_claims.0.quiet_days", "20",
			"stuck_claims.0.why", "Needs: the loss address, with its street and state; the date of loss; the carrier; the date the contract was signed.")
		f.Bot.Do("get_daily_review", args{"days": 2}).Want("key_dates", "[]", `tasks.#(title=="Call back")`, "<absent>")

		for _, whose := range []args{{"adjuster": "avery"}, {"adjuster": avery.Email}, {"adjuster": avery.ID}, {"assigned_to_team_id": keys}} {
			f.Bot.Do("get_daily_review", whose).Want("overdue", "[]", "requests", "[]", "tasks.#.title", `["Call back"]`, "stuck_claims.#", "1")
		}
		f.Bot.Refused("get_daily_review", args{"adjuster": "stone"}, core.BadRequest, "fits 2 members")
		f.Bot.Refused("get_daily_review", args{"adjuster": "Casey", "assigned_to_team_id": "x"}, core.BadRequest, "adjuster", "assigned_to_team_id")
		f.NewBot(args{"team_ids": []string{gulf}}).Do("get_daily_review", nil).Want("stuck_claims", "[]", "key_dates.#", "1")
		tasksOnly := f.NewBot(args{"access": args{"tasks": "read"}})
		tasksOnly.Do("get_daily_review", nil).Want("omitted_areas", `["claims"]`, "overdue", "null", "stuck_claims", "null", "tasks.#", due.Str("data.#"))
		tasksOnly.Refused("get_daily_review", args{"adjuster": "avery"}, core.ForbiddenArea)

		// The operator closes one area on a team, one operation on a team, and one operation everywhere.
		f.Config.PolicyFile = filepath.Join(t.TempDir(), "policy.csv")
		policy := fmt.Sprintf("p, *, role:bot, tasks, *, *, %s, deny\np, *, role:bot, *, *, get_claim_financials, %[1]s, deny\n"+
			"p, *, role:bot, *, *, get_stage_checklist, %[1]s, deny\np, *, role:bot, *, *, list_upcoming_dates, *, deny\n", keys)
		if err := os.WriteFile(f.Config.PolicyFile, []byte(policy), 0o600); err != nil {
			t.Fatal(err)
		}
		f.Restart(t)
		f.Bot.Do("get_claim_brief", args{"claim": quiet}).Want(
			"omitted", `["financials","next_step","tasks"]`, "omitted_areas", `["tasks"]`, "financials", "null", "tasks", "null", "notes", "[]")
		f.Bot.Do("get_claim_brief", args{"claim": busy}).Want("omitted", "<absent>", "tasks.#", "1")
		f.Bot.Do("get_daily_review", nil).Want("omitted", `["dates","stuck_claims.why"]`, "overdue", "null", "tasks.#.claim_id", `["`+busy+`"]`, "stuck_claims.0.why", "")
		f.Bot.Refused("create_claim", args{"assigned_to_team_id": keys, "tasks": []args{{"title": "Call"}}}, core.Forbidden, "create_task")
	})
}

func TestTheReviewMakesNoQueryForEachClaim(t *testing.T) {
	t.Parallel()
	f := apptest.NewServer(t, apptest.SQLite, nil).NewFirm(t)
	var queries [2]int64
	for round := range queries {
		for range 12 {
			f.NewClaim(args{"loss_state": "FL", "contract_signed_at": "2027-01-04"})
		}
		f.Clock.Advance(20 * 24 * time.Hour)
		f.Settle(t)
		before := f.Reads()
		f.Bot.Do("get_daily_review", nil).Want("stuck_claims.#", "10", "stuck_claims.0.claim_number", "CC-202701-0001", `truncated.#(part=="stuck_claims").see`, "list_stuck_claims")
		queries[round] = f.Reads() - before
	}
	if queries[0] != queries[1] {
		t.Errorf("%d queries with 12 claims, and %d with 24", queries[0], queries[1])
	}
}
