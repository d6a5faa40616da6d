package samples

func init() {
	add(map[string]Sample{
		"list_claim_inspections": onClaim,
		"schedule_inspection": func(s Scene) Args {
			return Args{
				"claim": s.Claim, "inspection_type": "pa_inspection", "scheduled_at": s.Today.AddDays(3).String() + "T09:30:00",
				"pa_assigned_user_id": s.Member, "areas_to_inspect": []string{"Kitchen", "Hall"}, "documents_to_have_ready": []string{"Plumber's invoice"},
			}
		},
		"update_inspection": func(s Scene) Args {
			return Args{"inspection_id": s.id("schedule_inspection"), "changes": Args{"scheduled_at": s.Today.AddDays(4).String() + "T13:00:00"}}
		},
		"complete_inspection": func(s Scene) Args {
			return Args{"inspection_id": s.id("schedule_inspection"), "observations": "Cabinets swollen to the toe kick; subfloor still wet."}
		},
		"cancel_inspection": func(s Scene) Args { return Args{"inspection_id": s.id("schedule_inspection"), "reason": "Rained out."} },
	})
}
