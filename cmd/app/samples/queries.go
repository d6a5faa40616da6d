package samples

func init() {
	add(map[string]Sample{
		"list_models":      nothing,
		"get_model_schema": func(Scene) Args { return Args{"model": "claims"} },
		"aggregate": func(s Scene) Args {
			return Args{"model": "fees", "measure": "amount", "group_by": "carrier_name", "filters": Args{"date_gteq": s.Today.AddMonths(-12)}}
		},
	})
}
