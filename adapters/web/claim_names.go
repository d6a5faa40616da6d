package web

import "cmp"

// claimName is what a claim is known by.
type claimName struct {
	ID               string `json:"id"`
	ClaimNumber      string `json:"claim_number"`
	PolicyholderName string `json:"policyholder_name"`
}

const noPolicyholder = "No policyholder yet"

// Name is what people call the claim.
func (c claimName) Name() string { return cmp.Or(c.PolicyholderName, noPolicyholder) }
