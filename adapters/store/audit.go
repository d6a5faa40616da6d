package store

import (
	"context"
	"strings"
	"time"
	"uuid"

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
	if f.Areas != nil {
		patterns := make([]any, len(f.Areas))
		for i, area := range f.Areas {
			patterns[i] = changeIn(area)
		}
		q = q.Where("(FALSE"+strings.Repeat(" OR changes LIKE ?", len(patterns))+")", patterns...)
	}
	return paginate(q, auditTable, listing{page: f.Page, order: newestFirst}, func(entry *ports.AuditEntry) (time.Time, string) {
		return entry.CreatedAt, entry.ID
	})
}

// changeIn matches the JSON of a ports.Change in an area. Quotes in people's text are escaped, so that cannot pass for one.
func changeIn(area core.Area) string {
	if area == "" {
		return `%"entity_id":"` + strings.Repeat("_", len(uuid.Nil().String())) + `","action":"%`
	}
	return `%"area":"` + string(area) + `","action":"%`
}
