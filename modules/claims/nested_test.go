package claims_test

import (
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

func TestAClaimOpensWithItsNotesTasksAndKeyDatesOrNotAtAll(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		whole := func(tasks, keyDates []args) args {
			return args{"policyholder_last_name": "Okafor", "notes": []args{{"body": "Prefers mornings."}}, "tasks": tasks, "key_dates": keyDates}
		}
		task := args{"title": "Ask for the policy", "due_at": "2027-01-20", "assignee_user_id": f.Owner.ID}
		mediation := args{"title": "Mediation", "scheduled_at": "2027-02-01T10:00:00", "kind": "mediation"}

		f.Bot.Refused("create_claim", whole([]args{task, {"title": "Call", "due_at": "soon"}}, nil), core.BadRequest).
			Want("error.fields.#.field", `["tasks[1].due_at"]`)
		f.Bot.Refused("create_claim", whole(nil, []args{{"title": "Lunch", "scheduled_at": "2027-02-01", "kind": "lunch"}}), core.BadRequest, "key_dates[0].kind", "mediation")
		stray := args{"title": "Call", "assignee_user_id": "nobody"}
		f.Bot.Refused("create_claim", whole([]args{stray, task, stray}, nil), core.BadRequest).
			Want("error.fields.#.field", `["tasks[0].assignee_user_id","tasks[2].assignee_user_id"]`)
		noTasks := f.NewBot(args{"access": args{"claims": "write", "notes": "write", "tasks": "read"}})
		noTasks.Refused("create_claim", whole([]args{task}, nil), core.ForbiddenArea, "No claim was opened").Want("error.area", "tasks")
		f.NewBot(args{"access": args{"claims": "write"}}).Refused("create_claim", whole(nil, nil), core.ForbiddenArea).Want("error.area", "notes")
		for _, list := range []string{"search_claims", "search_contacts", "list_tasks"} {
			f.Bot.Do(list, nil).Want("data", "[]")
		}

		in := whole([]args{task}, []args{mediation})
		in["idempotency_key"] = "once"
		made := f.Bot.MCP().Do("create_claim", in).Want("claim_number", "CC-202701-0001")
		f.Bot.Do("create_claim", in).Want("id", made.ID())
		claim := args{"claim": made.ID()}
		f.Bot.Do("list_claim_notes", claim).Want("data.#.id", made.Get("note_ids").Raw, "data.0.author.id", f.Bot.ID)
		f.Bot.Do("get_task", args{"task_id": made.Str("task_ids.0")}).Want("due_at", "2027-01-21T04:59:59Z", "assignee_name", "Olive Owner")
		f.Bot.Do("list_claim_deadlines", claim).Want("key_dates.#.id", made.Get("key_date_ids").Raw, "key_dates.0.scheduled_at", "2027-02-01T15:00:00Z")
		f.Owner.Do("list_audit_entries", nil).Want(`data.#(operation=="create_task").actor.id`, f.Bot.ID, `data.#(operation=="create_task").requested_by.id`, "<absent>")
		noTasks.Do("create_claim", whole(nil, []args{mediation}))
	})
}
