package web

import (
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
)

type roster struct {
	Members []struct {
		UserID string     `json:"user_id"`
		Name   string     `json:"name"`
		Teams  []core.Ref `json:"teams"`
	} `json:"members"`
	Teams []core.Ref `json:"teams"`
}

// Roster is the firm's active members and its teams, read once for the page.
func (r *request) Roster() *roster {
	if r.roster == nil {
		r.roster = new(r.readIf[roster]("list_team_members", nil))
	}
	return r.roster
}

// Members are the choices for an assignee.
func (r *request) Members() (options []option) {
	for _, member := range r.Roster().Members {
		options = append(options, option{member.UserID, member.Name})
	}
	return options
}

// Teams are the choices for a team.
func (r *request) Teams() (options []option) {
	for _, team := range r.Roster().Teams {
		options = append(options, option{team.ID, team.Name})
	}
	return options
}

// TeamsNamed lists teams by name.
func (r *request) TeamsNamed(ids []string) string {
	var names []string
	for _, team := range r.Roster().Teams {
		if slices.Contains(ids, team.ID) {
			names = append(names, team.Name)
		}
	}
	return strings.Join(names, ", ")
}
