package samples

func init() {
	policyholder := func(s Scene) string { return s.Owner("get_claim", onClaim(s)).Get("policyholder.id").Str }
	add(map[string]Sample{
		"search_claims":       nothing,
		"list_stuck_claims":   nothing,
		"list_claim_activity": onClaim,
		"list_audit_entries":  nothing,
		"get_claim":           onClaim,
		"create_claim":        Scene.ClaimArgs,
		"update_claim": func(s Scene) Args {
			return Args{"claim": s.Claim, "changes": Args{"description": "Supply line burst under the sink. " + Unique()}}
		},
		"assign_claim": func(s Scene) Args {
			s.Owner("assign_claim", Args{"claim": s.Claim, "assigned_to_user_id": nil})
			return Args{"claim": s.Claim, "assigned_to_user_id": s.Member}
		},

		"list_claim_notes": onClaim,
		"add_claim_note": func(s Scene) Args {
			return Args{"claim": s.Claim, "body": "Left a message for the desk adjuster about the reinspection."}
		},

		"search_contacts": nothing,
		"get_contact":     func(s Scene) Args { return Args{"contact_id": policyholder(s)} },
		"create_contact": func(Scene) Args {
			return Args{"first_name": "Lee", "last_name": "Marsh " + Unique(), "email": Unique() + "@example.com", "state": "Florida"}
		},
		"update_contact": func(s Scene) Args {
			return Args{"contact_id": policyholder(s), "changes": Args{"email": Unique() + "@example.com"}}
		},
		"list_claim_parties": onClaim,
		"add_claim_party": func(s Scene) Args {
			return Args{"claim": s.Claim, "contact_id": s.id("create_contact"), "role": "contractor"}
		},
		"remove_claim_party": func(s Scene) Args { return Args{"party_id": s.id("add_claim_party")} },
	})
}
