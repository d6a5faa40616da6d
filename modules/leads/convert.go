package leads

import (
	"context"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

var convertLead = op.Spec{
	Name: "convert_lead", Title: "Convert a lead",
	Description: "Opens a claim from a lead, with the lead as its policyholder. It happens once. " +
		"What a claim has no field for goes into its adjuster_observations.",
	Kind:     op.Write,
	Areas:    op.In(core.AreaLeads, core.AreaClaims, core.AreaContacts),
	Audience: op.Bots, Route: op.Create("/leads/{lead_id}/conversion"),
}

type convertInput struct {
	leadRef
	ContactID  string `json:"policyholder_contact_id" doc:"An existing contact to use, for a returning client. Otherwise one is made."`
	AssigneeID string `json:"assigned_to_user_id" doc:"The claim's adjuster. The lead's assignee if not given."`
	TeamID     string `json:"assigned_to_team_id" doc:"Required of a caller limited to several teams."`
	op.DryRun
}

type conversion struct {
	Lead
	Claim ports.ClaimView `json:"claim"`
	// PossibleDuplicates are claims that resemble the new one, which have a claim number, and then contacts that resemble its policyholder.
	PossibleDuplicates []ports.Duplicate `json:"possible_duplicates,omitempty"`
}

func (m *Module) convert(ctx context.Context, in convertInput) (out conversion, err error) {
	lead, err := m.unconverted(ctx, in.LeadID)
	if err != nil {
		return out, err
	}
	// The state picks the deadlines and the fee cap, so it is neither dropped nor guessed at.
	if lead.StateOfLoss != "" && core.StateName(lead.StateOfLoss) == "" {
		return out, core.Invalidf("state_of_loss", "(%s) is not a US state or territory: correct it with update_lead, then convert", lead.StateOfLoss)
	}
	policyholder, err := m.policyholder(ctx, lead, in.ContactID)
	if err != nil {
		return out, err
	}
	if in.AssigneeID == "" && lead.AssigneeID != nil {
		member, err := m.Firms.Member(ctx, *lead.AssigneeID)
		if err != nil {
			return out, err
		}
		if !member.Disabled {
			in.AssigneeID = member.ID
		}
	}
	if out.Claim, err = m.Claims.Open(ctx, ports.NewClaim{
		PolicyholderID: policyholder.ID, AssigneeID: in.AssigneeID, TeamID: in.TeamID,
		Property: lead.property(), Loss: lossOf(lead, policyholder, core.Zone(ctx)),
	}); err != nil {
		return out, err
	}
	lead.Status, lead.StatusNote, lead.ClaimID, lead.ClaimNumber = Converted, "", &out.Claim.ID, &out.Claim.Number
	if err := m.Store.Update(ctx, &lead); err != nil {
		return out, err
	}
	claims, err := m.Claims.Duplicates(ctx, out.Claim)
	if err != nil {
		return out, err
	}
	contacts, err := m.Contacts.Duplicates(ctx, policyholder)
	out.Lead, out.PossibleDuplicates = lead, slices.Concat(claims, contacts)
	return out, err
}

func (m *Module) policyholder(ctx context.Context, lead Lead, contactID string) (contact ports.Contact, err error) {
	if contactID == "" {
		contact = ports.Contact{FirstName: lead.FirstName, LastName: lead.LastName, Email: lead.Email, Phone: lead.Phone}
		err = m.Contacts.Add(ctx, &contact)
	} else if contact, err = m.Contacts.Get(ctx, contactID); core.Is(err, core.NotFound) {
		err = core.Invalidf("policyholder_contact_id", "must be a contact's id, from search_contacts; leave it out to make one from the lead")
	}
	return contact, err
}

// maxClaimDescription is shorter than what a lead may say of the damage.
const maxClaimDescription = 5000

// lossOf carries over all that the lead said and that the policyholder's contact does not.
func lossOf(lead Lead, policyholder ports.Contact, zone *time.Location) ports.Loss {
	loss := ports.Loss{Type: lead.LossType, Date: lead.EstimatedLossDate, Description: lead.DamageDescription}
	if utf8.RuneCountInString(loss.Description) > maxClaimDescription {
		loss.Description, loss.ClientReportedFacts = "", loss.Description
	}
	var lines []string
	add := func(label, value, alreadyKept string) {
		if value != "" && value != alreadyKept {
			lines = append(lines, label+": "+value)
		}
	}
	add("Name", lead.name(), policyholder.Name())
	add("Email", lead.Email, policyholder.Email)
	add("Phone", lead.Phone, policyholder.Phone)
	add("Source", lead.Source, "")
	add("Prefers contact by", lead.PreferredContactMethod, "")
	add("Property type", lead.PropertyType, "")
	if lead.EstimatedLossDate != nil {
		add("Date of loss", lead.EstimatedLossDate.String()+", an estimate. Confirm it, since deadlines run from it.", "")
	}
	if lead.FollowUpAt != nil {
		add("Follow up", lead.FollowUpAt.In(zone).Format("2006-01-02 3:04 PM MST"), "")
	}
	add("Last status", lead.StatusNote, "")
	add("Notes", lead.Notes, "")
	if len(lines) > 0 {
		loss.AdjusterObservations = "From the lead\n" + core.JoinWords("\n", lines...)
	}
	return loss
}
