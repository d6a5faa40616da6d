package accounts

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/core/password"
	"github.com/claimdesk/claimdesk/ports"
)

var getAccount = op.Spec{
	Name: "get_my_account", Title: "Show your account",
	Description: "Your name, email address and role, and whether two-step sign-in is on.",
	Kind:        op.Read, Areas: ownAccount,
}

// Account is a member as they see themselves.
type Account struct {
	ports.Member
	TwoStep           bool `json:"two_step"`
	RecoveryCodesLeft int  `json:"recovery_codes_left"`
}

func (m *Module) getAccount(ctx context.Context, _ op.None) (account Account, err error) {
	if account.Member, err = m.Roster.Member(ctx, core.ActorOf(ctx).ID); err != nil {
		return account, err
	}
	twoStep, err := m.Store.TwoStep(ctx, account.ID)
	if twoStep != nil {
		account.TwoStep, account.RecoveryCodesLeft = true, len(twoStep.RecoveryCodes)
	}
	return account, err
}

// confirmation is in the input of whatever a stolen session must not be enough for.
type confirmation struct {
	CurrentPassword string `json:"current_password" is:"required,secret,max=256"`
}

func (c confirmation) confirm(ctx context.Context, m *Module) error {
	actor := core.ActorOf(ctx)
	if actor.Credential == "" { // with no password, only the admin command can act as them
		return nil
	}
	refusal := core.Invalidf("current_password", "is wrong")
	return m.checkPassword(ctx, actor, c.CurrentPassword, refusal, m.allowance(confirmations, actor.ID))
}

type confirmable interface {
	confirm(ctx context.Context, m *Module) error
}

// confirming is the prepare step of an operation whose input has a confirmation.
func confirming[In confirmable](m *Module) func(context.Context, In) (op.None, error) {
	return func(ctx context.Context, in In) (op.None, error) { return op.None{}, in.confirm(ctx, m) }
}

var changePassword = op.Spec{
	Name: "change_my_password", Title: "Change your password",
	Description: "Sets a new password, and ends all your sessions and unused links.",
	Kind:        op.Write, Areas: ownAccount,
}

type changePasswordInput struct {
	confirmation
	NewPassword string  `json:"new_password" is:"required,secret,min=8,max=256"`
	NewSession  *Client `json:"new_session" doc:"Starts a fresh session for the browser that asks, so that it stays signed in."`
}

// PasswordChange carries the fresh session, if one was asked for.
type PasswordChange struct {
	SessionID string `json:"session_id,omitempty"`
	Session   string `json:"session,omitempty" is:"secret"`
	Mark      string `json:"mark,omitempty" is:"secret"`
}

func (m *Module) prepareNewPassword(ctx context.Context, in changePasswordInput) (string, error) {
	if err := in.confirm(ctx, m); err != nil {
		return "", err
	}
	return password.Hash(ctx, in.NewPassword)
}

func (m *Module) changePassword(ctx context.Context, in changePasswordInput, hash string) (PasswordChange, error) {
	member, err := m.lockSelf(ctx)
	if err == nil {
		err = m.setPassword(ctx, member, hash)
	}
	if err != nil || in.NewSession == nil {
		return PasswordChange{}, err
	}
	fresh, err := m.letIn(ctx, hash, *in.NewSession)
	return PasswordChange{SessionID: SessionID(fresh.Session), Session: fresh.Session, Mark: fresh.Mark}, err
}

func (m *Module) setPassword(ctx context.Context, member ports.Member, hash string) error {
	if err := m.Roster.SetPasswordHash(ctx, &member, hash); err != nil {
		return err
	}
	return m.Store.SignOutEverywhere(ctx, member.ID)
}
