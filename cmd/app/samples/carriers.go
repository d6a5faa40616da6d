package samples

func init() {
	add(map[string]Sample{
		"search_carriers":    func(Scene) Args { return Args{"query": "tower hill"} },
		"list_firm_carriers": nothing,
		"save_carrier_contact": func(Scene) Args {
			return Args{"carrier_name": "Edison Insurance Company", "notes": "Quote reference " + Unique() + " for hurricane claims."}
		},
	})
}
