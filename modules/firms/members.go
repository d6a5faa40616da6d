package firms

import (
	"context"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/core/password"
	"github.com/claimdesk/claimdesk/ports"
)

var listMembers = op.Spec{
	Name: "list_members", Title: "List all members",
	Description: "Every member of the firm, disabled ones included, with their role and teams.",
	Kind:        op.Read, Areas: op.In(core.AreaSettings),
}

func (m *Module) listMembers(ctx context.Context, _ op.None) (core.Page[ports.Member], error) {
	members, err := m.Store.Members(ctx)
	return core.Whole(members), err
}

var createMember = op.Spec{
	Name: "create_member", Title: "Add a member",
	Description: "Adds a person to the firm. Only an owner can add an owner or admin.",
	Kind:        op.Write, Areas: op.In(core.AreaSettings),
}

type createMemberInput struct {
	ports.NewMember
	Password string `json:"password" is:"secret,min=8,max=256"`
}

func hashNewPassword(ctx context.Context, in createMemberInput) (string, error) {
	return password.Hash(ctx, in.Password)
}

// AddMember implements ports.Roster.
func (m *Module) AddMember(ctx context.Context, in ports.NewMember) (ports.Member, error) {
	return m.createMember(ctx, createMemberInput{NewMember: in}, "")
}

func (m *Module) createMember(ctx context.Context, in createMemberInput, passwordHash string) (member ports.Member, err error) {
	member = ports.Member{Name: in.Name, Email: in.Email, Role: in.Role, AllTeams: in.AllTeams, PasswordHash: passwordHash}
	if member.TeamIDs, err = m.checkTeams(ctx, in.TeamIDs); err != nil {
		return member, err
	}
	if err := checkMember(ctx, member); err != nil {
		return member, err
	}
	err = m.insertMember(ctx, &member)
	return member, err
}

func (m *Module) insertMember(ctx context.Context, member *ports.Member) error {
	member.Email = strings.ToLower(member.Email)
	err := m.Store.InsertMember(ctx, member)
	if core.Is(err, core.Conflict) {
		return core.Errorf(core.Conflict, "An account with the email address %s already exists, and an account belongs to one firm.", member.Email)
	}
	return err
}

var updateMember = op.Spec{
	Name: "update_member", Title: "Change a member",
	Description: "Changes a member's name, role or teams, or disables them. Only an owner can change an owner or admin, and the last owner stays.",
	Kind:        op.Write, Areas: op.In(core.AreaSettings), Overwrites: true, Safeguard: true,
}

type updateMemberInput struct {
	UserID   string                   `json:"user_id" is:"required"`
	Name     core.Optional[string]    `json:"name" is:"keep"`
	Role     core.Optional[core.Role] `json:"role" is:"keep"`
	TeamIDs  core.Optional[[]string]  `json:"team_ids"`
	AllTeams core.Optional[bool]      `json:"all_teams" is:"keep" doc:"False limits the member to their own teams' claims."`
	Disabled core.Optional[bool]      `json:"disabled" is:"keep"`
}

func (m *Module) updateMember(ctx context.Context, in updateMemberInput) (member ports.Member, err error) {
	if err := op.SafeguardOnly(ctx, in, updateMemberInput{UserID: in.UserID, Disabled: core.Some(true)}); err != nil {
		return member, err
	}
	// Under this lock two owners cannot each remove the other.
	if _, err := m.Store.LockFirm(ctx); err != nil {
		return member, err
	}
	if member, err = m.Store.LockMember(ctx, in.UserID); err != nil {
		return member, err
	}
	if err := checkMember(ctx, member); err != nil {
		return member, err
	}
	formerRole := member.Role
	in.Name.Apply(&member.Name)
	in.Role.Apply(&member.Role)
	in.TeamIDs.Apply(&member.TeamIDs)
	in.AllTeams.Apply(&member.AllTeams)
	in.Disabled.Apply(&member.Disabled)
	if member.TeamIDs, err = m.checkTeams(ctx, member.TeamIDs); err != nil {
		return member, err
	}
	if err := checkMember(ctx, member); err != nil {
		return member, err
	}
	if err := m.Store.UpdateMember(ctx, &member); err != nil {
		return member, err
	}
	if member.Disabled {
		if err := m.Store.RevokeTokens(ctx, member.ID); err != nil {
			return member, err
		}
	}
	if member.Disabled || (member.Role != formerRole && member.Role != core.Owner) {
		if err := m.Store.WithdrawConsents(ctx, member.ID); err != nil {
			return member, err
		}
	}
	if err := m.endPersonalBots(ctx, member); err != nil {
		return member, err
	}
	members, err := m.Store.Members(ctx)
	if err == nil && !slices.ContainsFunc(members, func(other ports.Member) bool { return other.Role == core.Owner && !other.Disabled }) {
		err = core.Errorf(core.Conflict, "The firm must keep an active owner. Make someone else an owner first.")
	}
	return member, err
}

// checkMember holds a member, as they are or would become, against who is asking.
func checkMember(ctx context.Context, member ports.Member) error {
	if err := member.CheckManager(core.ActorOf(ctx)); err != nil {
		return err
	}
	if member.Senior() && !member.AllTeams { // they could lift the limit themselves
		return core.Invalidf("all_teams", "must be true for an owner or admin")
	}
	return nil
}
