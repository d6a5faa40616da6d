package inspections

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

var model = ports.ModelOnClaim("inspections", "Visits to claims' properties.", []core.ModelField{
	core.EnumField[Type]("inspection_type"), core.ChoiceField("status", ports.Unscheduled, ports.Scheduled, ports.Completed, ports.Cancelled),
	core.TimeField("scheduled_at").OrNone(), core.TimeField("completed_at").OrNone(), core.TextField("carrier_adjuster_name"),
	core.IDField("pa_assigned_user_id").OrNone(), core.TextField("pa_assigned_user_name"), core.LongTextField("observations"),
}).Totalled("list_claim_inspections")
