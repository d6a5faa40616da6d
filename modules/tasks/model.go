package tasks

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

var model = ports.ModelOnClaim("tasks", "Things to be done on claims.", []core.ModelField{
	core.TextField("title"), core.LongTextField("description"), core.EnumField[Status]("status"),
	core.TimeField("due_at").OrNone(), core.TimeField("completed_at").OrNone(),
	core.IDField("assignee_user_id").OrNone(), core.TextField("assignee_name"),
}, core.PartyFields("author")).Totalled("list_tasks")
