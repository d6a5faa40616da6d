package samples

func init() {
	// headed gives the firm the letterhead that every letter needs.
	headed := func(sample Sample) Sample {
		return func(s Scene) Args {
			s.Owner("update_firm_settings", Args{"address": "1200 Harbor Way, Cape Coral, FL 33904", "phone": "(239) 555-0100", "license_number": "W000000"})
			return sample(s)
		}
	}
	edit := func(Scene) Args {
		return Args{"letter": "certified_policy_request", "title": "Policy {policy_number}: request " + Unique()}
	}
	add(map[string]Sample{
		"generate_letter":            headed(func(s Scene) Args { return Args{"claim": s.NewClaim(), "letter": "letter_of_representation"} }),
		"generate_fee_invoice":       headed(func(s Scene) Args { return Args{"invoice_id": s.id("issue_invoice")} }),
		"generate_closing_statement": headed(func(s Scene) Args { return For("get_claim_financials")(s) }),

		"list_letter_wordings":  nothing,
		"update_letter_wording": edit,
		"reset_letter_wording": func(s Scene) Args {
			return Args{"letter": s.Owner("update_letter_wording", edit(s)).Get("letter").Str}
		},
	})
}
