package claims

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

var importClaim = op.Spec{
	Name: "import_claim", Title: "Import a claim",
	Description: "Brings in a claim from another system, at the stage that it had there and with the money already paid. It passes no checklist and sends no webhook, and is refused if it looks like a claim that is here, unless both have file numbers.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims, core.AreaSignoffs),
}

type closeReason string

// Values implements core.Enum.
func (closeReason) Values() []string {
	return []string{"settled", "denied", "withdrawn", "duplicate", "other"}
}

type importInput struct {
	FileNumber  string      `json:"file_number" is:"max=100" doc:"Its number in the old system. Search finds it."`
	Status      ports.Stage `json:"status" is:"default=intake"`
	ClosedAt    *time.Time  `json:"closed_at" is:"past,startofday" doc:"Kept for a closed or canceled claim."`
	CloseReason closeReason `json:"close_reason" doc:"Kept for a closed or canceled claim."`
	AssigneeID  string      `json:"assigned_to_user_id"`
	TeamID      string      `json:"assigned_to_team_id"`
	details
	Company              string      `json:"policyholder_company" doc:"For a new policyholder that is a business."`
	CoInsureds           []coInsured `json:"co_insureds" is:"max=10"`
	ClientReportedFacts  string      `json:"client_reported_facts" is:"multiline,max=20000"`
	HowLossHappened      string      `json:"how_loss_happened" is:"multiline,max=20000"`
	AdjusterObservations string      `json:"adjuster_observations" is:"multiline,max=20000"`
	ports.OpeningMoney
	Note string `json:"note" is:"multiline,max=20000" doc:"Becomes the claim's first note."`
}

type coInsured struct {
	FirstName  string `json:"first_name" is:"max=100"`
	MiddleName string `json:"middle_name" is:"max=100"`
	LastName   string `json:"last_name" is:"max=100"`
	Company    string `json:"company"`
}

type imported struct {
	ID          string `json:"id"`
	ClaimNumber string `json:"claim_number"`
}

func (m *Module) importOne(ctx context.Context, in importInput) (out imported, err error) {
	ctx = ports.WithImport(ctx)
	claim := in.standing()
	if in.policyholderDetails = in.withoutBlanks(); in.Company != "" && in.PolicyholderContactID == "" {
		business := ports.Contact{
			Company: in.Company, FirstName: in.FirstName.Value, MiddleName: in.MiddleName.Value, LastName: in.LastName.Value,
			Email: in.Email.Value, Phone: in.Phone.Value,
		}
		if err := m.Contacts.Add(ctx, &business); err != nil {
			return out, err
		}
		claim.PolicyholderID, in.policyholderDetails = &business.ID, policyholderDetails{}
	}
	view, err := m.open(ctx, claim, in.AssigneeID, in.TeamID, in.details)
	if err != nil {
		return out, err
	}
	if err := m.refuseTwin(ctx, view.Claim, in.PolicyholderContactID); err != nil {
		return out, err
	}
	if in.OpeningMoney != (ports.OpeningMoney{}) {
		if err := core.RequireOn(ctx, claim.TeamID, core.AreaMoney, core.Write); err != nil {
			return out, err
		}
		if err := m.Money.BringForward(ctx, view.Claim, in.OpeningMoney); err != nil {
			return out, err
		}
	}
	for _, other := range in.CoInsureds {
		if err := m.addCoInsured(ctx, view.ID, other); err != nil {
			return out, err
		}
	}
	if in.Note != "" {
		_, err = op.Invoke(ctx, "add_claim_note", op.Args{"claim": op.Quote(view.ID), "body": op.Quote(in.Note)}, core.Party{})
	}
	return imported{view.ID, view.Number}, err
}

// refuseTwin stops a claim that is here already.
// A policyholder who was made with the claim has no other, so the id is empty then.
func (m *Module) refuseTwin(ctx context.Context, claim ports.Claim, policyholderID string) error {
	candidates, err := m.Store.Resembling(ctx, claim, []string{policyholderID})
	if err != nil {
		return err
	}
	for _, other := range candidates {
		reason := likeness(claim, other, other.PolicyholderID != nil && *other.PolicyholderID == policyholderID)
		if other.Imported && reason != sameCarrierNumber && listedApart(claim, other) {
			continue
		}
		// One storm often makes a wind claim and a flood claim on one house.
		if reason != "" && !differ(claim.CarrierName, other.CarrierName) && !differ(claim.CarrierClaimKey, other.CarrierClaimKey) {
			return core.Errorf(core.Conflict, "This looks like %s, which is here already (%s). Add the details to that claim, or if this is another loss, open it by hand.",
				other.Number, reason)
		}
	}
	return nil
}

// listedApart reports whether two imported claims differ as separate files do: units share an address, and an association's buildings a policy.
func listedApart(a, b ports.Claim) bool {
	return differ(a.AddressKey, b.AddressKey) || differ(a.PolicyholderName, b.PolicyholderName) || differ(a.Loss.Type, b.Loss.Type)
}

// standing starts the claim with what its stage implies.
func (in importInput) standing() ports.Claim {
	claim := ports.Claim{Imported: true, FileNumber: in.FileNumber, Status: in.Status, ReachedSettlement: in.Status == ports.Settlement, Loss: ports.Loss{
		ClientReportedFacts: in.ClientReportedFacts, HowLossHappened: in.HowLossHappened, AdjusterObservations: in.AdjusterObservations,
	}}
	if in.Status.Open() {
		return claim
	}
	claim.ClosedAt, claim.ClosedFrom, claim.CloseReason = in.ClosedAt, ports.Intake, string(cmp.Or(in.CloseReason, "other"))
	if in.CloseReason == "settled" || (in.CloseReason == "" && in.Status == ports.Closed && (in.SettlementAgreedAt.Given() || in.FeeCollected > 0)) {
		claim.ClosedFrom, claim.CloseReason, claim.ReachedSettlement = ports.Settlement, "settled", true
	}
	return claim
}

func (m *Module) addCoInsured(ctx context.Context, claimID string, who coInsured) error {
	contact := ports.Contact{FirstName: who.FirstName, MiddleName: who.MiddleName, LastName: who.LastName, Company: who.Company}
	if contact.Name() == "" {
		return core.Invalidf("co_insureds", "each need a name")
	}
	if err := m.Contacts.Add(ctx, &contact); err != nil {
		return err
	}
	_, err := op.Invoke(ctx, "add_claim_party", op.Args{
		"claim": op.Quote(claimID), "contact_id": op.Quote(contact.ID), "role": json.RawMessage(`"co_insured"`),
	}, core.Party{})
	return err
}
