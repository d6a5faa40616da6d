package firms

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Preset is a ready-made set of access.
type Preset string

// Custom is whatever the owner sets, area by area.
const (
	ReadOnly   Preset = "read_only"
	FullAccess Preset = "full_access"
	Custom     Preset = "custom"
)

// Values implements core.Enum.
func (Preset) Values() []string { return core.Names(ReadOnly, FullAccess, Custom) }

// Bot is the account that a program acts as.
type Bot struct {
	core.Record
	Name     string      `json:"name"`
	Preset   Preset      `json:"preset"`
	Access   core.Access `json:"access" gorm:"serializer:json"`
	AllTeams bool        `json:"all_teams"`
	TeamIDs  []string    `json:"team_ids" gorm:"serializer:json"`
	Disabled bool        `json:"disabled"`
	// DailyQuota is in units. Zero is no limit.
	DailyQuota int    `json:"daily_quota"`
	KeyHash    string `json:"-" audit:"secret"`
	// KeyHint is the key's last characters, to tell which key a client holds.
	KeyHint string `json:"key_hint" audit:"-"`
	// MemberID is set for a personal bot.
	MemberID   *string `json:"member_id"`
	MemberName *string `json:"member_name" gorm:"->"`
}

// HeldBy reports whether this is a personal bot of the member.
func (b Bot) HeldBy(memberID string) bool { return b.MemberID != nil && *b.MemberID == memberID }

// keyedBot carries a key, on the one occasion that it is shown.
type keyedBot struct {
	Bot
	Key string `json:"key" is:"secret"`
}

func withNewKey(bot Bot) keyedBot {
	key := newKey()
	bot.KeyHash, bot.KeyHint = hashKey(key), key[len(key)-4:]
	return keyedBot{bot, key}
}

type areas struct {
	Preset Preset        `json:"preset" doc:"A new bot is read_only, or custom when access is sent."`
	Access *ports.Levels `json:"access" doc:"The custom preset's level for each area. It replaces the bot's access: an area left out is off."`
}

type grant struct {
	areas
	TeamIDs    []string           `json:"team_ids" doc:"Limits the bot to these teams' claims."`
	AllTeams   *bool              `json:"all_teams" doc:"True lifts the limit to teams. A new bot has none."`
	DailyQuota core.Optional[int] `json:"daily_quota" is:"max=1000000000" doc:"Units that the bot may spend in a day; 0 for no limit. A member's personal bots share one quota."`
}

func (m *Module) applyGrant(ctx context.Context, in grant, bot *Bot) (err error) {
	in.DailyQuota.Apply(&bot.DailyQuota)
	switch {
	case in.Access != nil && in.Preset != "" && in.Preset != Custom:
		return core.Invalidf("access", "goes with the custom preset, not %s", in.Preset)
	case in.Access != nil:
		bot.Preset, bot.Access = Custom, in.Access.Access()
	case in.Preset != "":
		bot.Preset = in.Preset
	}
	for _, area := range core.BotAreas {
		switch {
		case bot.Preset == ReadOnly:
			bot.Access[area] = core.Read
		case bot.Preset == FullAccess:
			bot.Access[area] = core.Write
		case bot.Access[area] == "":
			bot.Access[area] = core.Off
		}
	}

	switch all := in.AllTeams != nil && *in.AllTeams; {
	case all && len(in.TeamIDs) > 0:
		return core.Invalidf("team_ids", "cannot be sent with all_teams true")
	case all:
		bot.AllTeams, bot.TeamIDs = true, []string{}
	case len(in.TeamIDs) > 0:
		bot.AllTeams = false
		bot.TeamIDs, err = m.checkTeams(ctx, in.TeamIDs)
	case in.TeamIDs != nil || (in.AllTeams != nil && bot.AllTeams):
		return core.Invalidf("team_ids", "needs at least one team; for every team, send all_teams true")
	}
	return err
}

