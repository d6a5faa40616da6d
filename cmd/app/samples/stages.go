package samples

func init() {
	const because = "The carrier paid policy limits without one."
	waived := func(s Scene, items ...string) string {
		claim := s.NewClaim()
		for _, item := range items {
			s.Owner("waive_checklist_item", Args{"claim": claim, "item": item, "reason": because})
		}
		return claim
	}
	add(map[string]Sample{
		"get_stage_checklist":  onClaim,
		"list_checklist_items": nothing,
		"change_claim_status":  func(s Scene) Args { return Args{"claim": s.NewClaim(), "status": "documents"} },
		"sign_off":             func(s Scene) Args { return Args{"claim": waived(s, "pa_estimate"), "subject": "estimate"} },
		"waive_checklist_item": func(s Scene) Args { return Args{"claim": s.NewClaim(), "item": "pa_estimate", "reason": because} },
		"withdraw_checklist_mark": func(s Scene) Args {
			return Args{"claim": waived(s, "pa_estimate"), "item": "pa_estimate"}
		},
		"close_out_claim": func(s Scene) Args {
			claim := waived(s, "representation_agreement", "letter_of_representation", "inspection_completed",
				"pa_estimate", "estimate_signoff", "settlement_reached", "settlement_signoff")
			s.Owner("change_claim_status", Args{"claim": claim, "status": "settlement"})
			return Args{"claim": claim}
		},
		"reopen_claim": func(s Scene) Args {
			claim := s.NewClaim()
			s.Owner("change_claim_status", Args{"claim": claim, "status": "closed", "close_reason": "denied"})
			return Args{"claim": claim, "reason": "The carrier reversed its denial."}
		},
		"set_checklist_item": func(s Scene) Args {
			s.Owner("set_checklist_item", Args{"item": "loss_date", "required": true})
			return Args{"item": "loss_date", "required": false}
		},
	})
}
