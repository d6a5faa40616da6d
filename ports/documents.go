package ports

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
)

// DocumentType is what a document is.
type DocumentType string

// The types that rules refer to. Values lists them all.
const (
	RepresentationAgreement DocumentType = "representation_agreement"
	LetterOfRepresentation  DocumentType = "letter_of_representation"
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
	Author       core.Party   `json:"author" gorm:"embedded;embeddedPrefix:author_"`
}

// Documents keeps files. Deleted ones do not exist as far as it tells.
type Documents interface {
	// OnClaim returns a document, or refuses the named input field unless it is one of this claim's.
	OnClaim(ctx context.Context, field, claimID, documentID string) (Document, error)
	// FiledTypes lists the types that a claim has a usable document of.
	FiledTypes(ctx context.Context, claimID string) ([]DocumentType, error)
}
