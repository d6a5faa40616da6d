package ports

import (
	"context"
	"encoding/json"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// RequestKind is what a request asks for.
type RequestKind string

// The things that need a person's approval.
const (
	EmailRequest    RequestKind = "email"
	DeletionRequest RequestKind = "document_deletion"
	PaymentRequest  RequestKind = "payment"
)

// Operation names the people-only operation that approving runs.
func (k RequestKind) Operation() string {
	switch k {
	case EmailRequest:
		return "send_claim_email"
	case DeletionRequest:
		return "delete_document"
	default:
		return "record_payment"
	}
}

// RequestStatus is what became of a request.
type RequestStatus string

// A failed request was approved, but what it asked for could not be done.
const (
	RequestPending   RequestStatus = "pending"
	RequestApproved  RequestStatus = "approved"
	RequestRejected  RequestStatus = "rejected"
	RequestFailed    RequestStatus = "failed"
	RequestCancelled RequestStatus = "cancelled"
)

// Values implements core.Enum.
func (RequestStatus) Values() []string {
	return core.Names(RequestPending, RequestApproved, RequestRejected, RequestFailed, RequestCancelled)
}

// Request is something that was asked for and waits on, or has had, a person's decision.
type Request struct {
	core.Record
	OnClaim
	Kind    RequestKind   `json:"kind"`
	Status  RequestStatus `json:"status"`
	Summary string        `json:"summary"`
	URL     string        `json:"url" gorm:"-"`
	// Payload is the frozen input of the kind's operation.
	Payload json.RawMessage `json:"payload" gorm:"serializer:json"`
	// Warnings are what the approver should know, as things stood at filing.
	Warnings      []string        `json:"warnings" gorm:"serializer:json"`
	Result        json.RawMessage `json:"result" gorm:"serializer:json" audit:"-"`
	FailureReason *string         `json:"failure_reason"`
	RequestedBy   core.Party      `json:"requested_by" gorm:"embedded;embeddedPrefix:requester_"`
	DecidedBy     *core.Party     `json:"decided_by" gorm:"serializer:json"`
	DecidedAt     *time.Time      `json:"decided_at"`
	Note          string          `json:"note"`
}

// Filing is a request to be put before a person.
type Filing struct {
	Kind    RequestKind
	Claim   OnClaim
	Summary string
	// Payload is the input of the kind's operation, as JSON. It is checked again at approval.
	Payload  json.RawMessage
	Warnings []string
}

// Approvals keeps requests.
//
// When the approved operation refuses, the request fails with that reason. If
// the refusal lists core.Error.Missing, it is a question for the approver
// instead, and the request stays pending until they answer it.
type Approvals interface {
	File(ctx context.Context, filing Filing) (Request, error)
	// CancelAll withdraws the pending requests of a bot that is being disabled.
	CancelAll(ctx context.Context, botID string) error
}
