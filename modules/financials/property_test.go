package financials_test

import (
	"encoding/json"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/financials"
	"github.com/claimdesk/claimdesk/ports"
)

// ledger plays random money operations on one claim, and keeps its own count of what they should come to.
type ledger struct {
	firm         *apptest.Firm
	claim        string
	percent, cap core.Money // whole percents
	// capOnAll says that the cap is measured on money from before the contract too.
	capOnAll bool

	checks   []*modelCheck
	invoices []string
	direct   core.Money
	now      ports.Statement
	// tight is set once a check may have less room for the firm than its own fee.
	tight bool
}

type modelCheck struct {
	id                      string
	total, attorney, firm   core.Money
	before, deposited, void bool
}

func cents(t *rapid.T, most core.Money) core.Money {
	return core.Money(rapid.Int64Range(1, max(1, int64(most))).Draw(t, "cents"))
}

// try makes a call that the app may refuse, but only as a rule of the books.
func (l *ledger) try(t *rapid.T, operation string, input args) (apptest.Reply, bool) {
	reply := l.firm.Owner.Try(operation, input)
	if !slices.Contains([]core.Code{"", core.BadRequest, core.Conflict}, reply.Code()) {
		t.Fatalf("%s: %s", operation, reply.Body)
	}
	return reply, reply.Code() == ""
}

func pick[T any](t *rapid.T, from []T) T {
	if len(from) == 0 {
		t.Skip("nothing to pick")
	}
	return from[rapid.IntRange(0, len(from)-1).Draw(t, "pick")]
}

func (l *ledger) record(t *rapid.T) {
	c := &modelCheck{total: 100 + cents(t, 5_000_000), before: rapid.IntRange(0, 4).Draw(t, "before") == 4}
	c.attorney = pick(t, []core.Money{0, 0, c.total / 3})
	fee := (c.total - c.attorney) * min(l.percent, l.cap) / 100
	c.firm = pick(t, []core.Money{0, fee / 2, fee, fee + 1, 2 * fee})
	reply, ok := l.try(t, "record_payment", check(l.claim, args{
		"total_amount": c.total, "check_number": core.NewID(), "check_date": map[bool]string{true: "2026-10-13", false: "2026-12-01"}[c.before],
		"allocations": split("pa_firm", c.firm.Decimal(), "attorney", c.attorney.Decimal(), "client", (c.total - c.firm - c.attorney).Decimal()),
	}))
	if ok {
		c.id, l.checks = reply.ID(), append(l.checks, c)
	} else if c.firm == 0 || (c.firm <= fee && !c.before && !l.tight) {
		t.Fatalf("a lawful check was refused: %s", reply.Body)
	}
}

func (l *ledger) invoice(t *rapid.T) {
	input := args{"claim": l.claim}
	if rapid.Bool().Draw(t, "in part") {
		input["amount"] = cents(t, l.now.Fee.Billable+1)
	}
	if reply, ok := l.try(t, "create_invoice", input); ok {
		l.invoices = append(l.invoices, reply.ID())
		l.try(t, "issue_invoice", args{"invoice_id": reply.ID()})
	}
}

func (l *ledger) actions() map[string]func(*rapid.T) {
	onInvoice := func(operation string) func(*rapid.T) {
		return func(t *rapid.T) { l.try(t, operation, with(because, args{"invoice_id": pick(t, l.invoices)})) }
	}
	return map[string]func(*rapid.T){
		"": l.reconcile, "check": l.record, "another check": l.record, "invoice": l.invoice,
		"write off": onInvoice("write_off_invoice"), "void invoice": onInvoice("void_invoice"),
		"deposit": func(t *rapid.T) {
			c := pick(t, l.checks)
			if _, ok := l.try(t, "deposit_check", args{"check_id": c.id}); ok {
				c.deposited = true
			}
		},
		"void check": func(t *rapid.T) {
			c := pick(t, l.checks)
			l.try(t, "void_check", with(because, args{"check_id": c.id}))
			c.void, l.tight = true, true
		},
		"cost": func(t *rapid.T) {
			l.try(t, "record_cost", args{"claim": l.claim, "vendor": "Lab", "amount": cents(t, 100_000), "borne_by": "client", "client_agreed_at": "2026-11-01"})
		},
		"pay": func(t *rapid.T) {
			invoice, amount := pick(t, l.invoices), cents(t, l.now.Fee.Outstanding)
			if _, ok := l.try(t, "record_invoice_payment", args{"invoice_id": invoice, "amount": amount}); ok {
				l.direct += amount
				l.tight = true
			}
		},
	}
}

