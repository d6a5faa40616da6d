package samples

func init() {
	connect := func(s Scene) Args {
		return Args{"client": Unique(), "app_name": "Claude", "destination": "claude.ai", "bot_id": s.id("create_bot")}
	}
	add(map[string]Sample{
		"connect_app":         connect,
		"list_connected_apps": func(s Scene) Args { return Args{"bot_id": s.Owner("connect_app", connect(s)).Get("bot_id").Str} },
		"disconnect_app":      func(s Scene) Args { return Args{"connection_id": s.id("connect_app")} },
	})
}
