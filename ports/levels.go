package ports

import (
	"cmp"

	"github.com/claimdesk/claimdesk/core"
)

// Levels is an owner's grant to a bot or a plugin, as input.
type Levels struct {
	Claims    core.Level `json:"claims"`
	Contacts  core.Level `json:"contacts"`
	Leads     core.Level `json:"leads"`
	Tasks     core.Level `json:"tasks"`
	Notes     core.Level `json:"notes"`
	Documents core.Level `json:"documents"`
	Email     core.Level `json:"email"`
	Carriers  core.Level `json:"carriers"`
}

// Access has every area. One that was left out is off.
func (in Levels) Access() core.Access {
	access := core.Access{
		core.AreaClaims: in.Claims, core.AreaContacts: in.Contacts, core.AreaLeads: in.Leads, core.AreaTasks: in.Tasks,
		core.AreaNotes: in.Notes, core.AreaDocuments: in.Documents, core.AreaEmail: in.Email, core.AreaCarriers: in.Carriers,
	}
	for area, level := range access {
		access[area] = cmp.Or(level, core.Off)
	}
	return access
}
