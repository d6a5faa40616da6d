package samples

// These need a server that can send: set its MailConfig.Outbox.
func init() {
	email := func(s Scene) Args {
		return Args{
			"claim": s.Claim, "to": "claims@carrier.example", "cc": []string{"desk@carrier.example"},
			"subject": "Reinspection " + Unique(), "body": "Good morning,\n\nPlease offer two dates next week for the reinspection.",
		}
	}
	add(map[string]Sample{
		"request_claim_email": email,
		"send_claim_email":    email,
		"list_claim_emails":   onClaim,

		"get_email_setup":     nothing,
		"send_test_email":     nothing,
		"list_account_emails": nothing,
		"list_outbox":         nothing,

		"list_blocked_addresses": nothing,
		"block_email_address":    func(Scene) Args { return Args{"address": Unique() + "@example.com"} },
		"unblock_email_address": func(s Scene) Args {
			const block = "block_email_address"
			return Args{"address": s.Owner(block, For(block)(s)).Get("address").Str}
		},
	})
}
