package core

import "slices"

// Area is a part of the product that access is granted to.
type Area string

// The areas that an owner grants to bots.
const (
	AreaClaims    Area = "claims"
	AreaContacts  Area = "contacts"
	AreaLeads     Area = "leads"
	AreaTasks     Area = "tasks"
	AreaNotes     Area = "notes"
	AreaDocuments Area = "documents"
	AreaEmail     Area = "email"
	AreaCarriers  Area = "carriers"
)

// The areas that only people hold, by role.
const (
	AreaMoney     Area = "money"     // checks, invoices and costs
	AreaSignoffs  Area = "signoffs"  // an adjuster's judgement: sign-offs, waivers, exceptions
	AreaApprovals Area = "approvals" // deciding what bots asked for
	AreaSettings  Area = "settings"  // the firm, its members, teams, webhooks and audit trail
	AreaBots      Area = "bots"
	AreaAccount   Area = "account" // one's own password, two-step sign-in, sessions and calendar feeds
)

// BotAreas lists the areas that a bot can be granted.
var BotAreas = []Area{AreaClaims, AreaContacts, AreaLeads, AreaTasks, AreaNotes, AreaDocuments, AreaEmail, AreaCarriers}

// Areas lists every area.
var Areas = slices.Concat(BotAreas, []Area{AreaMoney, AreaSignoffs, AreaApprovals, AreaSettings, AreaBots, AreaAccount})

// Level is how much of an area is open.
type Level string

// Write includes Read.
const (
	Off   Level = "off"
	Read  Level = "read"
	Write Level = "write"
)

// Values implements Enum.
func (Level) Values() []string { return Names(Off, Read, Write) }

// Covers reports whether holding l is enough for something that needs the other level.
func (l Level) Covers(needed Level) bool { return l == Write || (l == Read && needed == Read) }

// Access is a level per area. A missing area is off.
type Access map[Area]Level
