package ports

import (
	"slices"

	"github.com/claimdesk/claimdesk/core"
)

// ModelOnClaim declares the model of records that embed OnClaim.
func ModelOnClaim(name, description string, fields ...[]core.ModelField) *core.Model {
	link := []core.ModelField{core.TimeField("updated_at"), core.IDField("claim_id"), core.TextField("claim_number")}
	return core.NewModel(name, description, append(link, slices.Concat(fields...)...)...)
}

// ClaimFields are those of the claim that a record hangs on. They are only for
// models that are reached through the claims area, whose teams then apply.
var ClaimFields = []core.ModelField{
	core.EnumField[Stage]("claim_status"), core.TextField("policyholder_name"), core.TextField("carrier_name"),
	core.TextField("loss_type"), core.StateField("loss_state"), core.DateField("date_of_loss").OrNone(),
	core.IDField("assigned_to_user_id").OrNone(), core.TextField("assignee_name"),
	core.IDField("assigned_to_team_id").OrNone(), core.TextField("team_name"),
}
