package letters_test

import (
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

// pay records a check in dollars, of which the firm takes a share and the client the rest.
func pay(f *apptest.Firm, claim, number, date string, total, share int) string {
	allocations := []args{{"payee_type": "client", "amount": total - share}}
	if share > 0 {
		allocations = append(allocations, args{"payee_type": "pa_firm", "amount": share})
	}
	return f.Owner.Do("record_payment", args{
		"claim": claim, "check_number": number, "check_date": date, "total_amount": total, "allocations": allocations,
	}).ID()
}

func TestInvoice(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := ready(f)
		pay(f, claim, "1001", "2026-11-20", 12500, 0)
		draft := args{"invoice_id": f.Owner.Do("create_invoice", args{"claim": claim, "amount": 100}).ID()}
		f.Owner.Refused("generate_fee_invoice", draft, core.Conflict, "issue_invoice")
		f.Owner.Do("void_invoice", args{"invoice_id": draft["invoice_id"], "reason": "Wrong amount."})
		f.Owner.Refused("generate_fee_invoice", draft, core.Conflict, "is void")

		id := f.Owner.Do("create_invoice", args{"claim": claim, "bill_to": "Muñoz Family Trust", "memo": "Thank you, {firm_name}."}).ID()
		f.Owner.Do("issue_invoice", args{"invoice_id": id})
		f.Owner.Do("record_invoice_payment", args{"invoice_id": id, "amount": 500})
		letter := f.Owner.Do("generate_fee_invoice", args{"invoice_id": id}).Want("document_type", "invoice", "file_name", "Invoice INV-0002 CC-202701-0001.pdf")
		read(t, f, letter).says("Dear Muñoz Family Trust:", "20% of $12,500.00", "Invoice total $2,500.00", "Paid to date −$500.00",
			"Balance due by February 14, 2027 $2,000.00", "Thank you, {firm_name}.")
	})
}

func TestClosingStatement(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := ready(f)
		statement := func() printed { return read(t, f, f.Owner.Do("generate_closing_statement", args{"claim": claim})) }
		statement().says("No payment has been received", "Nothing more is owed $0.00")

		pay(f, claim, "900", "2026-10-12", 4000, 0)
		f.Owner.Do("set_endorsement_status", args{"check_id": pay(f, claim, "1001", "2026-11-20", 30000, 5000), "endorsement_status": "deposited"})
		pay(f, claim, "1002", "2026-12-20", 10000, 2000)
		f.Owner.Do("void_check", args{"check_id": pay(f, claim, "5555", "2026-12-21", 777, 0), "reason": "Another claim's."})
		f.Owner.Do("record_cost", args{"claim": claim, "vendor": "Bayline Engineering", "amount": 350})
		statement().omits("5555", "$777", "Bayline", "$350").says(
			"No. 1001", "$5,000.00 to our firm", "$44,000.00", "No fee on $4,000.00. Paid before the contract. $0.00", "20% of $40,000.00 $8,000.00",
			"Paid to us −$5,000.00", "not yet deposited −$2,000.00", "Still to be paid to us $1,000.00", "or attorney $36,000.00")

		// A bot's change to the fee reaches the client only after a person has checked it.
		f.Bot.Do("update_claim", args{"claim": claim, "changes": args{"pa_fee_percent": 10}})
		f.Owner.Refused("generate_closing_statement", args{"claim": claim}, core.Conflict, "A bot changed", "confirm_fee")
		f.Owner.Do("confirm_fee", args{"claim": claim, "earned": 4000})
		statement().says("Overpaid, and owed back to you $3,000.00")

		f.Owner.Do("record_payment", args{
			"claim": claim, "total_amount": 55, "before_pa_contract": true, "allocations": []args{{"payee_type": "client", "amount": 55}},
		})
		f.Owner.Do("generate_closing_statement", args{"claim": claim}).Want("left_out.2.label", "The $55.00 check (check_date)")

		f.Owner.Do("update_claim", args{"claim": claim, "changes": args{"pa_fee_percent": nil}})
		f.Owner.Refused("generate_closing_statement", args{"claim": claim}, core.Conflict, "set pa_fee_percent")
	})
}
