package store

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/inspections"
	"github.com/claimdesk/claimdesk/ports"
)

var inspectionTable = table[inspections.Inspection]{
	name: "inspections", noun: "inspection", reach: byClaim, area: core.AreaClaims,
	derived: nameOf("members", "inspections", "attendee_id", "attendee_name"),
}

// Inspections implements inspections.Store.
type Inspections struct{}

func (Inspections) Get(ctx context.Context, id string) (inspections.Inspection, error) {
	return inspectionTable.get(ctx, id)
}

func (Inspections) OfClaim(ctx context.Context, claimID string, page core.PageQuery) (core.Page[inspections.Inspection], error) {
	return inspectionTable.page(ctx, listing{page: page, order: newestFirst}, where("claim_id = ?", claimID))
}

func (Inspections) AnyCompleted(ctx context.Context, claimID string) (bool, error) {
	n, err := inspectionTable.count(ctx, where("claim_id = ? AND status = ?", claimID, ports.Completed))
	return n > 0, err
}

func (Inspections) Insert(ctx context.Context, i *inspections.Inspection) error {
	return inspectionTable.insert(ctx, i)
}

func (Inspections) Update(ctx context.Context, i *inspections.Inspection) error {
	return inspectionTable.update(ctx, i)
}
