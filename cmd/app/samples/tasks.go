package samples

func init() {
	add(map[string]Sample{
		"list_tasks":     nothing,
		"list_due_tasks": nothing,
		"get_task":       func(s Scene) Args { return Args{"task_id": s.id("create_task")} },
		"create_task": func(s Scene) Args {
			return Args{"claim": s.Claim, "title": "Ask for the certified policy", "due_at": s.Today.AddDays(3), "assignee_user_id": s.Member}
		},
		"update_task_status": func(s Scene) Args { return Args{"task_id": s.id("create_task"), "status": "completed"} },
		"update_task": func(s Scene) Args {
			return Args{"task_id": s.id("create_task"), "changes": Args{"due_at": s.Today.AddDays(5)}}
		},
	})
}
