// Package accounts lets people in.
package accounts

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Store keeps the accounts of the caller's firm.
type Store interface {
	InsertSession(ctx context.Context, session *Session) error
}

// Directory does what comes before a firm is known.
type Directory interface {
	MemberBySession(ctx context.Context, hash string) (*core.Actor, Session, error)
	TouchSession(ctx context.Context, hash string, seenAt, expiresAt time.Time) error
}

// Module implements ports.Sessions.
type Module struct {
	Store     Store
	Directory Directory
	Runner    *op.Runner
}

// StartSession signs a member in with no password, for whoever already holds the database.
func (m *Module) StartSession(ctx context.Context, member *core.Actor) (token string, err error) {
	err = m.write(ctx, member, "sign_in", func(ctx context.Context) (err error) {
		token, err = m.startSession(ctx, Client{})
		return err
	})
	return token, err
}

func (m *Module) write(ctx context.Context, member *core.Actor, name string, work func(context.Context) error) error {
	self := *member
	self.Via, self.Firm.Subscription = core.ViaWeb, core.Active
	return m.Runner.Write(ctx, &self, &op.Spec{Name: name, Kind: op.Write, Areas: op.In(core.AreaAccount)}, work)
}
