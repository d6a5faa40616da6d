package accounts

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// firstRunToken is derived rather than stored, so a restart, or another replica, prints the same link.
func (m *Module) firstRunToken() string { return m.sign("first run", m.InstallationID) }

// AwaitsFirstRun reports whether the server has no firm yet.
func (m *Module) AwaitsFirstRun(ctx context.Context) (bool, error) {
	firms, err := m.Actors.FirmIDs(ctx)
	return err == nil && len(firms) == 0, err
}

// FirstRunLink returns the link that makes the server's first firm, or "" once it has one.
func (m *Module) FirstRunLink(ctx context.Context) (string, error) {
	if empty, err := m.AwaitsFirstRun(ctx); !empty {
		return "", err
	}
	return m.PublicURL + FirstRunPath + m.firstRunToken(), nil
}

var errNoFirstRun = core.Errorf(core.NotFound, "This set-up link is wrong or has been used already.")

// CheckFirstRun refuses any token but that of a link that still works.
func (m *Module) CheckFirstRun(ctx context.Context, token string) error {
	empty, err := m.AwaitsFirstRun(ctx)
	if err == nil && (!empty || !same(token, m.firstRunToken())) {
		return errNoFirstRun
	}
	return err
}

// FirstRun makes the first firm and signs its owner in.
func (m *Module) FirstRun(ctx context.Context, token string, in ports.NewFirm, client Client) (admission Admission, err error) {
	if err := m.CheckFirstRun(ctx, token); err != nil {
		return admission, err
	}
	// Here the password is required, which it is not for the operator.
	withoutPassword := in
	withoutPassword.Password = ""
	_, badFirm := op.Check(withoutPassword)
	_, badPassword := op.Check(chosenPassword{in.Password})
	if err := core.Gather(badFirm, badPassword); err != nil {
		return admission, err
	}
	// The firm takes the installation's id, so of two people who race, the database admits one.
	owner, err := m.Roster.FoundOnWeb(ctx, m.InstallationID, in)
	if core.Is(err, core.Conflict) {
		return admission, errNoFirstRun
	} else if err != nil {
		return admission, err
	}
	actor, err := m.Actors.ByID(ctx, core.Member, owner.ID)
	if err != nil {
		return admission, err
	}
	return m.enter(ctx, actor, client)
}