func (l *ledger) reconcile(t *rapid.T) {
	var s ports.Statement
	if err := json.Unmarshal([]byte(money(l.firm, l.claim).Body), &s); err != nil {
		t.Fatal(err)
	}
	var received, base, capBase, invoiced core.Money
	collected, taken := l.direct, l.direct
	for _, c := range l.checks {
		if c.void {
			continue
		}
		received, taken = received+c.total, taken+c.firm
		if !c.before {
			base += c.total - c.attorney
		}
		if !c.before || l.capOnAll {
			capBase += c.total - c.attorney
		}
		if c.deposited {
			collected += c.firm
		}
	}
	for _, invoice := range s.Invoices {
		if invoice.Status != ports.InvoiceVoid {
			invoiced += invoice.Total
		}
	}

	fee := s.Fee
	for name, pair := range map[string][2]core.Money{
		"received": {s.Payments.Received, received}, "earned": {fee.Earned, base * min(l.percent, l.cap) / 100},
		"collected": {fee.Collected, collected}, "invoiced": {fee.Invoiced, invoiced},
		"outstanding": {fee.Outstanding, max(0, invoiced-collected-fee.WrittenOff)}, "costs": {s.ClientCosts + s.FirmCosts, s.Costs},
		"client net": {s.Payments.ClientNet + fee.Earned + s.ClientCosts, received}, "billable": {fee.Billable, min(fee.Earned+s.Costs, capBase*l.cap/100)},
	} {
		if pair[0] != pair[1] {
			t.Fatalf("%s: %s, want %s", name, pair[0], pair[1])
		}
	}
	// Only a void can leave the firm with too much, and nothing may add to the excess.
	if fee.Billable >= l.now.Fee.Billable && (fee.Overbilled > l.now.Fee.Overbilled || max(invoiced-fee.WrittenOff, taken) > fee.Billable+fee.Overbilled) {
		t.Fatalf("invoiced %s and took %s of a billable %s", invoiced, taken, fee.Billable)
	}
	l.now = s
}

// checkStored holds the figures that firm-wide lists read against those figured afresh.
func (l *ledger) checkStored(t *rapid.T) {
	for _, invoice := range l.now.Invoices {
		l.firm.Owner.Do("get_invoice", args{"invoice_id": invoice.ID}).Want("balance", invoice.Balance.Decimal(), "status", string(invoice.Status))
	}
	var entries core.Page[financials.FeeEntry]
	if err := json.Unmarshal([]byte(l.firm.Owner.Do("list_fee_entries", args{"claim": l.claim, "limit": 100}).Body), &entries); err != nil {
		t.Fatal(err)
	}
	var total core.Money
	for _, entry := range entries.Data {
		total += entry.Amount
	}
	if total != l.now.Fee.Earned {
		t.Fatalf("the entries add up to %s, but %s is earned", total, l.now.Fee.Earned)
	}
	fee := l.now.Fee
	for asked, want := range map[[2]string]core.Money{
		{"fees", "amount"}: fee.Earned, {"financials", "earned"}: fee.Earned, {"financials", "unbilled"}: fee.Unbilled,
		{"checks", "total_amount"}: l.now.Payments.Received, {"financials", "received"}: l.now.Payments.Received,
		{"invoices", "total"}: fee.Invoiced, {"financials", "invoiced"}: fee.Invoiced, {"financials", "collected"}: fee.Collected,
		{"invoices", "balance"}: fee.Outstanding, {"financials", "outstanding"}: fee.Outstanding,
		{"costs", "amount"}: l.now.Costs, {"financials", "costs"}: l.now.Costs,
	} {
		reply := l.firm.Bot.Do("aggregate", args{"model": asked[0], "measure": asked[1], "filters": args{"claim_id_eq": l.claim}})
		if got := reply.Get("overall.value").Raw; got != want.Decimal() {
			t.Fatalf("the aggregate of %v is %s, but the claim's financials say %s", asked, got, want)
		}
	}
}

func TestAnySequenceReconcilesWithinTheCap(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		rapid.Check(t, func(t *rapid.T) {
			l := pick(t, []*ledger{{cap: 20}, {cap: 10}, {cap: 10, capOnAll: true}})
			l.firm, l.percent = f, pick(t, []core.Money{7, 10, 15, 20, 33})
			l.claim = waterLoss(f, args{
				"loss_state": map[bool]string{true: "TX", false: "FL"}[l.capOnAll], "contract_emergency": l.cap == 10, "pa_fee_percent": int(l.percent),
			})
			t.Repeat(l.actions())
			l.checkStored(t)
		})
	})
}
