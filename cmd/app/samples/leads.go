package samples

func init() {
	add(map[string]Sample{
		"list_leads":   nothing,
		"search_leads": func(Scene) Args { return Args{"query": "okafor"} },
		"get_lead":     func(s Scene) Args { return Args{"lead_id": s.id("create_lead")} },
		"create_lead": func(s Scene) Args {
			return Args{
				"first_name": "Nia", "last_name": "Okafor " + Unique(), "email": Unique() + "@example.com", "source": "Referral",
				"loss_type": "Wind", "estimated_loss_date": s.Today.AddDays(-9), "state_of_loss": "FL", "follow_up_at": s.Today.AddDays(2),
			}
		},
		"update_lead": func(s Scene) Args {
			return Args{"lead_id": s.id("create_lead"), "changes": Args{"notes": "Call after five."}}
		},
		"set_lead_status": func(s Scene) Args { return Args{"lead_id": s.id("create_lead"), "status": "contacted"} },
		"convert_lead":    func(s Scene) Args { return Args{"lead_id": s.id("create_lead"), "assigned_to_team_id": s.Team} },
	})
}
