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
	AllTeams     bool     `json:"all_teams"`
	TeamIDs      []string `json:"team_ids" gorm:"serializer:json"`
	Disabled     bool     `json:"disabled"`
	PasswordHash string   `json:"-" audit:"secret"`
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

	BotInstructions       string `json:"bot_instructions"`
	MCPEnabled            bool   `json:"mcp_enabled"`
	MCPHTTPEnabled        bool   `json:"mcp_http_enabled" gorm:"column:mcp_http_enabled"`
	MCPReadOnly           bool   `json:"mcp_read_only"`
	RequireIdempotencyKey bool   `json:"require_idempotency_key"`
	StuckAfterDays        int    `json:"stuck_after_days"`
}

// Firms answers questions about the caller's firm.
type Firms interface {
	Settings(ctx context.Context) (Settings, error)
	// Member returns a member, active or not.
	Member(ctx context.Context, id string) (Member, error)
	// CheckMember refuses the named input field unless id is an active member's.
	CheckMember(ctx context.Context, field, id string) error
	// CheckTeam refuses the named input field unless id is a team's.
	CheckTeam(ctx context.Context, field, id string) error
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
