package ports

import (
	"context"
	"io"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// DocumentType is what a document is.
type DocumentType string

// The types that rules refer to. Values lists them all.
const (
	RepresentationAgreement DocumentType = "representation_agreement"
	LetterOfRepresentation  DocumentType = "letter_of_representation"
	OtherDocument           DocumentType = "other"
)

// Values implements core.Enum.
func (DocumentType) Values() []string {
	return []string{
		"policy", "letter_of_representation", "carrier_letter", "denial_letter", "payment_letter", "check",
		"estimate", "photo", "invoice", "report", "proof_of_loss", "appraisal_letter", "attorney_letter",
		"mold_report", "engineering_report", "mitigation_invoice", "plumbing_invoice", "settlement_offer",
		"appraisal_demand", "representation_agreement", "w9_form", "other",
	}
}

// Document is a file on a claim. Its bytes never change.
type Document struct {
	core.Record
	OnClaim
	FileName     string       `json:"file_name"`
	MimeType     string       `json:"mime_type"`
	DocumentType DocumentType `json:"document_type"`
	SizeBytes    int64        `json:"size_bytes"`
	SHA256       string       `json:"sha256" gorm:"column:sha256"`
	Author       core.Party   `json:"author" gorm:"embedded;embeddedPrefix:author_"`
	Reading      Reading      `json:"reading" gorm:"embedded;embeddedPrefix:reading_"`
	// SearchText holds the name and type. The store sets it.
	SearchText string `json:"-" audit:"-"`
	// Rereads counts the times that a person asked for it to be read again.
	Rereads   int         `json:"-"`
	DeletedAt *time.Time  `json:"deleted_at,omitempty"`
	DeletedBy *core.Party `json:"deleted_by,omitempty" gorm:"serializer:json"`
}

// ReadingStatus is how far reading a document has come.
type ReadingStatus string

// A photo, a scan and a kind of file that is only stored are all without text.
const (
	ReadingQueued ReadingStatus = "queued"
	ReadingDone   ReadingStatus = "read"
	WithoutText   ReadingStatus = "without_text"
	ReadingFailed ReadingStatus = "failed"
)

// Reading is what came of reading a document. It is nobody's act, so it is not audited.
type Reading struct {
	Status ReadingStatus `json:"status" audit:"-"`
	Reason string        `json:"reason,omitempty" audit:"-"`
	Pages  int           `json:"pages" audit:"-"`
	// Damaged marks a file that nobody could open, unlike one that is only locked or too big.
	Damaged bool   `json:"damaged" audit:"-"`
	Format  Format `json:"-" audit:"-"`
}

// NewDocument is a file to be put on a claim.
type NewDocument struct {
	Claim    OnClaim
	FileName string
	// MimeType is worked out from the content when it is empty.
	MimeType     string
	DocumentType DocumentType
	Content      io.Reader
}

// Documents keeps files. Deleted ones do not exist as far as it tells.
type Documents interface {
	// OnClaim returns a document, or refuses the named input field unless it is one of this claim's.
	OnClaim(ctx context.Context, field, claimID, documentID string) (Document, error)
	// FiledTypes lists the types that a claim has a usable document of.
	FiledTypes(ctx context.Context, claimID string) ([]DocumentType, error)
	// Open returns the bytes of a document that OnClaim returned. It needs no
	// call in the context, and must not be used inside a transaction.
	Open(ctx context.Context, document Document) (io.ReadSeekCloser, error)
	// Stage stores a file's bytes, in a prepare step. Unless File follows, they are swept away.
	Stage(ctx context.Context, file NewDocument) (Document, error)
	// File puts what Stage returned on its claim, in the handler's transaction.
	File(ctx context.Context, staged Document) (Document, error)
}
