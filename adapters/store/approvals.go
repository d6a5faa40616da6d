package store

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/approvals"
	"github.com/claimdesk/claimdesk/ports"
)

var requestTable = table[ports.Request]{name: "requests", noun: "approval request", reach: byClaim, area: core.AreaApprovals}

var toldTable = table[approvals.Told]{name: "approval_notices", noun: "approval notice", reach: wholeFirm, unaudited: true}

// Approvals implements approvals.Store and approvals.NoticeStore.
type Approvals struct{}

func (Approvals) Get(ctx context.Context, id string) (ports.Request, error) {
	return requestTable.get(ctx, id)
}

// requestsOfKinds keeps the filter's kinds, each on the teams that it is shown for.
func requestsOfKinds(ctx context.Context, f approvals.Filter) ([]filter, error) {
	filters := []filter{anyOf("kind", f.Kinds)}
	for kind, scope := range f.Reach {
		if scope.Covers(core.CallOf(ctx).Scope) {
			continue
		}
		claim, err := claimTable.query(core.Confine(ctx, scope), where("claims.id = requests.claim_id"))
		if err != nil {
			return nil, err
		}
		filters = append(filters, where("(kind <> ? OR EXISTS (?))", kind, claim.Select("1")))
	}
	return filters, nil
}

func (Approvals) List(ctx context.Context, f approvals.Filter) (core.Page[ports.Request], error) {
	filters, err := requestsOfKinds(ctx, f)
	if err != nil {
		return core.Page[ports.Request]{}, err
	}
	filters = append(filters, anyOf("status", f.Status))
	if f.RequesterID != "" {
		filters = append(filters, where("requester_id = ?", f.RequesterID))
	}
	if !f.FiledBy.IsZero() {
		filters = append(filters, where("created_at > ? AND created_at <= ?", f.FiledAfter, f.FiledBy))
	}
	return requestTable.page(ctx, listing{page: f.Page, order: newestFirst}, filters...)
}

func (Approvals) PendingIDs(ctx context.Context, requesterID string) (ids []string, err error) {
	q, err := requestTable.query(ctx, where("requester_id = ? AND status = ?", requesterID, ports.RequestPending))
	if err != nil {
		return nil, err
	}
	// By claim, as their locks are taken. It is an expression, or SQLite would walk the whole firm's index by claim.
	err = q.Order("claim_id || ''").Pluck("id", &ids).Error
	return ids, err
}

func (Approvals) Insert(ctx context.Context, r *ports.Request) error {
	return requestTable.insert(ctx, r)
}
func (Approvals) Update(ctx context.Context, r *ports.Request) error {
	return requestTable.update(ctx, r)
}

func (Approvals) AllTold(ctx context.Context) ([]approvals.Told, error) { return toldTable.list(ctx) }

func (Approvals) SaveTold(ctx context.Context, told *approvals.Told) error {
	if told.ID == "" {
		return toldTable.insert(ctx, told)
	}
	return toldTable.update(ctx, told)
}
