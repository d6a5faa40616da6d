package web

import (
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/accounts"
	"github.com/claimdesk/claimdesk/ports"
)

func init() {
	show("/settings/members", "settings_members", memberSettings)
	show("/settings/members/:member", "settings_member", oneMemberSettings)
	show("/settings/teams", "settings_teams", teamSettings)
}

type memberSetting struct {
	ports.Member
	HasPassword   bool       `json:"has_password"`
	TwoStep       bool       `json:"two_step"`
	LinkExpiresAt *time.Time `json:"link_expires_at"`
}

type memberLinkShown struct {
	ports.Member
	accounts.Issued
}

type memberSettingsView struct {
	Members []memberSetting
	Link    *memberLinkShown
}

func memberSettings(r *request) (v memberSettingsView) {
	openSettings(r, "Members")
	v.Members = r.read[core.Page[memberSetting]]("list_accounts", nil).Data
	v.Link = r.outcome[memberLinkShown]("invite_member")
	return v
}

type oneMemberView struct {
	Member memberSetting
	// Managed says that whoever is looking may change this member.
	Managed bool
	Link    *memberLinkShown
}

func oneMemberSettings(r *request) (v oneMemberView) {
	v.Member = r.settingsRow("member", memberSettings(r).Members, func(m memberSetting) string { return m.ID })
	v.Managed = v.Member.CheckManager(r.Actor) == nil
	v.Link = r.outcome[memberLinkShown]("reset_member_password")
	r.Title = v.Member.Name + " · " + r.Title
	return v
}

// GivableRoles are the roles that the member may give to others.
func (r *request) GivableRoles() (options []option) {
	for _, role := range core.Owner.Values() {
		if (ports.Member{Role: core.Role(role)}).CheckManager(r.Actor) == nil {
			options = append(options, option{role, words(role)})
		}
	}
	return options
}

type teamSetting struct {
	ports.Team
	Members []string
}

func teamSettings(r *request) (teams []teamSetting) {
	openSettings(r, "Teams")
	for _, record := range r.read[core.Page[ports.Team]]("list_teams", nil).Data {
		team := teamSetting{Team: record}
		for _, member := range r.Roster().Members {
			if slices.ContainsFunc(member.Teams, func(ref core.Ref) bool { return ref.ID == team.ID }) {
				team.Members = append(team.Members, member.Name)
			}
		}
		teams = append(teams, team)
	}
	return teams
}
