package ports

import "context"

// Inspections keeps visits to the property.
type Inspections interface {
	// AnyCompleted reports whether the claim has a completed inspection.
	AnyCompleted(ctx context.Context, claimID string) (bool, error)
}
