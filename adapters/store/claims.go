package store

import (
	"context"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/claims"
	"github.com/claimdesk/claimdesk/ports"
)

var (
	claimAssignee = nameOf("members", "claims", "assignee_id", "assignee_name")
	claimTable    = table[ports.Claim]{
		name: "claims", noun: "claim", reach: byTeam, area: core.AreaClaims,
		derived: claimAssignee + ", " + nameOf("teams", "claims", "team_id", "team_name"),
	}
	claimRowColumns = `claims.id, updated_at, claim_number, status, policyholder_name, carrier_name, loss_type, loss_date,
		loss_address_line1, loss_address_line2, loss_city, loss_state, loss_postal_code, ` + claimAssignee
)

// Claims implements claims.Store, and so ports.ClaimLookup.
type Claims struct{}

func claimCalled(idOrNumber string) filter {
	if number := strings.ToUpper(idOrNumber); strings.HasPrefix(number, "CC-") {
		return where("claim_number = ?", number)
	}
	return where("id = ?", idOrNumber)
}

func (Claims) Find(ctx context.Context, idOrNumber string) (ports.Claim, error) {
	return claimTable.find(ctx, claimCalled(idOrNumber))
}

func (Claims) Locate(ctx context.Context, idOrNumber string) (claim ports.OnClaim, err error) {
	q, err := claimTable.query(ctx, claimCalled(idOrNumber))
	if err != nil {
		return claim, err
	}
	if err = q.Select("id AS claim_id, claim_number").Find(&claim).Error; err == nil && claim.ClaimID == "" {
		err = core.NoSuch(claimTable.noun)
	}
	return claim, err
}

func (Claims) Search(ctx context.Context, f claims.Filter) (core.Page[ports.Claim], error) {
	return pageOfClaims(ctx, f)
}

func (Claims) Quiet(ctx context.Context, f claims.Filter, since time.Time) (core.Page[ports.Claim], error) {
	return pageOfClaims(ctx, f, where(`updated_at < ? AND NOT EXISTS (SELECT 1 FROM audit_entries a
		WHERE a.firm_id = claims.firm_id AND a.claim_id = claims.id AND a.created_at >= ? AND a.actor_kind <> ?)`, since, since, core.System))
}

func pageOfClaims(ctx context.Context, f claims.Filter, filters ...filter) (core.Page[ports.Claim], error) {
	if f.Query+f.AssigneeID+f.TeamID == "" {
		filters = append(filters, inStatus(claimTable.name, f.Status))
	} else { // another index narrows more
		filters = append(filters, anyOf("status", f.Status))
	}
	if f.AssigneeID != "" {
		filters = append(filters, where("assignee_id = ?", f.AssigneeID))
	}
	if f.TeamID != "" {
		filters = append(filters, where("team_id = ?", f.TeamID))
	}
	if f.UpdatedSince != nil {
		filters = append(filters, where("updated_at > ?", *f.UpdatedSince))
	}
	return claimTable.page(ctx, listing{page: f.PageQuery, order: changedFirst, search: f.Query, columns: claimRowColumns}, filters...)
}

func (Claims) Resembling(ctx context.Context, c ports.Claim, policyholderIDs []string) ([]ports.Claim, error) {
	return claimTable.sharing(ctx, c.ID,
		key{"carrier_claim_key", []string{c.CarrierClaimKey}}, key{"address_key", []string{c.AddressKey}},
		key{"policy_key", []string{c.PolicyKey}}, key{"policyholder_id", policyholderIDs})
}

func (Claims) OpeningOperations(ctx context.Context, c ports.Claim) (names []string, err error) {
	h, err := readHandle(ctx)
	if err == nil {
		err = h.scoped(auditTable, wholeFirm, where("claim_id = ? AND created_at = ?", c.ID, c.CreatedAt)).Pluck("operation", &names).Error
	}
	return names, err
}

func (Claims) NextNumber(ctx context.Context) (int64, error) { return nextNumber(ctx, "claim") }
func (Claims) Insert(ctx context.Context, claim *ports.Claim) error {
	return claimTable.insert(ctx, claim)
}
func (Claims) Update(ctx context.Context, claim *ports.Claim) error {
	return claimTable.update(ctx, claim)
}
