package store

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/audit"
	"github.com/claimdesk/claimdesk/ports"
)

const auditTable = "audit_entries"

// Audit implements audit.Store.
type Audit struct{}

func (Audit) List(ctx context.Context, f audit.Filter) (core.Page[ports.AuditEntry], error) {
	h, err := readHandle(ctx)
	if err != nil {
		return core.Page[ports.AuditEntry]{}, err
	}
	q := h.scoped(auditTable, byClaim) // a caller limited to teams sees only entries on their claims
	if f.ClaimID != "" {
		q = q.Where("claim_id = ?", f.ClaimID)
	}
	if f.ActorID != "" {
		q = q.Where("actor_id = ?", f.ActorID)
	}
	return paginate(q, auditTable, listing{page: f.Page, order: newestFirst}, func(entry *ports.AuditEntry) (time.Time, string) {
		return entry.CreatedAt, entry.ID
	})
}
