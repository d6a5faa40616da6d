package web

import "github.com/claimdesk/claimdesk/core"

func init() { show("/settings/letters", "settings_letters", letterSettings) }

type letterSetting struct {
	Letter       string `json:"letter"`
	Name         string `json:"name"`
	Title        string `json:"title"`
	Body         string `json:"body"`
	Revision     int64  `json:"revision"`
	Edited       bool   `json:"edited"`
	Placeholders []struct {
		Placeholder string `json:"placeholder"`
		Meaning     string `json:"meaning"`
	} `json:"placeholders"`
}

// Record is what an edit of the wording begins from.
func (l letterSetting) Record() core.Record { return core.Record{ID: l.Letter, Version: l.Revision} }

type letterSettingsView struct {
	All    []letterSetting
	Chosen letterSetting
}

func letterSettings(r *request) (v letterSettingsView) {
	openSettings(r, "Letters")
	v.All = r.read[core.Page[letterSetting]]("list_letter_wordings", nil).Data
	for i, letter := range v.All {
		if i == 0 || letter.Letter == r.Query("letter") {
			v.Chosen = letter
		}
	}
	return v
}
