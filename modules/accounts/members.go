package accounts

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

var listAccounts = op.Spec{
	Name: "list_accounts", Title: "List members' accounts",
	Description: "Every member, with whether they have chosen a password, use two-step sign-in, or hold an unused link.",
	Kind:        op.Read, Areas: op.In(core.AreaSettings),
}

type memberAccount struct {
	ports.Member
	HasPassword   bool       `json:"has_password"`
	TwoStep       bool       `json:"two_step"`
	LinkExpiresAt *time.Time `json:"link_expires_at"`
}

func (m *Module) listAccounts(ctx context.Context, _ op.None) (page core.Page[memberAccount], err error) {
	members, err := m.Roster.Members(ctx)
	if err != nil {
		return page, err
	}
	twoSteps, err := m.Store.TwoSteps(ctx)
	if err != nil {
		return page, err
	}
	tickets, err := m.Store.Tickets(ctx)
	hasTwoStep, linkExpiry := map[string]bool{}, map[string]*time.Time{}
	for _, twoStep := range twoSteps {
		hasTwoStep[twoStep.ID] = true
	}
	for _, ticket := range tickets {
		if ticket.Purpose != secondStep {
			linkExpiry[ticket.MemberID] = &ticket.ExpiresAt
		}
	}
	rows := make([]memberAccount, len(members))
	for i, member := range members {
		rows[i] = memberAccount{member, member.PasswordHash != "", hasTwoStep[member.ID], linkExpiry[member.ID]}
	}
	return core.Whole(rows), err
}

type delivery struct {
	SendEmail bool `json:"send_email" is:"default=true" doc:"Also email the link, where the server can."`
}

type memberLink struct {
	ports.Member
	Issued
}

var inviteMember = op.Spec{
	Name: "invite_member", Title: "Invite a member",
	Description: "Adds a person and returns, this once, a link that lets them choose a password within 7 days. Only an owner can invite an owner or admin.",
	Kind:        op.Write, Areas: op.In(core.AreaSettings),
}

type inviteInput struct {
	ports.NewMember
	delivery
}

func (m *Module) inviteMember(ctx context.Context, in inviteInput) (out memberLink, err error) {
	if out.Member, err = m.Roster.AddMember(ctx, in.NewMember); err != nil {
		return out, err
	}
	out.Issued, err = m.issueLink(ctx, out.Member, invited, Ticket{IssuerID: &core.ActorOf(ctx).ID}, in.SendEmail)
	return out, err
}

var resetPassword = op.Spec{
	Name: "reset_member_password", Title: "Make a password link for a member",
	Description: "Returns, this once, a link that lets a member choose a password, in place of their earlier links. " +
		"For someone who has none yet it is a new invitation. Only an owner can reset an owner or admin.",
	Kind: op.Write, Areas: op.In(core.AreaSettings),
}

type resetInput struct {
	UserID       string `json:"user_id" is:"required"`
	ClearTwoStep bool   `json:"clear_two_step" doc:"Using the link also turns two-step sign-in off, for someone who has lost their phone and recovery codes."`
	delivery
}

func (m *Module) resetPassword(ctx context.Context, in resetInput) (out memberLink, err error) {
	actor := core.ActorOf(ctx)
	if out.Member, err = m.Roster.LockMember(ctx, in.UserID); err != nil {
		return out, err
	}
	switch err := out.CheckManager(actor); {
	case out.ID == actor.ID: // whoever found this browser signed in could take the account
		return out, core.Errorf(core.Forbidden, "Change your own password on your account page, which asks for the present one.")
	case err != nil:
		return out, err
	case out.Disabled:
		return out, core.Errorf(core.Conflict, "%s is disabled, and so cannot sign in. Enable them first.", out.Name)
	}
	out.Issued, err = m.replaceLinks(ctx, out.Member, Ticket{IssuerID: &actor.ID, ClearsTwoStep: in.ClearTwoStep}, in.SendEmail)
	return out, err
}
