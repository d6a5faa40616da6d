package accounts

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/core/password"
	"github.com/claimdesk/claimdesk/ports"
)

// Where links lead. The token follows.
const (
	InvitationPath = "/invitation/"
	ResetPath      = "/reset-password/"
	FirstRunPath   = "/setup/"
)

// linkKind is one occasion for a link.
type linkKind struct {
	purpose  Purpose
	path     string
	lifetime time.Duration
	// In the email, %[1]s is the firm's name and %[2]s whoever asked.
	subject, opening, closing string
}

var (
	invited = linkKind{
		Invitation, InvitationPath, 7 * 24 * time.Hour, "Join %[1]s on Claimdesk",
		"%[2]s has invited you to work with %[1]s on Claimdesk. Choose a password to get started:",
		"The link works once, within 7 days.",
	}
	resetForThem = linkKind{
		Reset, ResetPath, 24 * time.Hour, "Choose a new password for %[1]s",
		"%[2]s has made you a link to choose a new Claimdesk password at %[1]s:",
		"The link works once, within a day. Your password stays the same until you use it.",
	}
	forgotten = linkKind{
		Reset, ResetPath, time.Hour, "Reset your password for %[1]s",
		"Someone asked to reset your Claimdesk password at %[1]s. If it was you, choose a new one:",
		"The link works once, within an hour. If it was not you, do nothing: your password stays the same.",
	}
)

// Issued is a link, on the one occasion that it is shown.
type Issued struct {
	Link      string    `json:"link" is:"secret"`
	ExpiresAt time.Time `json:"expires_at"`
	Emailed   bool      `json:"emailed"`
}

func (m *Module) issueLink(ctx context.Context, member ports.Member, kind linkKind, ticket Ticket, email bool) (Issued, error) {
	ticket.Purpose = kind.purpose
	token, err := m.issue(ctx, member.ID, &ticket, kind.lifetime)
	out := Issued{Link: m.PublicURL + kind.path + token, ExpiresAt: ticket.ExpiresAt, Emailed: email && m.Mail.Configured()}
	if err != nil || !out.Emailed {
		return out, err
	}
	by := core.ActorOf(ctx)
	return out, m.Mail.Queue(ctx, ports.Notice{
		To: member.Email, Subject: fmt.Sprintf(kind.subject, by.Firm.Name),
		Body: strings.Join([]string{"Hello " + member.Name + ",", fmt.Sprintf(kind.opening, by.Firm.Name, by.Name), out.Link, kind.closing}, "\n\n") + "\n",
	})
}

// ResetAsOperator makes a link for any active member, in place of their earlier ones. It is for an owner who is locked out.
func (m *Module) ResetAsOperator(ctx context.Context, email string, clearTwoStep bool) (out Issued, err error) {
	actor, err := m.Actors.ByEmail(ctx, email)
	if err != nil {
		return out, err
	}
	err = m.Runner.Write(ctx, ports.Operator(actor.Firm), &resetPassword, func(ctx context.Context) error {
		member, err := m.Roster.LockMember(ctx, actor.ID)
		if err == nil {
			out, err = m.replaceLinks(ctx, member, Ticket{ClearsTwoStep: clearTwoStep}, false)
		}
		return err
	})
	return out, err
}

func (m *Module) replaceLinks(ctx context.Context, member ports.Member, ticket Ticket, email bool) (Issued, error) {
	if err := m.Store.RemoveTickets(ctx, member.ID); err != nil {
		return Issued{}, err
	}
	if member.PasswordHash == "" {
		return m.issueLink(ctx, member, invited, ticket, email)
	}
	return m.issueLink(ctx, member, resetForThem, ticket, email)
}

// forgotTakes is far longer than the work, whose time would tell who has an account.
const forgotTakes = 400 * time.Millisecond

