package samples

// Money samples each open a claim of their own, so that what one bills does not depend on another.
func init() {
	const mistake = "Entered on the wrong claim."
	check := func(s Scene) Args {
		return Args{
			"claim": s.NewClaim(), "total_amount": "12500.00", "check_number": Unique(), "check_date": s.Today.AddDays(-3), "label": "Dwelling ACV",
			"allocations": []Args{{"payee_type": "client", "amount": "11500.00"}, {"payee_type": "pa_firm", "amount": "1000.00"}},
		}
	}
	// paid returns a claim that has earned 2,500 dollars.
	paid := func(s Scene) string { return s.Owner("record_payment", check(s)).Get("claim_id").Str }
	onPaid := func(s Scene) Args { return Args{"claim": paid(s)} }
	voiding := func(field, operation string) Sample {
		return func(s Scene) Args { return Args{field: s.id(operation), "reason": mistake} }
	}
	after := func(operation string) Sample {
		return func(s Scene) Args {
			s.id(operation)
			return Args{}
		}
	}
	add(map[string]Sample{
		"get_claim_financials":   onPaid,
		"request_payment_record": check,
		"record_payment":         check,
		"get_check":              func(s Scene) Args { return Args{"check_id": s.id("record_payment")} },
		"correct_check": func(s Scene) Args {
			return Args{"check_id": s.id("record_payment"), "changes": Args{"check_date": s.Today.AddDays(-4)}, "reason": "Misread the date."}
		},
		"void_check":                 voiding("check_id", "record_payment"),
		"record_endorsement_request": func(s Scene) Args { return Args{"check_id": s.id("record_payment"), "from": "Gulf Coast Mortgage"} },
		"set_endorsement_status": func(s Scene) Args {
			return Args{"check_id": s.id("record_payment"), "endorsement_status": "endorsed"}
		},
		"deposit_check": func(s Scene) Args { return Args{"check_id": s.id("record_payment")} },

		"record_estimate": func(s Scene) Args {
			return Args{"claim": s.NewClaim(), "side": "pa", "replacement_cost": "48632.16", "recoverable_depreciation": "7294.85", "deductible": 2500}
		},
		"void_estimate": voiding("estimate_id", "record_estimate"),
		"record_offer":  func(s Scene) Args { return Args{"claim": s.NewClaim(), "kind": "offer", "amount": "41000.00"} },
		"accept_offer":  func(s Scene) Args { return Args{"offer_id": s.id("record_offer")} },
		"void_offer":    voiding("offer_id", "record_offer"),
		"record_cost": func(s Scene) Args {
			return Args{"claim": s.NewClaim(), "vendor": "Bayline Engineering", "amount": "350.00"}
		},
		"void_cost": voiding("cost_id", "record_cost"),

		"confirm_fee": func(s Scene) Args { return Args{"claim": paid(s), "earned": "2500.00"} },
		"set_fee_basis": func(s Scene) Args {
			return Args{"claim": paid(s), "whole_claim": true, "reason": "Paragraph 3 of the contract."}
		},
		"record_cap_exception": func(s Scene) Args {
			return Args{"claim": paid(s), "grounds": "commercial_policy", "reason": "The policy insures a warehouse."}
		},
		"remove_cap_exception": func(s Scene) Args {
			exception := For("record_cap_exception")(s)
			s.Owner("record_cap_exception", exception)
			return Args{"claim": exception["claim"]}
		},

		"create_invoice":         onPaid,
		"get_invoice":            func(s Scene) Args { return Args{"invoice_id": s.id("create_invoice")} },
		"issue_invoice":          func(s Scene) Args { return Args{"invoice_id": s.id("create_invoice")} },
		"void_invoice":           voiding("invoice_id", "issue_invoice"),
		"write_off_invoice":      voiding("invoice_id", "issue_invoice"),
		"record_invoice_payment": func(s Scene) Args { return Args{"invoice_id": s.id("issue_invoice"), "amount": "500.00"} },
		"void_invoice_payment": func(s Scene) Args {
			invoice := s.Owner("record_invoice_payment", For("record_invoice_payment")(s))
			return Args{"invoice_id": invoice.Get("id").Str, "payment_id": invoice.Get("payments.0.id").Str, "reason": "The check bounced."}
		},

		"get_money_summary":       after("issue_invoice"),
		"list_undeposited_checks": after("record_payment"),
		"list_unbilled_claims":    after("record_payment"),
		"list_unpaid_invoices":    after("issue_invoice"),
		"list_fees_by_month":      after("record_payment"),
		"list_fee_entries":        onPaid,
	})
}
