package ports

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
)

// Contact is a person or business that the firm deals with.
type Contact struct {
	core.Record
	FirstName  string `json:"first_name"`
	MiddleName string `json:"middle_name"`
	LastName   string `json:"last_name"`
	Company    string `json:"company"`
	Email      string `json:"email"`
	Phone      string `json:"phone"`
	Address
	Notes string `json:"notes,omitempty"`

	// The search text and the keys that find duplicates are derived when saving.
	SearchText string `json:"-" audit:"-"`
	PersonKeys
}

// Name is the person's full name, or else the company's.
func (c Contact) Name() string {
	if name := core.JoinWords(" ", c.FirstName, c.MiddleName, c.LastName); name != "" {
		return name
	}
	return c.Company
}

// Contacts keeps the firm's contacts.
type Contacts interface {
	Get(ctx context.Context, id string) (Contact, error)
	// Add stores a new contact and fills in its id.
	Add(ctx context.Context, contact *Contact) error
	// Save stores changes. The claims that the contact is the policyholder of follow.
	// Each is announced as updated, but for the claim that the caller is itself saving, if any.
	Save(ctx context.Context, contact *Contact, savingClaimID string) error
	// Duplicates returns other contacts in reach with the same name, email or phone.
	Duplicates(ctx context.Context, contact Contact) ([]Duplicate, error)
	// SetPolicyholder records the party on a claim, in place of any earlier one.
	SetPolicyholder(ctx context.Context, claim Claim, contactID string) error
}
