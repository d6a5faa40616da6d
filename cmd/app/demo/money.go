package demo

import (
	"fmt"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

const deductible = 2500 * core.Dollar

// share is a percent of the firm's estimate.
func (c *claim) share(percent core.Percent) core.Money {
	return (percent * core.OnePercent).Of(core.Money(c.estimate)*core.Dollar + 16)
}

func (c *claim) holdback(percent core.Percent) core.Money {
	return (12 * core.OnePercent).Of(c.share(percent))
}

func (c *claim) settlement() core.Money { return c.share(88) - deductible }

func (s *seeder) estimate(c *claim, side string, percent core.Percent) {
	s.do(s.bot, "record_estimate", c.with(args{
		"side": side, "replacement_cost": c.share(percent), "recoverable_depreciation": c.holdback(percent), "deductible": deductible,
	}))
}

// check files a check's scan and returns the input that records it.
func (s *seeder) check(c *claim, label string, amount core.Money, kind string, daysAgo int) args {
	number := fmt.Sprint(400_000 + c.age*100 + len(c.checks))
	scan := s.file(c, "Check "+number+".pdf", "check", s.checkScan(c, number, amount, s.ago(daysAgo)))
	return c.with(args{
		"total_amount": amount, "check_number": number, "check_date": s.ago(daysAgo), "label": label, "document_id": scan,
		"allocations":    []args{{"payee_type": "client", "amount": amount, "payee_name": c.first + " " + c.last}},
		"coverage_lines": []args{{"coverage": "dwelling", "amount": amount, "kind": kind}},
	})
}

// collect plans the money after a settlement: two checks, the invoice, and Closeout.
func (s *seeder) collect(c *claim, step func(day int, needs ports.Stage, happen func())) {
	receive := func(day int, label string, amount core.Money, kind string) {
		request := s.do(s.bot, "request_payment_record", s.check(c, label, amount, kind, c.age-day+2))
		c.checks = append(c.checks, s.do(s.owner, "approve_request", args{"request_id": request.Get("id").Str}).Get("result.id").Str)
	}
	deposit := func() { s.do(s.owner, "deposit_check", args{"check_id": c.checks[len(c.checks)-1]}) }
	var invoices []string
	bill := func() {
		fee := s.do(s.owner, "get_claim_financials", c.with(args{})).Get("fee.earned").Raw
		s.do(s.owner, "confirm_fee", c.with(args{"earned": fee}))
		invoices = append(invoices, s.do(s.owner, "create_invoice", c.with(args{})).Get("id").Str)
		s.do(s.owner, "issue_invoice", args{"invoice_id": invoices[len(invoices)-1]})
	}

	step(56, ports.Settlement, func() {
		receive(56, "Dwelling, actual cash value", c.settlement()-c.holdback(88), "actual_cash_value")
		s.do(s.bot, "record_endorsement_request", args{"check_id": c.checks[0], "from": "Suncoast Home Lending"})
	})
	step(82, ports.Settlement, func() { deposit(); bill() })
	step(120, ports.Settlement, func() { receive(120, "Recoverable depreciation", c.holdback(88), "depreciation") })
	step(130, ports.Closed, func() { deposit(); bill() })
	step(150, ports.Closed, func() {
		for _, id := range invoices {
			amount := s.do(s.owner, "get_invoice", args{"invoice_id": id}).Get("total").Raw
			s.do(s.owner, "record_invoice_payment", args{"invoice_id": id, "amount": amount})
		}
		s.do(s.owner, "close_out_claim", c.with(args{}))
	})
}
