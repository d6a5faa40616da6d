package demo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// claim is a file as it is being worked.
type claim struct {
	file
	id, number, theirNumber string
	adjuster                *core.Actor
	inspection, offer       string
	checks                  []string
}

func (c *claim) with(input args) args {
	input["claim"] = c.id
	return input
}

// reached reports whether the file gets as far as a stage.
func (c *claim) reached(stage ports.Stage) bool {
	order := append(slices.Clone(ports.OpenStages), ports.Closed)
	if c.stage == ports.Canceled {
		return stage == ports.Documenting
	}
	return slices.Index(order, c.stage) >= slices.Index(order, stage)
}

// work plans a claim's history, by the days after its contract was signed.
func (s *seeder) work(c *claim) {
	step := func(day int, needs ports.Stage, happen func()) {
		if c.reached(needs) && day <= c.age {
			s.on(c.age-day, happen)
		}
	}
	moveTo := func(stage ports.Stage) { s.do(c.adjuster, "change_claim_status", c.with(args{"status": stage})) }
	update := func(changes args) { s.do(s.bot, "update_claim", c.with(args{"changes": changes})) }
	note := func(by *core.Actor, body string) { s.do(by, "add_claim_note", c.with(args{"body": body})) }
	signed := s.ago(c.age)

	s.on(c.age, func() { s.open(c) })
	step(0, ports.Documenting, func() {
		s.file(c, "Representation agreement.pdf", ports.RepresentationAgreement, s.contract(c))
		moveTo(ports.Documenting)
	})
	step(2, ports.CarrierContacted, func() {
		s.do(s.bot, "generate_letter", c.with(args{"letter": ports.LetterOfRepresentation}))
		update(args{"contract_delivered_at": signed.AddDays(2)})
		moveTo(ports.CarrierContacted)
	})
	step(4, ports.CarrierContacted, func() {
		update(args{"carrier_claim_number": c.theirNumber, "carrier_acknowledged_at": signed.AddDays(4)})
		note(s.bot, "The carrier acknowledged the claim by email and named a desk adjuster. Asked for the certified policy.")
		s.settleDeadline(c, "fl.bill_of_rights")
		s.do(s.bot, "add_claim_party", c.with(args{"contact_id": s.lender, "role": "mortgagee"}))
	})
	step(6, ports.Inspecting, func() {
		day := signed.AddDays(12)
		if !c.reached(ports.Estimating) {
			day = s.today.AddDays(1 + c.age%4)
		}
		c.inspection = s.do(s.bot, "schedule_inspection", c.with(args{
			"inspection_type": "joint_inspection", "scheduled_at": day.String() + "T08:30:00", "pa_assigned_user_id": c.adjuster.ID,
			"carrier_adjuster_name": "R. Castellano", "areas_to_inspect": []string{"Roof and attic", "Rooms with water or smoke damage"},
			"documents_to_have_ready": []string{"Mitigation invoice", "Photos from the day of the loss"},
		})).Get("id").Str
		moveTo(ports.Inspecting)
	})
	step(12, ports.Estimating, func() {
		s.do(c.adjuster, "complete_inspection", args{"inspection_id": c.inspection,
			"observations": "The carrier's adjuster agreed on the cause. We differ on matching the flooring and on the drying charges."})
		moveTo(ports.Estimating)
	})
	step(18, ports.Estimating, func() { s.estimate(c, "pa", 100) })
	step(24, ports.Negotiation, func() {
		s.do(c.adjuster, "sign_off", c.with(args{"subject": "estimate"}))
		s.do(c.adjuster, "record_offer", c.with(args{"kind": "demand", "amount": c.share(100) - deductible}))
		moveTo(ports.Negotiation)
	})
	step(33, ports.Negotiation, func() {
		s.estimate(c, "carrier", 58)
		note(c.adjuster, "Their estimate leaves out the roof underlayment, the flooring, overhead and profit. Sent a line-by-line comparison.")
	})
	step(44, ports.Negotiation, func() {
		c.offer = s.do(s.bot, "record_offer", c.with(args{"kind": "offer", "amount": c.settlement(), "note": "By email from the desk adjuster."})).Get("id").Str
	})
	step(47, ports.Settlement, func() {
		s.estimate(c, "carrier", 88)
		s.do(c.adjuster, "accept_offer", args{"offer_id": c.offer})
		s.do(c.adjuster, "sign_off", c.with(args{"subject": "settlement"}))
		s.do(s.owner, "record_cost", c.with(args{"vendor": "Bayline Engineering", "amount": 350, "description": "Moisture survey"}))
		moveTo(ports.Settlement)
	})
	s.collect(c, step)
	s.present(c)
}