var listBots = op.Spec{
	Name: "list_bots", Title: "List bots",
	Description: "The firm's bots and their access, newest first. Keys are never shown again.",
	Kind:        op.Read, Areas: op.In(core.AreaBots),
	Model: core.NewModel("bots", "The firm's bots.",
		core.TextField("name"), core.EnumField[Preset]("preset"), core.BooleanField("all_teams"), core.BooleanField("disabled"), core.TimeField("updated_at")),
}

func (m *Module) listBots(ctx context.Context, in core.PageQuery) (core.Page[Bot], error) {
	return m.Store.Bots(ctx, in)
}

var createBot = op.Spec{
	Name: "create_bot", Title: "Create a bot",
	Description: "Adds a bot and returns its key, this once. It is read-only unless told otherwise.",
	Kind:        op.Write, Areas: op.In(core.AreaBots),
}

type createBotInput struct {
	Name string `json:"name" is:"required,max=100"`
	grant
}

func (m *Module) createBot(ctx context.Context, in createBotInput) (keyedBot, error) {
	return m.addBot(ctx, in, nil)
}

func (m *Module) addBot(ctx context.Context, in createBotInput, memberID *string) (keyedBot, error) {
	out := withNewKey(Bot{Name: in.Name, MemberID: memberID, Preset: ReadOnly, Access: core.Access{}, AllTeams: true, TeamIDs: []string{}})
	if err := m.applyGrant(ctx, in.grant, &out.Bot); err != nil {
		return out, err
	}
	err := m.Store.InsertBot(ctx, &out.Bot)
	return out, err
}

var updateBot = op.Spec{
	Name: "update_bot", Title: "Change a bot",
	Description: "Changes a bot's name, access or teams from its next call on. Disabling it also disconnects its apps and cancels its pending requests.",
	Kind:        op.Write, Areas: op.In(core.AreaBots), Overwrites: true, Safeguard: true,
}

type botRef struct {
	BotID string `json:"bot_id" is:"required"`
}

type updateBotInput struct {
	botRef
	Name core.Optional[string] `json:"name" is:"keep,max=100"`
	grant
	Disabled core.Optional[bool] `json:"disabled" is:"keep"`
}

func (m *Module) updateBot(ctx context.Context, in updateBotInput) (Bot, error) {
	if err := op.SafeguardOnly(ctx, in, updateBotInput{botRef: in.botRef, Disabled: core.Some(true)}); err != nil {
		return Bot{}, err
	}
	bot, err := m.Store.Bot(ctx, in.BotID)
	if err != nil {
		return bot, err
	}
	in.Name.Apply(&bot.Name)
	in.Disabled.Apply(&bot.Disabled)
	if err := m.applyGrant(ctx, in.grant, &bot); err != nil {
		return bot, err
	}
	if err := m.checkHolder(ctx, bot); err != nil {
		return bot, err
	}
	if err := m.shareQuota(ctx, bot); err != nil {
		return bot, err
	}
	err = m.saveBot(ctx, &bot)
	return bot, err
}

// saveBot stores a bot, and ends what a disabled one has under way.
func (m *Module) saveBot(ctx context.Context, bot *Bot) error {
	if err := m.Store.UpdateBot(ctx, bot); err != nil || !bot.Disabled {
		return err
	}
	if err := m.Store.DisconnectBot(ctx, bot.ID); err != nil {
		return err
	}
	return m.Approvals.CancelAll(ctx, bot.ID)
}

var rotateBotKey = op.Spec{
	Name: "rotate_bot_key", Title: "Replace a bot's key",
	Description: "Returns a new key, this once. The old key, and links made with it, stop working at once.",
	Kind:        op.Write, Areas: op.In(core.AreaBots), Safeguard: true,
}

func (m *Module) rotateBotKey(ctx context.Context, in botRef) (keyedBot, error) {
	bot, err := m.Store.Bot(ctx, in.BotID)
	if err != nil {
		return keyedBot{}, err
	}
	out := withNewKey(bot)
	err = m.Store.UpdateBot(ctx, &out.Bot)
	return out, err
}
