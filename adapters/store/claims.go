package store

import (
	"cmp"
	"context"
	"database/sql"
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
	claimSummaries = table[claims.Summary]{name: claimTable.name, noun: claimTable.noun, reach: claimTable.reach, derived: claimAssignee}
)

// Claims implements claims.Store, and so ports.ClaimLookup.
type Claims struct{}

func claimCalled(idOrNumber string) filter {
	if number := strings.ToUpper(idOrNumber); strings.HasPrefix(number, "CC-") {
		return where("claims.claim_number = ?", number)
	}
	return where("claims.id = ?", idOrNumber)
}

func (Claims) Find(ctx context.Context, idOrNumber string) (ports.Claim, error) {
	return claimTable.find(ctx, claimCalled(idOrNumber))
}

func (Claims) Read(ctx context.Context, idOrNumber string) (claim ports.Claim, policyholder *ports.Contact, _ error) {
	h, err := readHandle(ctx)
	if err != nil {
		return claim, nil, err
	}
	var contact ports.Contact
	filters := []filter{claimCalled(idOrNumber), join("LEFT JOIN contacts ON contacts.firm_id = claims.firm_id AND contacts.id = claims.policyholder_id")}
	err = h.selectRows(contactTable.columns(h)+", "+claimTable.columns(h), claimTable.name, claimTable.reach, filters, "", func(rows *sql.Rows) error {
		return scanPair(ctx, rows, &contact, &claim)
	})
	switch {
	case err != nil:
		return claim, nil, claimTable.wrap(err)
	case claim.ID == "":
		return claim, nil, core.NoSuch(claimTable.noun)
	case contact.ID == "":
		return claim, nil, nil
	}
	return claim, &contact, nil
}

func (Claims) Locate(ctx context.Context, idOrNumber string) (ports.OnClaim, error) {
	found, err := shortRows[ports.OnClaim](ctx, claimTable, "id AS claim_id, claim_number", claimCalled(idOrNumber))
	if len(found) == 0 {
		return ports.OnClaim{}, cmp.Or(err, error(core.NoSuch(claimTable.noun)))
	}
	return found[0], err
}

func (Claims) Search(ctx context.Context, f claims.Filter) (core.Page[claims.Summary], error) {
	return pageOfClaims(ctx, f)
}

func (Claims) Quiet(ctx context.Context, f claims.Filter, since time.Time) (core.Page[claims.Summary], error) {
	return pageOfClaims(ctx, f, where(`updated_at < ? AND NOT EXISTS (SELECT 1 FROM audit_entries a
		WHERE a.firm_id = claims.firm_id AND a.claim_id = claims.id AND a.created_at >= ? AND a.actor_kind <> ?)`, since, since, core.System))
}

func pageOfClaims(ctx context.Context, f claims.Filter, filters ...filter) (core.Page[claims.Summary], error) {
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
	return claimSummaries.pageBy(ctx, listing{page: f.PageQuery, order: changedFirst, search: f.Query}, filters,
		func(c *claims.Summary) (time.Time, string) { return c.UpdatedAt, c.ID })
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
