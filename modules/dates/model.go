package dates

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

var (
	statusField = core.ChoiceField("status", append(core.Names(Suggested, Confirmed, Met, Waived, Superseded, Missed, Expired),
		core.Names(ports.Scheduled, ports.Completed, ports.Cancelled)...)...)
	entryFields = []core.ModelField{
		core.ChoiceField("type", DeadlineEntry, KeyDateEntry), core.TextField("title"), statusField,
		core.ChoiceField("kind", append(core.Names(Duty, Bar, Window), ports.CustomDate.Values()...)...),
		core.TimeField("due_at").Means("For a key date, its scheduled_at."), core.DateField("due_date"),
		core.TextField("rule"), core.EnumField[Debtor]("owed_by").OrNone(),
	}
)

var model = ports.ModelOnClaim("dates", "Deadlines and key dates.", entryFields, ports.ClaimFields).Totalled("list_claim_deadlines")

var soonestFirst = core.Sort{core.TimeField("due_at").Ascending(), core.IDField("id").Ascending()}
