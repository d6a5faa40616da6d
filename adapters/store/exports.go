package store

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/exports"
	"github.com/claimdesk/claimdesk/ports"
)

// Exports implements exports.Store.
type Exports struct{}

// An export has no row of its own: the audit trail is its record.
func (Exports) Audit(ctx context.Context, export exports.Export) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	export.ID = core.NewID()
	return table[exports.Export]{noun: "export", reach: wholeFirm}.audit(h, ports.Created, nil, &export)
}
