package claims

import (
	"context"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// Viewer implements ports.ClaimViewer. It stands apart from Module so that contacts, which come first, can have it.
type Viewer struct {
	Carriers  ports.Carriers
	PublicURL string
}

// View implements ports.ClaimViewer.
func (v Viewer) View(ctx context.Context, claim ports.Claim, policyholder *ports.Contact) (view ports.ClaimView, err error) {
	claim.Policy.DeductibleAmount = deductibleAmount(claim.Policy)
	view = ports.ClaimView{
		Claim: claim, Phase: claim.Status.Phase(), URL: v.PublicURL + "/claims/" + claim.ID, Policyholder: policyholder,
		Carrier:  ports.ClaimCarrier{Name: claim.CarrierName, ClaimNumber: claim.CarrierClaimNumber},
		Assignee: ref(claim.AssigneeID, claim.AssigneeName), Team: ref(claim.TeamID, claim.TeamName),
	}
	if claim.CarrierName != "" && !ports.Importing(ctx) { // an import shows the view to nobody
		view.Carrier.ClaimsDesk, err = v.Carriers.Desk(ctx, claim.CarrierName)
	}
	return view, err
}

func ref(id *string, name string) *core.Ref {
	if id == nil {
		return nil
	}
	return &core.Ref{ID: *id, Name: name}
}

// deductibleAmount reads a deductible as written: dollars, or a percent of the dwelling limit.
func deductibleAmount(policy ports.Policy) *core.Money {
	if strings.HasSuffix(policy.Deductible, "%") {
		if percent, err := core.ParsePercent(policy.Deductible); err == nil && policy.DwellingLimit() != nil {
			return new(percent.Of(*policy.DwellingLimit()))
		}
	} else if amount, err := core.ParseMoney(policy.Deductible); err == nil && amount >= 0 {
		return &amount
	}
	return nil
}
