package samples

import "sync/atomic"

func init() {
	var price atomic.Int64
	ofBot := func(s Scene) Args { return Args{"bot_id": s.Bot("whoami", nil).Get("bot.id").Str} }
	add(map[string]Sample{
		"get_bot_statement": nothing, "get_bot_usage": ofBot, "list_bot_requests": ofBot, "list_price_weights": nothing,
		"set_price_weight": func(Scene) Args { return Args{"operation": "list_team_members", "weight": 2 + price.Add(1)%900} },
	})
}
