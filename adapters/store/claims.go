package store

import (
	"cmp"
	"context"
	"database/sql"
	"strings"
	"sync"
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

// wholeColumns selects a claim's view, by whether it is for SQLite. What records are only found by is left out.
var wholeColumns = sync.OnceValue(func() map[bool]string {
	selecting := func(embedded bool) string {
		return layoutFor[ports.Contact]().selecting(selection{contactTable.name, embedded}, "search_text", "name_key", "email_key", "phone_key") + ", NULL AS " + nextStruct + ", " +
			layoutFor[ports.Claim]().selecting(selection{claimTable.name, embedded}, "search_text", "search_lacks", "name_order", "address_key", "carrier_claim_key", "policy_key") +
			", " + claimTable.derived + ", (SELECT carriers_stamp FROM firms WHERE firms.id = claims.firm_id) AS carriers_stamp"
	}
	return map[bool]string{true: selecting(true), false: selecting(false)}
})

func (Claims) Read(ctx context.Context, idOrNumber string) (*claims.Whole, error) {
	h, err := readHandle(ctx)
	if err != nil {
		return nil, err
	}
	whole := &claims.Whole{Policyholder: &ports.Contact{}}
	filters := []filter{claimCalled(idOrNumber), join("LEFT JOIN contacts ON contacts.firm_id = claims.firm_id AND contacts.id = claims.policyholder_id")}
	err = h.selectRows(wholeColumns()[h.conn.pool.embedded], claimTable.name, claimTable.reach, filters, "", func(rows *sql.Rows) error {
		return scanPair(ctx, rows, whole.Policyholder, whole)
	})
	switch {
	case err != nil:
		return nil, claimTable.wrap(err)
	case whole.ID == "":
		return nil, core.NoSuch(claimTable.noun)
	case whole.Policyholder.ID == "":
		whole.Policyholder = nil
	}
	return whole, nil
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
	among := "TRUE"
	if c.FileNumber != "" {
		among = "file_number = ''"
	}
	return claimTable.sharing(ctx, c.ID, among,
		key{"carrier_claim_key", []string{c.CarrierClaimKey}}, key{"address_key", []string{c.AddressKey}},
		key{"policy_key", []string{c.PolicyKey}}, key{"policyholder_id", policyholderIDs})
}

func (Claims) NextNumber(ctx context.Context) (int64, error) { return nextNumber(ctx, "claim") }
func (Claims) Insert(ctx context.Context, claim *ports.Claim) error {
	t := claimTable
	if claim.AssigneeID == nil && claim.TeamID == nil { // there are no names to read back
		t.derived = ""
	}
	return t.insert(ctx, claim)
}
func (Claims) Update(ctx context.Context, claim *ports.Claim) error {
	return claimTable.update(ctx, claim)
}
