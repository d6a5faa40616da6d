package ports

import (
	"context"
	"time"
)

// HeldEmail was waiting to go when the backup that has since been restored was taken.
type HeldEmail struct {
	ID          string    `json:"id"`
	To          string    `json:"to"`
	Subject     string    `json:"subject"`
	ClaimID     *string   `json:"claim_id"`
	ClaimNumber string    `json:"claim_number,omitempty"`
	CreatedAt   time.Time `json:"created_at"`
}

// HeldMail is the firm's email that a restore has kept back, of every team.
type HeldMail interface {
	// Held lists the oldest first.
	Held(ctx context.Context) ([]HeldEmail, error)
	// Release queues, or fails, the one with an id, or with "" all of them. It returns how many.
	Release(ctx context.Context, id string, discard bool) (int, error)
}

// HeldEvents is the same for webhook deliveries.
type HeldEvents interface {
	CountHeld(ctx context.Context) (int, error)
	Release(ctx context.Context, discard bool) (int, error)
}
