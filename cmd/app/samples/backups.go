package samples

func init() { add(map[string]Sample{"get_backup_status": nothing, "release_held_messages": nothing}) }
