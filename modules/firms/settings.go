package firms

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

var getSettings = op.Spec{
	Name: "get_firm_settings", Title: "Show the firm's settings",
	Description: "The firm's details, its instructions for bots and its MCP switches.",
	Kind:        op.Read, Areas: op.In(core.AreaSettings),
}

func (m *Module) getSettings(ctx context.Context, _ op.None) (Firm, error) { return m.Store.Firm(ctx) }

var updateSettings = op.Spec{
	Name: "update_firm_settings", Title: "Change the firm's settings",
	Description: "Changes the settings that are sent. Those that govern bots need the right to manage bots.",
	Kind:        op.Write, Areas: op.In(core.AreaSettings), Overwrites: true,
}

type settingsInput struct {
	Name           core.Optional[string] `json:"name" is:"keep"`
	Timezone       core.Optional[string] `json:"timezone" is:"keep" doc:"An IANA name, such as America/Chicago."`
	Address        core.Optional[string] `json:"address" is:"max=300"`
	Phone          core.Optional[string] `json:"phone" is:"max=40"`
	LicenseNumber  core.Optional[string] `json:"license_number" is:"max=100"`
	StuckAfterDays core.Optional[int]    `json:"stuck_after_days" is:"keep,min=1,max=365" doc:"Days with no activity after which a claim counts as stuck."`
	botSettings
}

type botSettings struct {
	BotInstructions       core.Optional[string] `json:"bot_instructions" is:"multiline,max=4000" doc:"Shown to every bot, marked as the firm's."`
	MCPEnabled            core.Optional[bool]   `json:"mcp_enabled" is:"keep"`
	MCPHTTPEnabled        core.Optional[bool]   `json:"mcp_http_enabled" is:"keep"`
	MCPStdioEnabled       core.Optional[bool]   `json:"mcp_stdio_enabled" is:"keep"`
	MCPSessionUnitBudget  core.Optional[int]    `json:"mcp_session_unit_budget" is:"max=1000000000" doc:"Units that each bot may spend over MCP in 12 hours; 0 for no limit."`
	MCPReadOnly           core.Optional[bool]   `json:"mcp_read_only" is:"keep" doc:"Refuse every change made over MCP."`
	RequireIdempotencyKey core.Optional[bool]   `json:"require_idempotency_key" is:"keep" doc:"Refuse a bot's change that has no idempotency key."`
}

func (m *Module) updateSettings(ctx context.Context, in settingsInput) (firm Firm, err error) {
	if in.botSettings != (botSettings{}) {
		if err := core.Require(ctx, core.AreaBots, core.Write); err != nil {
			return firm, err
		}
	}
	if firm, err = m.Store.LockFirm(ctx); err != nil {
		return firm, err
	}
	in.Name.Apply(&firm.Name)
	in.Timezone.Apply(&firm.Timezone)
	in.Address.Apply(&firm.Address)
	in.Phone.Apply(&firm.Phone)
	in.LicenseNumber.Apply(&firm.LicenseNumber)
	in.StuckAfterDays.Apply(&firm.StuckAfterDays)
	in.BotInstructions.Apply(&firm.BotInstructions)
	in.MCPEnabled.Apply(&firm.MCPEnabled)
	in.MCPHTTPEnabled.Apply(&firm.MCPHTTPEnabled)
	in.MCPStdioEnabled.Apply(&firm.MCPStdioEnabled)
	in.MCPSessionUnitBudget.Apply(&firm.MCPSessionUnitBudget)
	in.MCPReadOnly.Apply(&firm.MCPReadOnly)
	in.RequireIdempotencyKey.Apply(&firm.RequireIdempotencyKey)
	if err := checkZone(firm.Timezone); err != nil {
		return firm, err
	}
	err = m.Store.UpdateFirm(ctx, &firm)
	return firm, err
}

func checkZone(name string) error {
	// "Local" would differ from one server to the next.
	if _, err := time.LoadLocation(name); err != nil || name == "Local" {
		return core.Invalidf("timezone", "must be an IANA time zone, such as America/New_York")
	}
	return nil
}
