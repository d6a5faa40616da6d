package samples

import "time"

func init() {
	uploaded := func(s Scene) Args { return Args{"import_id": s.id("upload_import")} }
	add(map[string]Sample{
		"import_claim": func(s Scene) Args {
			args := s.ClaimArgs()
			args["file_number"], args["status"], args["note"] = "F-"+Unique(), "negotiation", "Roof: tile"
			args["received"], args["received_on"], args["fee_collected"] = "12000.00", s.Today.AddDays(-10), "2400.00"
			args["co_insureds"] = []Args{{"first_name": "Lee", "last_name": "Reyes"}}
			return args
		},
		"upload_import": func(Scene) Args {
			return Args{"kind": "leads", "file_name": "Leads.csv", "content_base64": []byte("Name,Town,Caller\nNia Okafor " + Unique() + ",Naples,Door knock\n")}
		},
		"match_import_columns": func(s Scene) Args {
			return Args{"import_id": s.id("upload_import"), "matching": []string{"name", "city", "source"}}
		},
		"preview_import": uploaded,
		"start_import":   uploaded,
		"get_import":     uploaded,
		"list_imports":   nothing,
		"undo_import":    Scene.finished,
		"import_lead": func(s Scene) Args {
			args := For("create_lead")(s)
			args["status"] = "contacted"
			return args
		},
	})
}

// finished imports a file and waits for the end, so that it does not change under the sample.
func (s Scene) finished() Args {
	ref := For("start_import")(s)
	s.Owner("start_import", ref)
	for deadline := time.Now().Add(time.Minute); s.Owner("get_import", ref).Get("status").Str == "running" && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	return ref
}
