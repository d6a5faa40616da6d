package accounts

import (
	"context"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/core/password"
)

// SecondStepLifetime is how long a right password waits for its code.
const SecondStepLifetime = 10 * time.Minute

// Credentials are what a sign-in form holds.
type Credentials struct {
	Email    string `json:"email" is:"required,max=320"`
	Password string `json:"password" is:"required,secret,max=256"`
	// Mark is from an earlier Admission to this browser, if there was one.
	Mark string `json:"-"`
}

// Admission is a session, or else the ticket that SecondStep turns into one.
type Admission struct {
	Session string
	// Mark is for the browser to keep after it signs out. It has attempts of its
	// own, so that a stranger's guessing cannot lock the member out of it.
	Mark   string
	Ticket string
}

var errWrongPassword = core.Errorf(core.Unauthorized, "That email address and password do not match an account.")

// SignIn checks a password. An unknown address costs the same, and gets the same answers, as a wrong password.
func (m *Module) SignIn(ctx context.Context, sent Credentials, client Client) (admission Admission, err error) {
	in, err := op.Check(sent)
	if err != nil {
		return admission, err
	}
	email := strings.ToLower(in.Email)
	member, err := m.Directory.MemberByEmail(ctx, email)
	if err != nil {
		return admission, err
	}
	if member == nil {
		member = &core.Actor{}
	}
	allowances := []Allowance{
		m.allowance(passwordsFromAddress, client.network()),
		m.allowance(passwordsFromOnePlace, email+" "+client.network()),
		m.allowance(passwordsForAccount, email),
	}
	if same(sent.Mark, m.mark(member.ID, member.Credential)) {
		allowances = []Allowance{m.allowance(passwordsKnownBrowser, sent.Mark)}
	}
	if err := m.checkPassword(ctx, member, in.Password, errWrongPassword, allowances...); err != nil {
		return admission, err
	}
	return m.enter(ctx, member, client)
}

func (m *Module) enter(ctx context.Context, member *core.Actor, client Client) (admission Admission, err error) {
	err = m.write(ctx, member, "sign_in", func(ctx context.Context) error {
		if _, err := m.lockSelf(ctx); err != nil {
			return err
		}
		admission, err = m.admit(ctx, member.Credential, client)
		return err
	})
	return admission, err
}

func (m *Module) checkPassword(ctx context.Context, member *core.Actor, typed string, refusal error, allowances ...Allowance) error {
	return m.guess(ctx, func() error {
		right, err := password.Matches(ctx, member.Credential, typed)
		if err == nil && !right {
			return refusal
		}
		return err
	}, allowances...)
}

// mark lapses with the password, so a browser that had the old one loses its standing.
func (m *Module) mark(memberID, passwordHash string) string {
	return m.sign("known browser", memberID, passwordHash)
}

// admit lets in a caller whose password is settled, as far as their second step if they have one.
func (m *Module) admit(ctx context.Context, passwordHash string, client Client) (admission Admission, err error) {
	id := core.ActorOf(ctx).ID
	twoStep, err := m.Store.TwoStep(ctx, id)
	switch {
	case err != nil:
	case twoStep != nil:
		admission.Ticket, err = m.issue(ctx, id, &Ticket{Purpose: secondStep}, SecondStepLifetime)
	default:
		admission, err = m.letIn(ctx, passwordHash, client)
	}
	return admission, err
}

func (m *Module) letIn(ctx context.Context, passwordHash string, client Client) (Admission, error) {
	session, err := m.startSession(ctx, client)
	return Admission{Session: session, Mark: m.mark(core.ActorOf(ctx).ID, passwordHash)}, err
}

var errSignInLapsed = core.Errorf(core.Unauthorized, "That sign-in has timed out. Enter your password again.")

// SecondStep finishes a sign-in with an authenticator's code or a recovery code.
func (m *Module) SecondStep(ctx context.Context, token, code string, client Client) (admission Admission, err error) {
	member, ticket, err := m.ticket(ctx, token, errSignInLapsed, secondStep)
	if err != nil {
		return admission, err
	}
	finish := func(ctx context.Context) error {
		if _, err := m.lockTicket(ctx, ticket.ID, errSignInLapsed); err != nil {
			return err
		}
		if err := m.useCode(ctx, code); err != nil {
			return err
		}
		if err := m.Store.RemoveTicket(ctx, &ticket); err != nil {
			return err
		}
		admission, err = m.letIn(ctx, member.Credential, client)
		return err
	}
	err = m.guess(ctx, func() error { return m.write(ctx, member, "sign_in", finish) }, m.allowance(secondSteps, member.ID))
	return admission, err
}
