package web

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/contacts"
	"github.com/claimdesk/claimdesk/ports"
)

func init() {
	show("/claims/:claim/details", "claim_details", claimDetails)
	show("/claims/:claim/parties", "claim_parties", claimParties)
}

type detailsView struct {
	claimFile
	// Policyholder is empty when the claim has none.
	Policyholder       ports.Contact
	AssigneeID, TeamID string
	Parties            []partyRow
}

type partyRow struct {
	contacts.Party
	Contact ports.Contact `json:"contact"`
}

func claimDetails(r *request) (v detailsView) {
	v.claimFile = openClaim(r, "Details")
	if v.Claim.Policyholder != nil {
		v.Policyholder = *v.Claim.Policyholder
	}
	if v.Claim.Assignee != nil {
		v.AssigneeID = v.Claim.Assignee.ID
	}
	if v.Claim.Team != nil {
		v.TeamID = v.Claim.Team.ID
	}
	for _, party := range r.readIf[core.Page[partyRow]]("list_claim_parties", v.args()).Data {
		if party.Role != "policyholder" {
			v.Parties = append(v.Parties, party)
		}
	}
	return v
}

type partiesView struct {
	claimFile
	Contacts []ports.Contact
}

func claimParties(r *request) (v partiesView) {
	v.claimFile = openClaim(r, "Details")
	v.Contacts = r.read[core.Page[ports.Contact]]("search_contacts", args{"query": r.Query("q"), "limit": "10"}).Data
	return v
}
