package claims

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

var model = core.NewModel("claims", "Claims. Their money is in financials and fees.",
	core.TimeField("updated_at"), core.TextField("claim_number"), core.EnumField[ports.Stage]("status"),
	core.IDField("policyholder_id").OrNone(), core.TextField("policyholder_name"),
	core.TextField("carrier_name"), core.TextField("carrier_claim_number"),
	core.TextField("loss_type"), core.DateField("date_of_loss").OrNone(), core.BooleanField("catastrophe"), core.LongTextField("loss_description"),
	core.TextField("address").Means("The property's address, on one line."),
	core.TextField("loss_city"), core.StateField("loss_state"), core.TextField("loss_postal_code"),
	core.TextField("policy_number"), core.EnumField[ports.PolicyType]("policy_type").OrNone(),
	core.DateField("policy_effective_date").OrNone(), core.DateField("policy_expiration_date").OrNone(),
	core.PercentField("pa_fee_percent").OrNone(), core.BooleanField("contract_emergency").OrNone(),
	core.DateField("contract_signed_at").OrNone().Means("The day of signing, in the firm's time zone."),
	core.DateField("carrier_notified_at").OrNone(), core.DateField("carrier_acknowledged_at").OrNone(),
	core.DateField("proof_of_loss_received_at").OrNone(), core.DateField("claim_accepted_at").OrNone(),
	core.DateField("claim_denied_at").OrNone(), core.DateField("settlement_agreed_at").OrNone(), core.TimeField("closed_at").OrNone(),
	core.IDField("assigned_to_user_id").OrNone(), core.TextField("assignee_name"),
	core.IDField("assigned_to_team_id").OrNone(), core.TextField("team_name"),
).Totalled("search_claims")
