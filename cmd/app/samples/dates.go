package samples

func init() {
	add(map[string]Sample{
		"list_claim_deadlines": func(s Scene) Args { return Args{"claim": s.NewClaim()} },
		"list_upcoming_dates":  nothing,
		"list_calendar":        func(s Scene) Args { return Args{"from": s.Today, "to": s.Today.AddDays(30)} },
		"add_deadline": func(s Scene) Args {
			return Args{"claim": s.Claim, "title": "Answer the request for receipts", "due_at": s.Today.AddDays(5)}
		},
		"mark_date_done":   func(s Scene) Args { return Args{"claim": s.Claim, "deadline_id": s.id("add_deadline")} },
		"confirm_deadline": func(s Scene) Args { return Args{"deadline_id": s.suitDeadline()} },
		"waive_deadline": func(s Scene) Args {
			return Args{"deadline_id": s.suitDeadline(), "reason": "The client signed a release."}
		},
		"supersede_deadline": func(s Scene) Args {
			return Args{"deadline_id": s.suitDeadline(), "due_at": s.Today.AddMonths(60), "reason": "Tolled by written agreement."}
		},
		"reopen_deadline": func(s Scene) Args {
			return Args{"deadline_id": s.id("waive_deadline"), "reason": "Waived on the wrong claim."}
		},

		"add_key_date": func(s Scene) Args {
			return Args{"claim": s.Claim, "title": "State mediation", "kind": "mediation", "scheduled_at": s.Today.AddDays(6).String() + "T10:00:00"}
		},
		"update_key_date": func(s Scene) Args {
			return Args{"key_date_id": s.id("add_key_date"), "changes": Args{"scheduled_at": s.Today.AddDays(9).String() + "T14:00:00"}}
		},
		"cancel_key_date": func(s Scene) Args { return Args{"key_date_id": s.id("add_key_date"), "reason": "Settled first."} },
	})
}

// suitDeadline returns a deadline that is still suggested, on a new claim.
func (s Scene) suitDeadline() string {
	return s.Owner("list_claim_deadlines", Args{"claim": s.NewClaim()}).Get(`deadlines.#(rule=="fl.suit").id`).Str
}
