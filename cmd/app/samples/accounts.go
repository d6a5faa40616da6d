package samples

import "github.com/pquerna/otp/totp"

// Password is the password of a scene's owner, if they have one. The samples may set it.
const Password = "sample password"

func init() {
	changePassword := func(Scene) Args {
		return Args{"current_password": Password, "new_password": Password, "new_session": Args{"device": "Sample"}}
	}
	newSession := func(s Scene) string { return s.Owner("change_my_password", changePassword(s)).Get("session_id").Str }
	turnOn := func(s Scene) Args {
		suggested := s.Owner("suggest_two_step_key", nil)
		key := suggested.Get("key").Str
		code, _ := totp.GenerateCode(key, suggested.Get("server_time").Time()) // a bad key fails the call
		return Args{"current_password": Password, "key": key, "code": code}
	}
	withTwoStep := func(s Scene) Args {
		s.Owner("turn_on_two_step", turnOn(s))
		return Args{"current_password": Password}
	}
	add(map[string]Sample{
		"get_my_account":         nothing,
		"change_my_password":     changePassword,
		"suggest_two_step_key":   nothing,
		"turn_on_two_step":       turnOn,
		"turn_off_two_step":      withTwoStep,
		"replace_recovery_codes": withTwoStep,
		"list_my_sessions":       nothing,
		"end_my_session":         func(s Scene) Args { return Args{"session_id": newSession(s)} },
		"end_my_other_sessions":  func(s Scene) Args { newSession(s); return Args{} },
		"list_calendar_feeds":    nothing,
		"create_calendar_feed":   func(Scene) Args { return Args{"name": "Phone"} },
		"revoke_calendar_feed":   func(s Scene) Args { return Args{"feed_id": s.id("create_calendar_feed")} },
		"list_accounts":          nothing,
		"invite_member": func(s Scene) Args {
			return Args{"name": "Robin Vega", "email": Unique() + "@example.com", "team_ids": []string{s.Team}, "send_email": false}
		},
		"reset_member_password": func(s Scene) Args { return Args{"user_id": s.Member, "send_email": false} },
	})
}
