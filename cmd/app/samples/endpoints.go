package samples

func init() {
	twice := func(operation string) Sample {
		return func(s Scene) Args { return Args{"rows": []Args{For(operation)(s), For(operation)(s)}} }
	}
	add(map[string]Sample{
		"list_endpoints":    func(Scene) Args { return Args{"query": "record an offer"} },
		"describe_endpoint": func(Scene) Args { return Args{"name": "whoami"} },

		"bulk_create_claims": twice("create_claim"), "bulk_create_contacts": twice("create_contact"), "bulk_create_leads": twice("create_lead"),
		"bulk_create_tasks": twice("create_task"), "bulk_create_notes": twice("add_claim_note"),
	})
}