// Forgot emails a reset link if the address has an account, and answers alike if
// it has none. Anyone can ask, so earlier links are left as they are.
func (m *Module) Forgot(ctx context.Context, email string, client Client) error {
	if !m.Mail.Configured() {
		return core.Errorf(core.Conflict, "This server cannot send email. Ask an owner or admin of your firm for a reset link.")
	}
	in, err := op.Check(struct {
		Email string `json:"email" is:"required,email,max=320"`
	}{email})
	if err != nil {
		return err
	}
	if err := m.Directory.Spend(ctx, m.Runner.Now(), []Allowance{m.allowance(resetsFromAddress, client.network())}); err != nil {
		return err
	}
	done := time.After(forgotTakes)
	err = m.emailReset(ctx, in.Email)
	<-done
	if core.IsFault(err) {
		return err
	}
	return nil // any refusal is about the account
}

func (m *Module) emailReset(ctx context.Context, email string) error {
	actor, err := m.Actors.ByEmail(ctx, email)
	if err != nil {
		return err
	}
	if err := m.Directory.Spend(ctx, m.Runner.Now(), []Allowance{m.allowance(resetsForAccount, actor.ID)}); err != nil {
		return err
	}
	return m.write(ctx, actor, "request_password_reset", func(ctx context.Context) error {
		member, err := m.lockSelf(ctx)
		if err == nil {
			_, err = m.issueLink(ctx, member, forgotten, Ticket{}, true)
		}
		return err
	})
}

// Link is what the holder of an invitation or reset is shown.
type Link struct {
	Purpose           Purpose
	Firm, Name, Email string

	member *core.Actor
	ticket Ticket
}

var errLinkLapsed = core.Errorf(core.NotFound, "The link has expired, or was used or replaced.")

// OpenLink does not use the link up, since mail scanners follow links too.
func (m *Module) OpenLink(ctx context.Context, token string) (Link, error) {
	actor, ticket, err := m.ticket(ctx, token, errLinkLapsed, Invitation, Reset)
	if err != nil {
		return Link{}, err
	}
	var member ports.Member
	if err := m.Runner.Read(ctx, actor, &readTicket, func(ctx context.Context) (err error) {
		member, err = m.Roster.Member(ctx, actor.ID)
		return err
	}); err != nil {
		return Link{}, err
	}
	if err := m.checkIssuer(ctx, ticket, member); err != nil {
		return Link{}, err
	}
	return Link{Purpose: ticket.Purpose, Firm: actor.Firm.Name, Name: member.Name, Email: member.Email, member: actor, ticket: ticket}, nil
}

// checkIssuer refuses a link that its maker could not make today. They saw it, and
// must not come back by it after leaving, or once its member has become an owner.
func (m *Module) checkIssuer(ctx context.Context, ticket Ticket, member ports.Member) error {
	if ticket.IssuerID == nil {
		return nil
	}
	issuer, err := m.Actors.ByID(ctx, core.Member, *ticket.IssuerID)
	if err == nil {
		issuer.Firm.Subscription = core.Active
		err = m.Runner.Read(ctx, issuer, &resetPassword, func(context.Context) error { return member.CheckManager(issuer) })
	}
	if err != nil && !core.IsFault(err) {
		return errLinkLapsed
	}
	return err
}

type chosenPassword struct {
	Password string `json:"password" is:"required,secret,min=8,max=256"`
}

// UseLink sets the member's password and ends their sessions and other links. Two-step sign-in still applies.
func (m *Module) UseLink(ctx context.Context, token, newPassword string, client Client) (admission Admission, err error) {
	link, err := m.OpenLink(ctx, token)
	if err != nil {
		return admission, err
	}
	in, err := op.Check(chosenPassword{newPassword})
	if err != nil {
		return admission, err
	}
	hash, err := password.Hash(ctx, in.Password)
	if err != nil {
		return admission, err
	}
	name := "reset_password"
	if link.Purpose == Invitation {
		name = "accept_invitation"
	}
	err = m.write(ctx, link.member, name, func(ctx context.Context) error {
		member, err := m.lockTicket(ctx, link.ticket.ID, errLinkLapsed)
		if err == nil {
			err = m.setPassword(ctx, member, hash)
		}
		if err == nil && link.ticket.ClearsTwoStep {
			err = m.Store.RemoveTwoStep(ctx, member.ID)
		}
		if err == nil {
			admission, err = m.admit(ctx, hash, client)
		}
		return err
	})
	return admission, err
}
