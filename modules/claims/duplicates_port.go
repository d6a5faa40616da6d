package claims

import (
	"context"

	"github.com/claimdesk/claimdesk/ports"
)

// Duplicates implements ports.Claims.
func (m *Module) Duplicates(ctx context.Context, claim ports.ClaimView) ([]ports.Duplicate, error) {
	return m.duplicates(ctx, claim)
}
