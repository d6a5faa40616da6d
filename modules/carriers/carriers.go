// Package carriers knows the insurers: a directory that all firms share, under
// each firm's own contacts and the names that only it has used.
package carriers

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Own is what one firm knows of a carrier. It says nothing of claims, so it is open to every team.
type Own struct {
	core.Record
	Name    string
	NameKey string `audit:"-"`
	ports.ClaimsDesk
	Notes string
}

// Store keeps the firm's own entries.
type Store interface {
	All(ctx context.Context) ([]Own, error)
	WithKeys(ctx context.Context, keys []string) ([]Own, error)
	// Ensure locks and returns the entry with the key. If there is none it adds one, with only the name.
	Ensure(ctx context.Context, key, name string) (Own, error)
	// Update also changes the firm's ports.CarriersStamp.
	Update(ctx context.Context, own *Own) error
}

// Module implements ports.Carriers and the operations on carriers.
type Module struct {
	Store     Store
	Directory *Directory

	desks sync.Map // deskKey to stampedDesk
}

type deskKey struct{ firmID, spelling string }

type stampedDesk struct {
	ports.ClaimsDesk
	stamp ports.CarriersStamp
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{op.New(searchCarriers, m.search), op.New(listFirmCarriers, m.listOwn), op.New(saveCarrierContact, m.save)}
}

// Use implements ports.Carriers. A former name stays, since it is the one on the policy.
func (m *Module) Use(ctx context.Context, spelling string) (string, error) {
	e, listed := m.Directory.find(spelling)
	key := keyOf(spelling)
	if listed {
		return e.names[e.place(key)].spelling, nil
	}
	own, err := m.own(ctx, e)
	if err == nil && own.ID == "" {
		own, err = m.Store.Ensure(ctx, key, spelling)
	}
	return own.Name, err
}

// Desk implements ports.Carriers.
func (m *Module) Desk(ctx context.Context, spelling string) (ports.ClaimsDesk, error) {
	e, _ := m.Directory.find(spelling)
	own, err := m.own(ctx, e)
	return over(own.ClaimsDesk, e.desk), err
}

// DeskAt implements ports.Carriers.
func (m *Module) DeskAt(ctx context.Context, spelling string, stamp ports.CarriersStamp) (ports.ClaimsDesk, error) {
	key := deskKey{core.ActorOf(ctx).Firm.ID, spelling}
	kept, _ := m.desks.Load(key)
	if known, ok := kept.(stampedDesk); ok && known.stamp == stamp {
		return known.ClaimsDesk, nil
	}
	desk, err := m.Desk(ctx, spelling)
	if err == nil {
		key.spelling = strings.Clone(spelling) // as given, these may be parts of a whole claim's text
		m.desks.Store(key, stampedDesk{desk, ports.CarriersStamp(strings.Clone(string(stamp)))})
	}
	return desk, err
}

// own returns the firm's entry for a carrier, or an empty one. It may have been saved before the carrier was renamed.
func (m *Module) own(ctx context.Context, e *entry) (Own, error) {
	keys := make([]string, len(e.names))
	for i, n := range e.names {
		keys[i] = n.key
	}
	rows, err := m.Store.WithKeys(ctx, keys)
	return e.choose(rows), err
}

// choose picks, of a firm's entries for the carrier, the one under its newest name.
func (e *entry) choose(rows []Own) Own {
	if len(rows) == 0 {
		return Own{}
	}
	return slices.MinFunc(rows, func(a, b Own) int { return e.place(a.NameKey) - e.place(b.NameKey) })
}

func (e *entry) place(key string) int {
	return slices.IndexFunc(e.names, func(n name) bool { return n.key == key })
}

// over takes each detail from the first desk, and from the second where the first has none.
func over(first, second ports.ClaimsDesk) ports.ClaimsDesk {
	return ports.ClaimsDesk{
		ClaimsPhone:          cmp.Or(first.ClaimsPhone, second.ClaimsPhone),
		ClaimsEmail:          cmp.Or(first.ClaimsEmail, second.ClaimsEmail),
		ClaimsFax:            cmp.Or(first.ClaimsFax, second.ClaimsFax),
		ClaimsMailingAddress: cmp.Or(first.ClaimsMailingAddress, second.ClaimsMailingAddress),
	}
}
