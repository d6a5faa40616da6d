package web

import (
	"cmp"
	"slices"

	"github.com/claimdesk/claimdesk/core"
)

// claimName is what a claim is known by.
type claimName struct {
	ID               string `json:"id"`
	ClaimNumber      string `json:"claim_number"`
	PolicyholderName string `json:"policyholder_name"`
}

const (
	noPolicyholder = "No policyholder yet"
	// maxNamed is the most ids that a filter takes.
	maxNamed = 100
)

// Name is what people call the claim.
func (c claimName) Name() string { return cmp.Or(c.PolicyholderName, noPolicyholder) }

// nameClaims learns, in one read, whose claims a page of rows is about. Templates then ask ClaimCalled.
func (r *request) nameClaims[Row any](rows []Row, claimOf func(Row) string) {
	var ids []string
	for _, row := range rows {
		if id := claimOf(row); id != "" && len(ids) < maxNamed && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return
	}
	in := args{"filters": `{"id_in":` + list(ids...) + `}`, "limit": text(len(ids))}
	r.claims = append(r.claims, r.readIf[core.Page[claimName]]("search_claims", in).Data...)
}

// ClaimCalled is a claim's policyholder and number. For one that nameClaims did not find, it has only the number given.
func (r *request) ClaimCalled(id any, number string) claimName {
	if i := slices.IndexFunc(r.claims, func(claim claimName) bool { return claim.ID == text(id) }); i >= 0 {
		return r.claims[i]
	}
	return claimName{ClaimNumber: number}
}
