// Package reports answers in one call what would take several: a claim's whole
// file, and the day's work. Each part stands for a single operation. It is read
// by the module that owns it, under the caller's access to that operation.
package reports

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Note is a note on a claim, in short.
type Note struct {
	CreatedAt  time.Time      `json:"created_at"`
	AuthorName string         `json:"author_name"`
	AuthorKind core.ActorKind `json:"author_kind"`
	Body       string         `json:"body"`
}

// Document is a file on a claim, in short.
type Document struct {
	ID           string             `json:"id"`
	FileName     string             `json:"file_name"`
	DocumentType ports.DocumentType `json:"document_type"`
	Pages        int                `json:"pages,omitempty"`
	CreatedAt    time.Time          `json:"created_at"`
}

// Party is someone on a claim other than its policyholder, in short.
type Party struct {
	ContactID string `json:"contact_id"`
	Role      string `json:"role"`
	FirstName string `json:"first_name,omitempty"`
	LastName  string `json:"last_name,omitempty"`
	Company   string `json:"company,omitempty"`
	Email     string `json:"email,omitempty"`
	Phone     string `json:"phone,omitempty"`
}

// Store reads the lists that have no rules to them, newest first.
type Store interface {
	Notes(ctx context.Context, claimID string, limit int) ([]Note, error)
	Documents(ctx context.Context, claimID string, limit int) ([]Document, error)
	Parties(ctx context.Context, claimID string, limit int) ([]Party, error)
}

// Firms is what the review needs to know of the firm.
type Firms interface {
	Members(ctx context.Context) ([]ports.Member, error)
	CheckTeam(ctx context.Context, field, id string) error
}

// Module holds the two reports.
type Module struct {
	Store      Store
	Firms      Firms
	Claims     ports.ClaimReader
	Stuck      ports.StuckClaims
	Checklists ports.Checklists
	Calendar   ports.Calendar
	Money      ports.Totals
	Tasks      ports.TaskList
	Requests   ports.RequestQueue
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{op.New(getClaimBrief, m.brief), op.New(getDailyReview, m.review)}
}
