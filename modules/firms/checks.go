package firms

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
)

// CheckMember implements ports.Firms.
func (m *Module) CheckMember(ctx context.Context, field, id string) error {
	member, err := m.Store.Member(ctx, id)
	if core.Is(err, core.NotFound) || member.Disabled {
		return core.Invalidf(field, "must be the user_id of an active member, from list_team_members")
	}
	return err
}

// CheckTeam implements ports.Firms.
func (m *Module) CheckTeam(ctx context.Context, field, id string) error {
	_, err := m.Store.Team(ctx, id)
	if core.Is(err, core.NotFound) {
		return core.Invalidf(field, "must be the id of a team, from list_team_members")
	}
	return err
}

// CheckAssignee implements ports.Firms.
func (m *Module) CheckAssignee(ctx context.Context, field string, next core.Optional[string], present *string) error {
	if !next.Given() || (present != nil && *present == next.Value) {
		return nil
	}
	return m.CheckMember(ctx, field, next.Value)
}

// CheckWhose implements ports.Firms.
func (m *Module) CheckWhose(ctx context.Context, memberField, memberID, teamField, teamID string) error {
	var badMember, badTeam error
	if memberID != "" {
		if _, badMember = m.Store.Member(ctx, memberID); core.Is(badMember, core.NotFound) {
			badMember = core.Invalidf(memberField, "must be a member's user_id, from list_team_members")
		}
	}
	if teamID != "" {
		badTeam = m.CheckTeam(ctx, teamField, teamID)
	}
	return core.Gather(badMember, badTeam)
}
