package firms

import (
	"context"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// Directory finds callers across all firms. Each lookup returns nil for one
// that is unknown or disabled.
type Directory interface {
	BotByKeyHash(ctx context.Context, hash string) (*core.Actor, error)
	BotByID(ctx context.Context, id string) (*core.Actor, error)
	MemberByEmail(ctx context.Context, email string) (*core.Actor, error)
	MemberByID(ctx context.Context, id string) (*core.Actor, error)
	FirmByID(ctx context.Context, id string) (core.Firm, error)
	FirmIDs(ctx context.Context) ([]string, error)
}

// Actors implements ports.Actors.
type Actors struct{ Directory Directory }

// ByKey implements ports.Actors.
func (a Actors) ByKey(ctx context.Context, key string) (*core.Actor, error) {
	if strings.HasPrefix(key, ports.AccessTokenPrefix) {
		return nil, core.Errorf(core.Unauthorized, "An OAuth access token works only on the MCP endpoint. Send a bot's key here.")
	}
	actor, err := a.Directory.BotByKeyHash(ctx, hashKey(key))
	return known(actor, err, "This key is not valid: it may have been replaced, or its bot disabled. An owner of the firm can issue another.")
}

// ByEmail implements ports.Actors.
func (a Actors) ByEmail(ctx context.Context, email string) (*core.Actor, error) {
	actor, err := a.Directory.MemberByEmail(ctx, strings.ToLower(strings.TrimSpace(email)))
	return known(actor, err, "No active member has that email address.")
}

// ByID implements ports.Actors.
func (a Actors) ByID(ctx context.Context, kind core.ActorKind, id string) (*core.Actor, error) {
	find := a.Directory.MemberByID
	if kind == core.Bot {
		find = a.Directory.BotByID
	}
	actor, err := find(ctx, id)
	return known(actor, err, "That account is no longer active.")
}

// System implements ports.Actors.
func (a Actors) System(ctx context.Context, firmID string) (*core.Actor, error) {
	firm, err := a.Directory.FirmByID(ctx, firmID)
	return core.SystemActor(firm), err
}

// FirmIDs implements ports.Actors.
func (a Actors) FirmIDs(ctx context.Context) ([]string, error) { return a.Directory.FirmIDs(ctx) }

func known(actor *core.Actor, err error, refusal string) (*core.Actor, error) {
	if err == nil && actor == nil {
		return nil, core.Errorf(core.Unauthorized, "%s", refusal)
	}
	return actor, err
}
