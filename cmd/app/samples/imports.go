package samples

func init() {
	add(map[string]Sample{
		"import_claim": func(s Scene) Args {
			args := s.ClaimArgs()
			args["file_number"], args["status"], args["note"] = "F-"+Unique(), "negotiation", "Roof: tile"
			args["received"], args["received_on"], args["fee_collected"] = "12000.00", s.Today.AddDays(-10), "2400.00"
			args["co_insureds"] = []Args{{"first_name": "Lee", "last_name": "Reyes"}}
			return args
		},
		"import_lead": func(s Scene) Args {
			args := For("create_lead")(s)
			args["status"] = "contacted"
			return args
		},
	})
}
