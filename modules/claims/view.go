package claims

import (
	"context"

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
	view = v.withoutDesk(claim, policyholder)
	if claim.CarrierName != "" && !ports.Importing(ctx) { // an import shows the view to nobody
		view.Carrier.ClaimsDesk, err = v.Carriers.Desk(ctx, claim.CarrierName)
	}
	return view, err
}

func (v Viewer) withoutDesk(claim ports.Claim, policyholder *ports.Contact) ports.ClaimView {
	return ports.ClaimView{
		Claim: claim, Phase: claim.Status.Phase(), URL: v.PublicURL + "/claims/" + claim.ID, Policyholder: policyholder,
		Carrier:  ports.ClaimCarrier{Name: claim.CarrierName, ClaimNumber: claim.CarrierClaimNumber},
		Assignee: ref(claim.AssigneeID, claim.AssigneeName), Team: ref(claim.TeamID, claim.TeamName),
	}
}

func ref(id *string, name string) *core.Ref {
	if id == nil {
		return nil
	}
	return &core.Ref{ID: *id, Name: name}
}
