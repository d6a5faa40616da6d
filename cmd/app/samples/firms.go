package samples

func init() {
	add(map[string]Sample{
		"whoami":               nothing,
		"list_team_members":    nothing,
		"get_firm_settings":    nothing,
		"update_firm_settings": func(Scene) Args { return Args{"license_number": Unique()} },
		"list_members":         nothing,
		"create_member": func(s Scene) Args {
			return Args{"name": "Robin Vega", "email": Unique() + "@example.com", "team_ids": []string{s.Team}}
		},
		"update_member":     func(s Scene) Args { return Args{"user_id": s.Member, "name": "Avery " + Unique()} },
		"list_teams":        nothing,
		"create_team":       func(Scene) Args { return Args{"name": "Team " + Unique()} },
		"rename_team":       func(s Scene) Args { return Args{"team_id": s.Team, "name": "Team " + Unique()} },
		"list_bots":         nothing,
		"create_bot":        func(Scene) Args { return Args{"name": "Mailroom", "access": Args{"documents": "write"}} },
		"update_bot":        func(s Scene) Args { return Args{"bot_id": s.id("create_bot"), "preset": "read_only"} },
		"set_mcp_access":    func(s Scene) Args { return Args{"user_id": s.id("create_member")} },
		"list_my_bots":      nothing,
		"create_my_bot":     myBot,
		"update_my_bot":     func(s Scene) Args { return Args{"bot_id": s.id("create_my_bot"), "preset": "full_access"} },
		"rotate_my_bot_key": func(s Scene) Args { return Args{"bot_id": s.id("create_my_bot")} },
		"disable_my_bot":    func(s Scene) Args { return Args{"bot_id": s.id("create_my_bot")} },
		"rotate_bot_key":    func(s Scene) Args { return Args{"bot_id": s.id("create_bot")} },
	})
}

// myBot first makes room, since a member may have only a few.
func myBot(s Scene) Args {
	if enabled := s.Owner("list_my_bots", Args{}).Get("data.#(disabled==false)#.id").Array(); len(enabled) > 8 {
		s.Owner("disable_my_bot", Args{"bot_id": enabled[0].Str})
	}
	return Args{"name": "My assistant"}
}
