package firms

import (
	"context"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// NewFirm is what the operator says about a firm and its first owner.
type NewFirm struct {
	Name       string `json:"name" is:"required"`
	Timezone   string `json:"timezone,omitempty" is:"default=America/New_York"`
	OwnerName  string `json:"owner_name,omitempty"`
	OwnerEmail string `json:"owner_email" is:"required,email,max=320"`
	// With no Password the owner can act only through the admin command.
	Password string `json:"password,omitempty" is:"secret,min=8,max=256"`
}

// Founded is a new firm.
type Founded struct {
	Firm
	Owner ports.Member `json:"owner"`
}

// operator is whoever runs the server. What they do is audited in the firm that it affects.
func operator(firmID string) *core.Actor {
	actor := core.SystemActor(core.Firm{ID: firmID})
	actor.Name, actor.Via = "Operator", core.ViaCLI
	return actor
}

// Found makes a firm and its owner. It is not in the catalogue, since no firm's caller may do it.
func (m *Module) Found(ctx context.Context, in NewFirm) (Founded, error) {
	in, err := op.Check(in)
	if err != nil {
		return Founded{}, err
	}
	if err := checkZone(in.Timezone); err != nil {
		return Founded{}, err
	}
	if in.OwnerName == "" {
		in.OwnerName, _, _ = strings.Cut(in.OwnerEmail, "@")
	}
	out := Founded{
		Firm: Firm{
			Record:       core.Record{ID: core.NewID()},
			Settings:     ports.Settings{Name: in.Name, Timezone: in.Timezone, MCPEnabled: true, MCPHTTPEnabled: true, StuckAfterDays: 14},
			Subscription: core.Active,
		},
		Owner: ports.Member{
			Name: in.OwnerName, Email: in.OwnerEmail, Role: core.Owner, AllTeams: true, TeamIDs: []string{},
			PasswordHash: hashPassword(in.Password),
		},
	}
	err = m.Runner.Write(ctx, operator(out.ID), &op.Spec{Name: "create_firm"}, func(ctx context.Context) error {
		if err := m.Store.InsertFirm(ctx, &out.Firm); err != nil {
			return err
		}
		return m.insertMember(ctx, &out.Owner)
	})
	return out, err
}

// Subscribe is the operator's change to a firm's subscription.
type Subscribe struct {
	FirmID string            `json:"firm" is:"required"`
	State  core.Subscription `json:"state" is:"required"`
}

// SetSubscription makes a firm active, read-only or inactive.
func (m *Module) SetSubscription(ctx context.Context, in Subscribe) (firm Firm, err error) {
	if in, err = op.Check(in); err != nil {
		return firm, err
	}
	err = m.Runner.Write(ctx, operator(in.FirmID), &op.Spec{Name: "set_subscription"}, func(ctx context.Context) (err error) {
		if firm, err = m.Store.LockFirm(ctx); err != nil {
			return err
		}
		firm.Subscription = in.State
		return m.Store.UpdateFirm(ctx, &firm)
	})
	return firm, err
}
