package ports

import "context"

// ClaimsDesk is how to reach a carrier about a claim.
type ClaimsDesk struct {
	ClaimsPhone          string `json:"claims_phone"`
	ClaimsEmail          string `json:"claims_email"`
	ClaimsFax            string `json:"claims_fax"`
	ClaimsMailingAddress string `json:"claims_mailing_address"`
}

// Carriers is the directory of insurers, under the firm's own contacts for them.
type Carriers interface {
	// Use returns the spelling to store on a claim: the directory's or the firm's
	// where the name matches one. A new name joins the firm's carriers.
	Use(ctx context.Context, name string) (string, error)
	// Desk returns the firm's details for a stored name, and the directory's where it has none.
	Desk(ctx context.Context, name string) (ClaimsDesk, error)
	// DeskAt is Desk for a caller who has just read the stamp, which mostly spares a query.
	DeskAt(ctx context.Context, name string, stamp CarriersStamp) (ClaimsDesk, error)
}

// CarriersStamp takes a value that it has never had whenever the firm changes a carrier's details.
type CarriersStamp string
