package policytest

import "github.com/claimdesk/claimdesk/core"

// personal checks that what the policy denies a member, it denies their bots, and no one else's.
func personal(s *stage) {
	member, colleague := s.callers["adjuster"], s.NewMember(nil)
	for _, id := range []string{member.ID, colleague.ID} {
		s.Owner.Do("set_mcp_access", args{"user_id": id})
	}
	full := args{"name": "Mine", "preset": "full_access"}
	bot, theirs := s.BotWith(s.t, member.Do("create_my_bot", full).Str("key")), s.BotWith(s.t, colleague.Do("create_my_bot", full).Str("key"))
	closed, open := args{"claim": s.litigation.Claim}, args{"claim": s.other.Claim}
	s.Owner.Do("add_claim_note", args{"claim": s.litigation.Claim, "body": "Privileged."})
	s.shows(true, bot.Do("list_claim_notes", closed), "Privileged")

	s.enact("p, *, member:"+member.ID+", notes, read, *, LITIGATION_TEAM_ID, deny", "p, *, member:"+member.ID+", *, *, get_claim_financials, *, deny")
	bot.Refused("list_claim_notes", closed, core.NotFound)
	bot.Do("list_claim_notes", open)
	bot.Refused("get_claim_financials", open, core.Forbidden, "personal bot")
	s.shows(false, member.Refused("get_claim_financials", open, core.Forbidden), "personal bot")
	s.shows(false, bot.RPC("tools/list", "{}"), `"name":"get_claim_financials"`)
	theirs.Do("list_claim_notes", closed)
	theirs.Do("get_claim_financials", open)

	// Moving the claim would open its money to the member, though no bot holds that area.
	s.enact("p, *, role:adjuster, money, read, *, LITIGATION_TEAM_ID, deny")
	move := args{"claim": s.litigation.Claim, "assigned_to_team_id": s.other.Team}
	bot.Refused("assign_claim", move, member.Try("assign_claim", move).Code(), "polic")

	s.enact("p, *, role:bot, leads, read, *, *, deny", "p, *, *, *, *, create_my_bot, *, deny")
	bot.Refused("list_leads", nil, core.ForbiddenArea)
	member.Refused("connect_app", args{"client": "c", "app_name": "App", "destination": "app.example", "bot_name": "Another"}, core.Forbidden, "create_my_bot")
}
