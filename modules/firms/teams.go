package firms

import (
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

var listTeamMembers = op.Spec{
	Name: "list_team_members", Title: "List members and teams",
	Description: "The firm's active members and teams, with the ids to assign to.",
	Kind:        op.Read, Areas: op.In(core.AreaClaims), Audience: op.Tool, Route: op.Get("/team-members"),
	Model: rosterModel,
}

type roster struct {
	Members []rosterMember `json:"members"`
	Teams   []core.Ref     `json:"teams"`
	core.Paging
}

type rosterMember struct {
	UserID string     `json:"user_id"`
	Name   string     `json:"name"`
	Email  string     `json:"email"`
	Role   core.Role  `json:"role"`
	Teams  []core.Ref `json:"teams"`
}

var rosterModel = &core.Model{Name: "members", Description: "The firm's active members.", Fields: []core.ModelField{
	core.IDField("user_id"), core.TextField("name"), core.TextField("email"), core.EnumField[core.Role]("role"),
}}

var rosterReaders = core.Readers[rosterMember]{
	"user_id": func(m rosterMember) core.Value { return core.TextValue(m.UserID) },
	"name":    func(m rosterMember) core.Value { return core.TextValue(m.Name) },
	"email":   func(m rosterMember) core.Value { return core.TextValue(m.Email) },
	"role":    func(m rosterMember) core.Value { return core.TextValue(m.Role) },
}

func (m *Module) listTeamMembers(ctx context.Context, in core.ShortQuery) (roster, error) {
	teams, err := m.Store.Teams(ctx)
	if err != nil {
		return roster{}, err
	}
	members, err := m.Store.Members(ctx)
	if err != nil {
		return roster{}, err
	}
	out := roster{Members: []rosterMember{}, Teams: refs(teams, func(ports.Team) bool { return true })}
	for _, member := range members {
		if !member.Disabled {
			theirs := refs(teams, func(team ports.Team) bool { return slices.Contains(member.TeamIDs, team.ID) })
			out.Members = append(out.Members, rosterMember{member.ID, member.Name, member.Email, member.Role, theirs})
		}
	}
	byName := core.Sort{core.TextField("name").Ascending(), core.IDField("user_id").Ascending()}
	page, err := rosterReaders.Page(ctx, core.PageQuery(in), listTeamMembers.Name, byName, out.Members)
	out.Members, out.Paging = page.Data, page.Paging()
	return out, err
}

func refs(teams []ports.Team, keep func(ports.Team) bool) []core.Ref {
	kept := []core.Ref{}
	for _, team := range teams {
		if keep(team) {
			kept = append(kept, core.Ref{ID: team.ID, Name: team.Name})
		}
	}
	return kept
}

var listTeams = op.Spec{
	Name: "list_teams", Title: "List teams",
	Description: "The firm's teams, as whole records.",
	Kind:        op.Read, Areas: op.In(core.AreaSettings),
}

func (m *Module) listTeams(ctx context.Context, _ op.None) (core.Page[ports.Team], error) {
	teams, err := m.Store.Teams(ctx)
	return core.Whole(teams), err
}

var createTeam = op.Spec{
	Name: "create_team", Title: "Create a team",
	Description: "Adds a team that claims can be assigned to, and members and bots limited to.",
	Kind:        op.Write, Areas: op.In(core.AreaSettings),
}

type teamName struct {
	Name string `json:"name" is:"required,max=100"`
}

func (m *Module) createTeam(ctx context.Context, in teamName) (ports.Team, error) {
	team := ports.Team{Name: in.Name}
	err := m.Store.InsertTeam(ctx, &team)
	return team, err
}

var renameTeam = op.Spec{
	Name: "rename_team", Title: "Rename a team",
	Description: "Changes a team's name.",
	Kind:        op.Write, Areas: op.In(core.AreaSettings), Overwrites: true,
}

type renameTeamInput struct {
	TeamID string `json:"team_id" is:"required"`
	teamName
}

func (m *Module) renameTeam(ctx context.Context, in renameTeamInput) (ports.Team, error) {
	team, err := m.Store.Team(ctx, in.TeamID)
	if err != nil {
		return team, err
	}
	team.Name = in.Name
	err = m.Store.UpdateTeam(ctx, &team)
	return team, err
}

// checkTeams returns the ids in order and without repeats.
func (m *Module) checkTeams(ctx context.Context, ids []string) ([]string, error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	for _, id := range ids {
		if err := m.CheckTeam(ctx, "team_ids", id); err != nil {
			return nil, err
		}
	}
	return core.NonNil(ids), nil
}
