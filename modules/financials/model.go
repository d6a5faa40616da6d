package financials

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// Bots read a claim's money through get_claim_financials, so they may total it.
const totalledAs = "get_claim_financials"

var accountModel = ports.ModelOnClaim("financials", "Each claim's money as it stands, from its first check, cost or decision on the fee.", []core.ModelField{
	core.MoneyField("received").Means("All checks, from before the contract too."),
	core.MoneyField("earned").Means("The fee. For what was earned in a period, see fees."),
	core.MoneyField("invoiced"), core.MoneyField("collected"), core.MoneyField("outstanding"), core.MoneyField("unbilled"), core.MoneyField("costs"),
}, ports.ClaimFields).Totalled(totalledAs)

var feeModel = ports.ModelOnClaim("fees", "Fees earned: each rise or fall in a claim's fee. A claim's amounts add up to its fee.", []core.ModelField{
	core.DateField("date").Means("The day that the change was figured."), core.MoneyField("amount").Means("Negative for a reduction."),
	core.LongTextField("cause").Needing(core.AreaMoney),
}, ports.ClaimFields).Totalled(totalledAs)

var checkModel = ports.ModelOnClaim("checks", "Carriers' payments, but for void ones.", []core.ModelField{
	core.TextField("check_number"), core.DateField("check_date").OrNone(), core.TextField("label"), core.MoneyField("total_amount"),
	core.EnumField[ports.Endorsement]("endorsement_status"), core.DateField("deposited_at").OrNone(),
}, ports.ClaimFields).Totalled(totalledAs)

var invoiceModel = ports.ModelOnClaim("invoices", "The firm's invoices, but for drafts and void ones.", []core.ModelField{
	core.TextField("invoice_number"), core.TextField("bill_to"), core.DateField("issued_at"), core.DateField("due_date"),
	core.ChoiceField("status", ports.InvoiceSent, ports.InvoicePartPaid, ports.InvoicePaid, ports.InvoiceWrittenOff),
	core.MoneyField("total"), core.MoneyField("paid"), core.MoneyField("written_off"), core.MoneyField("balance"),
}, ports.ClaimFields).Totalled(totalledAs)

// CostModel has no list of its own, and so must be given to the module that aggregates.
var CostModel = ports.ModelOnClaim("costs", "What was spent on claims, but for void entries.", []core.ModelField{
	core.DateField("date"), core.TextField("vendor"), core.LongTextField("description"), core.MoneyField("amount"), core.EnumField[ports.Bearer]("borne_by"),
}, ports.ClaimFields).Totalled(totalledAs)
