package web

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/email"
)

func init() { show("/settings/email", "settings_email", emailSettings) }

// emailSettingsView has one of its lists, which List names.
type emailSettingsView struct {
	Setup     email.Setup
	HasOutbox bool
	List      string
	Sent      core.Page[email.Email]
	Blocks    core.Page[email.Block]
	Outbox    core.Page[email.Kept]
}

func emailSettings(r *request) (v emailSettingsView) {
	openSettings(r, "Email")
	v.Setup = r.read[email.Setup]("get_email_setup", nil)
	v.HasOutbox = v.Setup.Transport == email.LocalOutbox && r.Actor.Role == core.Owner
	page := args{"cursor": r.Query("cursor")}
	switch v.List = r.Query("list"); v.List {
	case "blocked":
		v.Blocks = r.read[core.Page[email.Block]]("list_blocked_addresses", page)
	case "outbox":
		v.Outbox = r.read[core.Page[email.Kept]]("list_outbox", page)
	default:
		v.List, v.Sent = "", r.read[core.Page[email.Email]]("list_account_emails", page)
	}
	return v
}
