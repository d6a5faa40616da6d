package leads

import "github.com/claimdesk/claimdesk/core"

var model = core.NewModel("leads", "People with a loss who may become clients.", append([]core.ModelField{
	core.TimeField("updated_at"), core.EnumField[Status]("status"),
	core.TextField("name"), core.TextField("first_name"), core.TextField("last_name"), core.TextField("email"), core.TextField("phone"),
	core.TextField("source"), core.TextField("preferred_contact_method"), core.TextField("property_type"), core.TextField("loss_type"),
	core.DateField("estimated_loss_date").OrNone(), core.StateField("state_of_loss"),
	core.TextField("address_line1"), core.TextField("city"), core.TextField("postal_code"),
	core.LongTextField("damage_description"), core.LongTextField("notes"), core.TimeField("follow_up_at").OrNone(),
	core.IDField("assigned_to_user_id").OrNone(), core.TextField("assignee_name"),
	core.IDField("claim_id").OrNone().Needing(core.AreaClaims), core.TextField("claim_number").Needing(core.AreaClaims),
}, core.PartyFields("author")...)...).Totalled("list_leads")
