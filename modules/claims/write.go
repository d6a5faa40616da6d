package claims

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

var createClaim = op.Spec{
	Name: "create_claim", Title: "Open a claim",
	Description: "Opens a claim at intake with whatever is known, and figures its legal deadlines. Try search_claims first; the reply lists any possible_duplicates.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims), Audience: op.Tool, Route: op.Create("/claims"),
	Elsewhere: map[string]string{"status": "change_claim_status"},
}

type createInput struct {
	AssigneeID string `json:"assigned_to_user_id" doc:"From list_team_members."`
	TeamID     string `json:"assigned_to_team_id" doc:"From list_team_members. Required of a bot limited to several teams."`
	details
	nested
}

type opened struct {
	ports.ClaimView
	added
	PossibleDuplicates []ports.Duplicate `json:"possible_duplicates,omitempty"`
}

func (m *Module) create(ctx context.Context, in createInput) (out opened, err error) {
	// On a new claim an empty field means "not known", and must not empty that of a linked contact.
	in.policyholderDetails = in.withoutBlanks()
	if out.ClaimView, err = m.open(ctx, ports.Claim{}, in.AssigneeID, in.TeamID, in.details); err != nil {
		return out, err
	}
	if out.added, err = in.add(ctx, out.ID); err != nil {
		return out, err
	}
	out.PossibleDuplicates, err = m.Duplicates(ctx, out.ClaimView)
	return out, err
}

var updateClaim = op.Spec{
	Name: "update_claim", Title: "Update a claim",
	Description: "Changes a claim's fields, then re-figures its deadlines and fee. For the stage use change_claim_status; for the adjuster, assign_claim.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims), Audience: op.Tool, Route: op.Patch("/claims/{claim}"), Overwrites: true,
	Elsewhere: map[string]string{"status": "change_claim_status", assigneeField: "assign_claim", teamField: "assign_claim", "notes": "add_claim_note"},
}

type updateInput struct {
	ports.ClaimRef
	Changes struct {
		details
		ClientReportedFacts  core.Optional[string] `json:"client_reported_facts" is:"multiline,max=20000"`
		HowLossHappened      core.Optional[string] `json:"how_loss_happened" is:"multiline,max=20000"`
		AdjusterObservations core.Optional[string] `json:"adjuster_observations" is:"multiline,max=20000"`
	} `json:"changes" is:"required"`
}

func (m *Module) update(ctx context.Context, in updateInput) (ports.ClaimView, error) {
	before, err := m.Store.Find(ctx, in.Claim)
	if err != nil {
		return ports.ClaimView{}, err
	}
	claim := before
	in.Changes.ClientReportedFacts.Apply(&claim.Loss.ClientReportedFacts)
	in.Changes.HowLossHappened.Apply(&claim.Loss.HowLossHappened)
	in.Changes.AdjusterObservations.Apply(&claim.Loss.AdjusterObservations)
	policyholder, err := m.apply(ctx, in.Changes.details, &claim)
	if err != nil {
		return ports.ClaimView{}, err
	}
	if in.Changes.policyholderDetails != (policyholderDetails{}) {
		// Saving the contact may have re-indexed this claim, under our own lock.
		current, err := m.Store.Find(ctx, claim.ID)
		if err != nil {
			return ports.ClaimView{}, err
		}
		claim.Record = current.Record
	}
	return m.commitWith(ctx, &before, claim, policyholder)
}
