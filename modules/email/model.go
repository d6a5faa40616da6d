package email

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

var fateFields = []core.ModelField{
	core.TextField("to"), core.TextField("subject"), core.TimeField("sent_at").OrNone(),
	core.ChoiceField("status", ports.MailQueued, ports.MailSent, ports.MailFailed, ports.MailBounced, ports.MailComplained),
}

var (
	model = ports.ModelOnClaim("emails", "Emails sent from claims.",
		fateFields, []core.ModelField{core.LongTextField("body")}, core.PartyFields("sent_by")).Totalled("list_claim_emails")
	accountModel = core.NewModel("account_emails", "Emails that belong to no claim.", fateFields...)
	blockModel   = core.NewModel("blocked_addresses", "Addresses that get no email.", core.TextField("address"), core.TextField("cause"), core.TextField("reason"))
	outboxModel  = core.NewModel("outbox", "Emails kept in place of being sent.", core.TextField("to"), core.TextField("subject"), core.TextField("claim_number"))
)
