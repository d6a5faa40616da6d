package ports

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
)

// Member is a person who works at the firm.
type Member struct {
	core.Record
	Name  string    `json:"name"`
	Email string    `json:"email"`
	Role  core.Role `json:"role"`
	// AllTeams lets the member reach every claim, not only those of their own teams.
	AllTeams bool     `json:"all_teams"`
	TeamIDs  []string `json:"team_ids" gorm:"serializer:json"`
	Disabled bool     `json:"disabled"`
	// MCPAccess lets the member have personal bots.
	MCPAccess    bool   `json:"mcp_access"`
	PasswordHash string `json:"-" audit:"secret"`
}

// Senior reports whether the member is an owner or admin.
func (m Member) Senior() bool { return m.Role == core.Owner || m.Role == core.Admin }

// MayHaveBots reports whether the member may have personal bots. An owner needs nobody's leave.
func (m Member) MayHaveBots() bool { return !m.Disabled && (m.MCPAccess || m.Role == core.Owner) }

// CheckManager refuses an actor who may manage members, but not this one.
func (m Member) CheckManager(actor *core.Actor) error {
	if m.Senior() && actor.Role != core.Owner {
		return core.Errorf(core.Forbidden, "Only an owner can add, reset or change an owner or admin.")
	}
	return nil
}

// NewMember is what is said about a person who joins the firm.
type NewMember struct {
	Name     string    `json:"name" is:"required"`
	Email    string    `json:"email" is:"required,email,max=320"`
	Role     core.Role `json:"role" is:"default=adjuster"`
	TeamIDs  []string  `json:"team_ids" doc:"The teams that the member is on."`
	AllTeams bool      `json:"all_teams" is:"default=true" doc:"False limits the member to their own teams' claims."`
}

// NewFirm is what is said about a new firm and its first owner.
type NewFirm struct {
	Name       string `json:"name" is:"required"`
	Timezone   string `json:"timezone,omitempty" is:"default=America/New_York"`
	OwnerName  string `json:"owner_name,omitempty"`
	OwnerEmail string `json:"owner_email" is:"required,email,max=320"`
	// With no Password the owner needs a reset link before they can sign in.
	Password string `json:"password,omitempty" is:"secret,min=8,max=256"`
}

// Team is a group of members that claims can be assigned to.
type Team struct {
	core.Record
	Name string `json:"name"`
}

// Settings are the choices that a firm makes for itself.
type Settings struct {
	Name     string `json:"name"`
	Timezone string `json:"timezone"`
	// Address, Phone and LicenseNumber head the firm's letters.
	Address       string `json:"address"`
	Phone         string `json:"phone"`
	LicenseNumber string `json:"license_number"`

	BotInstructions       string         `json:"bot_instructions"`
	MCPEnabled            bool           `json:"mcp_enabled"`
	MCPHTTPEnabled        bool           `json:"mcp_http_enabled" gorm:"column:mcp_http_enabled"`
	MCPStdioEnabled       bool           `json:"mcp_stdio_enabled"`
	MCPReadOnly           bool           `json:"mcp_read_only"`
	MCPSessionUnitBudget  int            `json:"mcp_session_unit_budget"`
	PriceWeights          map[string]int `json:"price_weights" gorm:"serializer:json"`
	RequireIdempotencyKey bool           `json:"require_idempotency_key"`
	StuckAfterDays        int            `json:"stuck_after_days"`
}

// Firms answers questions about the caller's firm.
type Firms interface {
	Settings(ctx context.Context) (Settings, error)
	// Member returns a member, active or not.
	Member(ctx context.Context, id string) (Member, error)
	// CheckMember refuses the named input field unless id is an active member's.
	CheckMember(ctx context.Context, field, id string) error
	// CheckAssignee is CheckMember for a change. A form sends every field back, so the present assignee passes even if they have left.
	CheckAssignee(ctx context.Context, field string, next core.Optional[string], present *string) error
	// CheckWhose refuses the ids that narrow a list, if given and unknown: an empty list would read as "there are none".
	// A member who has left passes, since they may still have work to hand over.
	CheckWhose(ctx context.Context, memberField, memberID, teamField, teamID string) error
	// CheckTeam refuses the named input field unless id is a team's.
	CheckTeam(ctx context.Context, field, id string) error
}

// Operator is whoever runs the server. What they do is audited in the firm that it affects.
func Operator(firm core.Firm) *core.Actor {
	actor := core.SystemActor(firm)
	actor.Name, actor.Via = "Operator", core.ViaCLI
	return actor
}

// Roster is what signing in needs of the caller's firm.
type Roster interface {
	Members(ctx context.Context) ([]Member, error)
	Member(ctx context.Context, id string) (Member, error)
	// LockMember is Member, and also holds other changes to their account until the commit.
	LockMember(ctx context.Context, id string) (Member, error)
	// AddMember adds someone with no password, if the caller may.
	AddMember(ctx context.Context, in NewMember) (Member, error)
	SetPasswordHash(ctx context.Context, member *Member, hash string) error
	// FoundOnWeb makes a firm as its owner's own act, in a transaction of its own. It is a Conflict if the id is taken.
	FoundOnWeb(ctx context.Context, firmID string, in NewFirm) (owner Member, err error)
}

// Actors turns credentials into callers. It is the one way into a firm, and
// reads afresh each time. Its errors for a bad credential are Unauthorized.
type Actors interface {
	ByKey(ctx context.Context, key string) (*core.Actor, error)
	ByEmail(ctx context.Context, email string) (*core.Actor, error)
	// ByID returns a bot or member that is still enabled, as it stands now.
	ByID(ctx context.Context, kind core.ActorKind, id string) (*core.Actor, error)
	// System returns Claimdesk itself, at work for a firm.
	System(ctx context.Context, firmID string) (*core.Actor, error)
	// FirmIDs lists every firm on the server.
	FirmIDs(ctx context.Context) ([]string, error)
}
