package inspections_test

import (
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func schedule(f *apptest.Firm, claim, kind string, at any) string {
	return f.Bot.Do("schedule_inspection", args{"claim": claim, "inspection_type": kind, "scheduled_at": at}).ID()
}

func TestScheduledInspectionIsOneKeyDate(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := args{"claim": f.NewClaim(args{"loss_state": "FL"})}
		id := f.Bot.MCP().Do("schedule_inspection", args{
			"claim": claim["claim"], "inspection_type": "reinspection", "scheduled_at": "2027-01-18T09:30:00",
			"carrier_adjuster_name": "Pat Field", "pa_assigned_user_id": f.Owner.ID, "areas_to_inspect": []string{"Roof"},
		}).Want("status", "scheduled", "scheduled_at", "2027-01-18T14:30:00Z", "pa_assigned_user_name", "Olive Owner",
			"areas_to_inspect", `["Roof"]`, "documents_to_have_ready", "[]").ID()
		f.Bot.Do("list_claim_deadlines", claim).Want("key_dates.#", "1", "key_dates.0.id", id, "key_dates.0.inspection_id", id, "key_dates.0.kind", "reinspection")

		f.Bot.Do("update_inspection", args{"inspection_id": id, "changes": args{"scheduled_at": "2027-01-19T09:30:00", "inspection_type": "roofer"}})
		f.Bot.Do("list_upcoming_dates", nil).Want("key_dates.#.scheduled_at", `["2027-01-19T14:30:00Z"]`, "key_dates.0.title", "Roofer's inspection")
		f.Bot.Do("update_key_date", args{"key_date_id": id, "changes": args{"scheduled_at": "2027-01-20T09:30:00", "notes": "Gate code 4411"}})
		f.Bot.Do("list_claim_inspections", claim).Want("data.#.scheduled_at", `["2027-01-20T14:30:00Z"]`)
		f.Bot.Refused("update_key_date", args{"key_date_id": id, "changes": args{"kind": "mediation"}}, core.Conflict, "update_inspection")

		done := args{"claim": claim["claim"], "key_date_id": id}
		first := f.Bot.MCP().Do("mark_date_done", done).Want("status", "completed", "notes", "Gate code 4411")
		f.Bot.Do("mark_date_done", done).Want("version", first.Str("version"))
		f.Bot.Do("list_claim_inspections", claim).Want("data.#.status", `["completed"]`, "data.0.completed_at", first.Str("completed_at"))
		f.Bot.Do("list_upcoming_dates", nil).Want("key_dates", "[]", "overdue", "[]")
	})
}

func TestInspectionWithNoTime(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := f.NewClaim(nil)
		keyDates := func() apptest.Reply { return f.Bot.Do("list_claim_deadlines", args{"claim": claim}) }
		id := schedule(f, claim, "engineer", nil)
		keyDates().Want("key_dates", "[]")
		f.Bot.Do("update_inspection", args{"inspection_id": id, "changes": args{"scheduled_at": "2027-02-01T10:00:00"}}).Want("status", "scheduled")
		keyDates().Want("key_dates.#", "1")
		f.Bot.Do("update_inspection", args{"inspection_id": id, "changes": args{"scheduled_at": nil}}).Want("status", "unscheduled")
		keyDates().Want("key_dates", "[]")

		f.Bot.Refused("mark_date_done", args{"claim": f.NewClaim(nil), "key_date_id": id}, core.NotFound, "key date")
		f.Bot.MCP().Do("mark_date_done", args{"claim": claim, "key_date_id": id}).Want("status", "completed")
		f.Bot.Do("list_claim_inspections", args{"claim": claim}).Want("data.0.status", "completed", "data.0.scheduled_at", "null")
	})
}

func TestCompleteAndCancel(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := f.NewClaim(nil)
		past, rained := schedule(f, claim, "pa_inspection", "2027-01-12T10:00:00"), schedule(f, claim, "roofer", "2027-01-16T10:00:00")
		f.Bot.Do("list_upcoming_dates", nil).Want("overdue.#.id", `["`+past+`"]`)

		f.Bot.Refused("complete_inspection", args{"inspection_id": past, "completed_at": "2027-01-16"}, core.BadRequest, "completed_at")
		f.Bot.Do("complete_inspection", args{"inspection_id": past, "observations": "Wet subfloor"}).
			Want("status", "completed", "completed_at", "2027-01-12T15:00:00Z", "observations", "Wet subfloor")
		f.Bot.Do("update_inspection", args{"inspection_id": past, "changes": args{"observations": "Wet subfloor; mold"}}).Want("status", "completed")
		f.Bot.Refused("update_inspection", args{"inspection_id": past, "changes": args{"scheduled_at": "2027-01-20"}}, core.Conflict, "completed")

		f.Bot.Do("cancel_key_date", args{"key_date_id": rained, "reason": "Rain"}).Want("status", "cancelled", "cancel_reason", "Rain")
		f.Bot.Do("list_claim_inspections", args{"claim": claim}).Want("data.#.status", `["cancelled","completed"]`)
		f.Bot.Refused("mark_date_done", args{"claim": claim, "key_date_id": rained}, core.Conflict, "cancelled")
		f.Bot.Do("list_upcoming_dates", nil).Want("overdue", "[]", "key_dates", "[]")

		f.Bot.Refused("cancel_inspection", args{"inspection_id": past}, core.Conflict, "a person")
		f.Owner.Do("cancel_inspection", args{"inspection_id": past}).Want("status", "cancelled", "completed_at", "null")
		f.Bot.Refused("schedule_inspection", args{"claim": claim, "inspection_type": "virtual", "pa_assigned_user_id": core.NewID()},
			core.BadRequest, "pa_assigned_user_id")
	})
}

func TestOnlyTheCarriersInspectionMeetsItsDeadline(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := f.NewClaim(args{"loss_state": "FL", "carrier_notified_at": "2027-01-02", "proof_of_loss_received_at": "2027-01-05"})
		status := func(want string) {
			f.Bot.Do("list_claim_deadlines", args{"claim": claim}).Want(`deadlines.#(rule=="fl.inspect")#.status`, `["`+want+`"]`)
		}
		f.Bot.Do("complete_inspection", args{"inspection_id": schedule(f, claim, "pa_inspection", "2027-01-10T10:00:00")})
		carriers := schedule(f, claim, "field_adjuster", "2027-01-11T10:00:00")
		status("suggested")
		f.Bot.Do("mark_date_done", args{"claim": claim, "key_date_id": carriers})
		f.Bot.Do("list_claim_deadlines", args{"claim": claim}).Want(`deadlines.#(rule=="fl.inspect").status`, "met", `deadlines.#(rule=="fl.inspect").done_on`, "2027-01-11")
		f.Owner.Do("cancel_inspection", args{"inspection_id": carriers})
		status("suggested")
	})
}
