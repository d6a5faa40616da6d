package claims

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

const (
	assigneeField = "assigned_to_user_id"
	teamField     = "assigned_to_team_id"
)

var assignClaim = op.Spec{
	Name: "assign_claim", Title: "Assign a claim",
	Description: "Sets a claim's adjuster, team or both, and returns the claim.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims), Audience: op.Tool, Route: op.Patch("/claims/{claim}/assignment"), Overwrites: true,
}

type assignInput struct {
	ports.ClaimRef
	AssigneeID core.Optional[string] `json:"assigned_to_user_id" is:"nullable" doc:"From list_team_members. Null unassigns."`
	TeamID     core.Optional[string] `json:"assigned_to_team_id" is:"nullable" doc:"From list_team_members. Null takes the claim off its team."`
}

func (m *Module) assign(ctx context.Context, in assignInput) (ports.ClaimView, error) {
	if !in.AssigneeID.Sent && !in.TeamID.Sent {
		return ports.ClaimView{}, core.Invalidf(assigneeField, "or %s is required", teamField)
	}
	before, err := m.Store.Find(ctx, in.Claim)
	if err != nil {
		return ports.ClaimView{}, err
	}
	claim := before
	if err := m.applyAssignment(ctx, &claim, in.AssigneeID, in.TeamID); err != nil {
		return ports.ClaimView{}, err
	}
	if core.CallOf(ctx).Rights.Gains(before.TeamID, claim.TeamID) {
		return ports.ClaimView{}, core.Errorf(core.Forbidden, "This server's policy closes part of this claim to you, so you cannot move it to where that would be open.")
	}
	return m.commit(ctx, &before, claim)
}

// place assigns a new claim. A caller limited to one team need not name it.
func (m *Module) place(ctx context.Context, claim *ports.Claim, assigneeID, teamID string) error {
	if scope := core.CallOf(ctx).Scope; teamID == "" && !scope.AllTeams {
		if len(scope.TeamIDs) != 1 {
			return core.Invalidf(teamField, "is required, since you are limited to some teams; whoami lists them")
		}
		teamID = scope.TeamIDs[0]
	}
	return m.applyAssignment(ctx, claim,
		core.Optional[string]{Value: assigneeID, Sent: assigneeID != ""}, core.Optional[string]{Value: teamID, Sent: teamID != ""})
}

func (m *Module) applyAssignment(ctx context.Context, claim *ports.Claim, assigneeID, teamID core.Optional[string]) error {
	var badMember, badTeam error
	if assigneeID.Given() {
		badMember = m.Firms.CheckMember(ctx, assigneeField, assigneeID.Value)
	}
	if teamID.Given() {
		badTeam = m.Firms.CheckTeam(ctx, teamField, teamID.Value)
	}
	if err := core.Gather(badMember, badTeam); err != nil {
		return err
	}
	assigneeID.ApplyPtr(&claim.AssigneeID)
	teamID.ApplyPtr(&claim.TeamID)
	if !core.CallOf(ctx).Scope.Reaches(claim.TeamID) {
		return core.Errorf(core.Forbidden, "You are limited to some teams and cannot put a claim outside them. Set %s to one that whoami lists.", teamField)
	}
	return nil
}
