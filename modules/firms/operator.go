package firms

import (
	"context"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/core/password"
	"github.com/claimdesk/claimdesk/ports"
)

// NewFirm is what the operator says about a firm and its first owner.
type NewFirm = ports.NewFirm

// Founded is a new firm.
type Founded struct {
	Firm
	Owner ports.Member `json:"owner"`
}

// Found makes a firm and its owner. It is not in the catalogue, since no firm's caller may do it.
func (m *Module) Found(ctx context.Context, in NewFirm) (Founded, error) {
	id := core.NewID()
	return m.found(ctx, id, in, func(ports.Member) *core.Actor { return ports.Operator(core.Firm{ID: id}) })
}

// FoundOnWeb implements ports.Roster.
func (m *Module) FoundOnWeb(ctx context.Context, firmID string, in NewFirm) (ports.Member, error) {
	out, err := m.found(ctx, firmID, in, func(owner ports.Member) *core.Actor {
		return &core.Actor{
			Kind: core.Member, ID: owner.ID, Name: owner.Name, Firm: core.Firm{ID: firmID, Subscription: core.Active},
			Via: core.ViaWeb, Role: owner.Role, AllTeams: true,
		}
	})
	return out.Owner, err
}

func (m *Module) found(ctx context.Context, firmID string, in NewFirm, founder func(owner ports.Member) *core.Actor) (Founded, error) {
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
		ID:   firmID,
		Name: in.Name, Timezone: in.Timezone, StuckAfterDays: 14,
		MCPEnabled: true, MCPHTTPEnabled: true, MCPStdioEnabled: true, PriceWeights: map[string]int{},
		Subscription: core.Active,
		Owner: ports.Member{
			Record: core.Record{ID: core.NewID()},
			Name:   in.OwnerName, Email: in.OwnerEmail, Role: core.Owner, AllTeams: true, TeamIDs: []string{},
		},
	}
	if out.Owner.PasswordHash, err = password.Hash(ctx, in.Password); err != nil {
		return Founded{}, err
	}
	err = m.Runner.Write(ctx, founder(out.Owner), &op.Spec{Name: "create_firm"}, func(ctx context.Context) error {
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
	err = m.Runner.Write(ctx, ports.Operator(core.Firm{ID: in.FirmID}), &op.Spec{Name: "set_subscription"}, func(ctx context.Context) (err error) {
		if firm, err = m.Store.LockFirm(ctx); err != nil {
			return err
		}
		firm.Subscription = in.State
		return m.Store.UpdateFirm(ctx, &firm)
	})
	return firm, err
}
