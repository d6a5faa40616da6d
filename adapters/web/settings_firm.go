package web

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/firms"
	"github.com/claimdesk/claimdesk/ports"
)

func init() { show("/settings", "settings", firmSettings) }

type firmSettingsView struct {
	Firm      firms.Firm
	Zones     []option
	Checklist []checklistSetting
}

type checklistSetting struct {
	Key      string      `json:"key"`
	Label    string      `json:"label"`
	Stage    ports.Stage `json:"stage"`
	Required bool        `json:"required"`
}

var firmZones = []option{
	{"America/New_York", "Eastern"}, {"America/Chicago", "Central"}, {"America/Denver", "Mountain"}, {"America/Phoenix", "Arizona"},
	{"America/Los_Angeles", "Pacific"}, {"America/Anchorage", "Alaska"}, {"Pacific/Honolulu", "Hawaii"},
	{"America/Puerto_Rico", "Puerto Rico and the Virgin Islands"}, {"Pacific/Guam", "Guam"},
}

func firmSettings(r *request) (v firmSettingsView) {
	openSettings(r, "Firm")
	v.Firm, v.Zones = r.read[firms.Firm]("get_firm_settings", nil), firmZones
	if zone := v.Firm.Timezone; labelFor(firmZones, zone) == "" {
		v.Zones = append([]option{{zone, zone}}, firmZones...)
	}
	v.Checklist = r.read[core.Page[checklistSetting]]("list_checklist_items", nil).Data
	return v
}
