package samples

func init() { add(map[string]Sample{"get_bot_statement": nothing}) }
