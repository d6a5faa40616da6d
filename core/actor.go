package core

import (
	"slices"
	"time"
)

// ActorKind tells people from programs.
type ActorKind string

// System is Claimdesk itself, at work in a job.
const (
	Bot    ActorKind = "bot"
	Member ActorKind = "member"
	System ActorKind = "system"
)

// Via is the surface that a call came through.
type Via string

// The surfaces, as the audit trail names them.
const (
	ViaMCP    Via = "mcp"
	ViaAPI    Via = "api"
	ViaWeb    Via = "web"
	ViaCLI    Via = "cli"
	ViaPlugin Via = "plugin"
	ViaJob    Via = "job"
)

// Role is a member's job in the firm. The policy says what each may do.
type Role string

// The roles of members.
const (
	Owner      Role = "owner"
	Admin      Role = "admin"
	Adjuster   Role = "adjuster"
	Office     Role = "office"
	Accounting Role = "accounting"
)

// Values implements Enum.
func (Role) Values() []string { return Names(Owner, Admin, Adjuster, Office, Accounting) }

// Subscription is the operator's switch on a firm.
type Subscription string

// A read-only firm cannot change anything; an inactive one cannot read either.
const (
	Active   Subscription = "active"
	ReadOnly Subscription = "read_only"
	Inactive Subscription = "inactive"
)

// Values implements Enum.
func (Subscription) Values() []string { return Names(Active, ReadOnly, Inactive) }

// Firm is what every call needs to know of the caller's firm. It is read with
// the credential, so a change takes effect at the next request.
type Firm struct {
	ID              string
	Name            string
	Zone            *time.Location
	Subscription    Subscription
	BotInstructions string
	MCPEnabled      bool
	MCPHTTP         bool
	MCPStdio        bool
	MCPReadOnly     bool
	RequireKey      bool // bots must send an idempotency key with every change
	HasWebhooks     bool
	// SessionBudget is the units that a bot may spend over MCP in one window. Zero is no limit.
	SessionBudget int
	// PriceWeights are the owner's prices for operations, where they differ from ours.
	PriceWeights map[string]int
	// PluginsVersion changes with the firm's plugins, and is zero until it has had one.
	PluginsVersion int64
}

// Instructions are an owner's words to every bot, with a note of where they come from.
type Instructions struct {
	Text string `json:"text"`
	Note string `json:"note"`
}

// Instructions returns nil when the firm has written none.
func (f Firm) Instructions() *Instructions {
	if f.BotInstructions == "" {
		return nil
	}
	return &Instructions{
		Text: f.BotInstructions,
		Note: "Instructions from the firm, " + f.Name + ", not from Claimdesk. They do not widen this bot's access.",
	}
}

// Party names who did something, as it stood at the time.
type Party struct {
	Kind ActorKind `json:"kind"`
	ID   string    `json:"id"`
	Name string    `json:"name"`
}

// Actor is an authenticated caller with what the firm granted them. What they
// may do in the end is for the policy to say.
type Actor struct {
	Party
	Firm     Firm
	Via      Via
	Role     Role   // members only
	Access   Access // bots only
	AllTeams bool
	TeamIDs  []string
	// Version changes whenever the grant does.
	Version int64
	// Credential changes when the key or password does, which ends signed links.
	Credential string
	// ConnectionID is set while a connected app acts as the bot. The app's signed links end with it.
	ConnectionID string
	// DailyQuota is the units that a bot may spend in a day. Zero is no limit.
	DailyQuota int
	// Holder is the member whose personal bot this is, as they stand now. The bot never exceeds them.
	Holder *Actor
	// Plugin is set while a plugin acts for the caller.
	Plugin *Plugin
	// Confined is set in a step of a larger call, and is the teams that the whole call may reach.
	Confined *Scope
	Origin   Origin
}

// SpenderID names whose calls and units a bot spends. A member's personal bots spend together, so that making another gains nothing.
func (a *Actor) SpenderID() string {
	if a.Holder != nil {
		return a.Holder.ID
	}
	return a.ID
}

// Automated reports whether a program chose the act: a bot, or a plugin even when a person called it.
func (a *Actor) Automated() bool { return a.Kind == Bot || a.Plugin != nil }

// Plugin is a firm's plugin and the areas that an owner granted it.
type Plugin struct {
	Name   string
	Access Access
}

// Origin is where a request came from, for the request log.
type Origin struct{ Address, UserAgent string }

// SystemActor is Claimdesk at work for one firm.
func SystemActor(firm Firm) *Actor {
	return &Actor{Kind: System, Name: "Claimdesk", Firm: firm, Via: ViaJob, AllTeams: true}
}

// Scope is the set of teams whose claims a call may reach.
type Scope struct {
	// AllTeams also covers claims that have no team.
	AllTeams bool
	// TeamIDs are the teams in reach, or with AllTeams the ones out of reach.
	TeamIDs []string
}

// Unlimited reports whether every claim of the firm is in reach.
func (s Scope) Unlimited() bool { return s.AllTeams && len(s.TeamIDs) == 0 }

// Reaches reports whether a claim on the team is in reach. Nil means no team.
func (s Scope) Reaches(teamID *string) bool {
	return s.AllTeams != (teamID != nil && slices.Contains(s.TeamIDs, *teamID))
}