func (s *seeder) open(c *claim) {
	team := s.gulf
	if c.adjuster = s.adjusters[c.age%2]; c.state == "TX" {
		c.adjuster, team = s.adjusters[2], s.texas
	}
	c.theirNumber = fmt.Sprintf("00%d-%d", c.age%9+1, c.estimate*17)
	signed := s.ago(c.age)
	input := args{
		"assigned_to_user_id": c.adjuster.ID, "assigned_to_team_id": team, "policyholder_first_name": c.first, "policyholder_last_name": c.last,
		"policyholder_email": core.MatchKey(c.first) + "." + core.MatchKey(c.last) + "@example.com", "policyholder_phone": fmt.Sprintf("(239) 555-01%02d", 10+c.age%67),
		"loss_address_line1": c.street, "loss_city": c.city, "loss_state": c.state, "loss_postal_code": c.zip,
		"loss_type": c.peril, "description": c.story, "date_of_loss": signed.AddDays(-6), "carrier_name": c.carrier, "carrier_notified_at": signed.AddDays(-2),
		"policy_number": fmt.Sprintf("%s-%d", strings.ToUpper(c.carrier[:3]), c.estimate*31), "policy_effective_date": signed.AddDays(-150),
		"policy_expiration_date": signed.AddDays(215), "policy_limit": "$385,000", "deductible": "$2,500", "pa_fee_percent": c.fee,
	}
	if c.stage != ports.Intake {
		input["contract_signed_at"], input["contract_emergency"] = signed, c.emergency
	}
	opened := s.do(s.bot, "create_claim", input)
	c.id, c.number = opened.Get("id").Str, opened.Get("claim_number").Str
}

// settleDeadline marks a rule's deadline met, if the claim has it open.
func (s *seeder) settleDeadline(c *claim, rule string) {
	deadline := s.do(s.bot, "list_claim_deadlines", c.with(args{})).Get(`deadlines.#(rule=="` + rule + `")`)
	if status := deadline.Get("status").Str; status == "suggested" || status == "missed" {
		s.do(c.adjuster, "mark_date_done", c.with(args{"deadline_id": deadline.Get("id").Str}))
	}
}

// present plans what is on people's desks now: tasks, appointments and requests.
func (s *seeder) present(c *claim) {
	task := func(title string, dueIn int) {
		s.on(min(3, c.age), func() {
			s.do(s.bot, "create_task", c.with(args{"title": title, "due_at": s.today.AddDays(dueIn), "assignee_user_id": c.adjuster.ID}))
		})
	}
	switch c.last {
	case "Sorensen":
		s.on(c.age-5, func() {
			s.do(c.adjuster, "change_claim_status", c.with(args{"status": ports.Canceled, "close_reason": "withdrawn", "note": "Canceled within the ten days."}))
		})
	case "Raman":
		task("Chase the lender's endorsement", -1)
	case "O'Neal":
		s.on(5, func() {
			s.do(c.adjuster, "add_key_date", c.with(args{"title": "State mediation", "kind": "mediation", "scheduled_at": s.today.AddDays(8).String() + "T10:00:00"}))
		})
		s.on(1, func() {
			s.do(s.bot, "request_claim_email", c.with(args{
				"to": "desk.adjuster@carrier.example", "subject": "Claim " + c.theirNumber + ": payment or denial is due",
				"body": "Good morning,\n\nSixty days have now run since you had notice of this claim. Please pay the undisputed amount, or give your reasons in writing, by Friday.\n\nThank you.",
			}))
		})
	case "Bell":
		s.on(0, func() {
			s.do(s.bot, "request_payment_record", s.check(c, "Undisputed amount", c.share(58)-c.holdback(58)-deductible, "actual_cash_value", 2))
		})
	case "Haddad":
		task("Go over the estimate with the client", 1)
	case "Russo":
		task("Get the fire department's report", 3)
	case "Adeyemi":
		task("Send the letter of representation", 0)
	}
}
