package tasks_test

import (
	"slices"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

// signed opens a claim that has no open task.
func signed(f *apptest.Firm, team string) string {
	return f.NewClaim(args{"contract_signed_at": "2027-01-04", "assigned_to_team_id": team})
}

func TestLifeOfATask(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim, avery := signed(f, ""), f.NewMember(nil)
		id := f.Bot.Do("create_task", args{"claim": "CC-202701-0001", "title": "Call", "due_at": "2027-01-20", "assignee_user_id": avery.ID}).
			Want("status", "open", "claim_id", claim, "due_at", "2027-01-21T04:59:59Z", "completed_at", "null",
				"assignee_name", "Avery Adjuster", "author.name", "Paperwork bot").ID()
		move := func(status string) apptest.Reply {
			return f.Bot.Do("update_task_status", args{"task_id": id, "status": status})
		}
		done := move("completed")
		if again := move("completed"); done.Str("completed_at") == "" || again.Body != done.Body {
			t.Errorf("completing gave %s\nand again %s", done.Body, again.Body)
		}
		move("in_progress").Want("completed_at", "null")
		f.Bot.Do("list_tasks", args{"status": []string{"open", "in_progress"}}).Want("data.#.title", `["Call"]`)
		f.Bot.Do("list_tasks", args{"claim": claim, "status": []string{"completed"}}).Want("data.#.title", `["Get the contract signed"]`)

		edit := func(changes args) args { return args{"task_id": id, "changes": changes} }
		f.Owner.Do("update_member", args{"user_id": avery.ID, "disabled": true})
		f.Bot.Do("update_task", edit(args{"title": "Write", "assignee_user_id": avery.ID})).Want("title", "Write", "status", "in_progress")
		f.Bot.Do("update_task", edit(args{"due_at": nil, "assignee_user_id": nil})).Want("due_at", "null", "assignee_name", "null")
		f.Bot.Refused("update_task", edit(args{"assignee_user_id": avery.ID}), core.BadRequest, "assignee_user_id")
		f.Bot.Refused("update_task", edit(args{"title": ""}), core.BadRequest, "title")
	})
}

func TestContractTaskFollowsTheClaim(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		avery := f.NewMember(nil)
		// The task is the claim's doing, so it takes no access to tasks.
		bot := f.NewBot(args{"access": args{"claims": "write"}})
		claim := bot.Do("create_claim", nil).ID()
		tasks := func() apptest.Reply { return f.Bot.Do("list_tasks", args{"claim": claim}).Want("data.#", "1") }
		sign := func(date any) {
			bot.Do("update_claim", args{"claim": claim, "changes": args{"contract_signed_at": date}})
		}
		assign := func(member string) { bot.Do("assign_claim", args{"claim": claim, "assigned_to_user_id": member}) }

		id := tasks().Want("data.0.status", "open", "data.0.author.kind", "system").Str("data.0.id")
		assign(avery.ID)
		tasks().Want("data.0.assignee_user_id", avery.ID)
		f.Bot.Do("update_task", args{"task_id": id, "changes": args{"title": "Chase Dana", "assignee_user_id": f.Owner.ID}})
		assign("")
		tasks().Want("data.0.assignee_user_id", f.Owner.ID)
		sign("2027-01-10")
		tasks().Want("data.0.status", "completed", "data.0.title", "Chase Dana")
		sign(nil)
		tasks().Want("data.0.status", "open", "data.0.completed_at", "null")
	})
}

func TestDueList(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		gulf, avery := f.NewTeam("Gulf"), f.NewMember(nil)
		ours, other := signed(f, gulf), signed(f, "")
		add := func(title, claim, due, member string) string {
			return f.Bot.Do("create_task", args{"claim": claim, "title": title, "due_at": due, "assignee_user_id": member}).ID()
		}
		add("undated", ours, "", avery.ID)
		add("today", other, "2027-01-15", avery.ID)
		add("ancient", other, "1900-01-01", "")
		add("far", ours, "2199-12-31", "")
		moved := add("late", ours, "2027-06-01", "")
		f.Bot.Do("update_task", args{"task_id": moved, "changes": args{"due_at": "2027-01-14T09:00:00"}})
		f.Bot.Do("update_task_status", args{"task_id": add("dropped", ours, "2027-01-01", ""), "status": "cancelled"})

		var swept []string
		for page := (args{"limit": 1}); page["cursor"] != ""; {
			reply := f.Bot.Do("list_due_tasks", page)
			swept, page["cursor"] = append(swept, reply.Str("data.0.title")), reply.Str("next_cursor")
		}
		if want := []string{"ancient", "late", "today", "far", "undated"}; !slices.Equal(swept, want) {
			t.Errorf("swept %v, want %v", swept, want)
		}
		due := func(filter args, titles string) { f.Bot.Do("list_due_tasks", filter).Want("data.#.title", titles) }
		due(args{"due_by": "2027-01-15"}, `["ancient","late","today"]`)
		due(args{"assignee_user_id": avery.ID}, `["today","undated"]`)
		due(args{"team_id": gulf, "unassigned": true}, `["late","far"]`)
		f.Bot.Refused("list_due_tasks", args{"assignee_user_id": "x", "team_id": "y"}, core.BadRequest, "assignee_user_id", "team_id")
	})
}
