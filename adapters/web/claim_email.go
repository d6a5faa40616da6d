package web

import (
	"cmp"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/email"
)

func init() { show("/claims/:claim/email", "claim_email", claimEmail) }

type claimEmailView struct {
	claimFile
	Setup       email.Setup
	Emails      core.Page[email.Email]
	Attachments documentPicker
}

func claimEmail(r *request) (v claimEmailView) {
	v.claimFile = openClaim(r, "Email and letters")
	v.Setup = r.read[email.Setup]("get_email_setup", nil)
	v.Emails = r.read[core.Page[email.Email]]("list_claim_emails", args{"claim": v.Claim.ID, "cursor": r.Query("cursor"), "limit": "10"})
	v.Attachments = pickDocuments(r, v.Claim.ID)
	return v
}

// Subject starts an email, naming the claim as the carrier knows it.
func (v claimEmailView) Subject() string {
	subject := "Claim " + cmp.Or(v.Claim.Carrier.ClaimNumber, v.Claim.Number)
	if v.Claim.Policyholder == nil {
		return subject
	}
	return core.JoinWords(", ", subject, v.Claim.Policyholder.Name())
}

// AttachedTo lists the documents that went with an email.
func (claimEmailView) AttachedTo(sent email.Email) (ids []string) {
	for _, attachment := range sent.Attachments {
		ids = append(ids, attachment.DocumentID)
	}
	return ids
}
