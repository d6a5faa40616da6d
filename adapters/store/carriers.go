package store

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/carriers"
	"github.com/claimdesk/claimdesk/ports"
)

var carrierTable = table[carriers.Own]{name: "carriers", noun: "carrier", reach: wholeFirm, area: core.AreaCarriers}

// Carriers implements carriers.Store.
type Carriers struct{}

func (Carriers) All(ctx context.Context) ([]carriers.Own, error) { return carrierTable.list(ctx) }

func (Carriers) WithKeys(ctx context.Context, keys []string) ([]carriers.Own, error) {
	return carrierTable.list(ctx, where("name_key IN ?", keys))
}

func (Carriers) Ensure(ctx context.Context, key, name string) (own carriers.Own, err error) {
	h, err := writeHandle(ctx)
	if err != nil {
		return own, err
	}
	// Two claims may bring the same new carrier at once, and neither should fail for it.
	added := h.orm.Exec(`INSERT INTO carriers (id, firm_id, version, created_at, updated_at, name_key, name)
		VALUES (?, ?, 1, ?, ?, ?, ?) ON CONFLICT (firm_id, name_key) DO NOTHING`, core.NewID(), h.firmID(), h.call.Now, h.call.Now, key, name)
	if added.Error != nil {
		return own, carrierTable.wrap(added.Error)
	}
	if own, err = carrierTable.find(ctx, where("name_key = ?", key)); err != nil || added.RowsAffected == 0 {
		return own, err
	}
	return own, carrierTable.audit(h, ports.Created, nil, &own)
}

func (Carriers) Update(ctx context.Context, own *carriers.Own) error {
	h, err := writeHandle(ctx)
	if err == nil {
		err = carrierTable.update(ctx, own)
	}
	if err != nil {
		return err
	}
	// A count would come round again after a rollback.
	return h.scoped("firms", wholeFirm, where("id = ?", h.firmID())).Update("carriers_stamp", core.NewID()).Error
}
