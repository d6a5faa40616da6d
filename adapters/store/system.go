package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// System is the only store that is not confined to a firm. It does what must
// come before one is known, and implements firms.Directory and accounts.Directory.
type System struct {
	db       *DB
	byKey    memo[*core.Actor]
	byToken  memo[tokenHolder]
	accesses sync.Map // JSON to core.Access
	zones    sync.Map // name to *time.Location; loading one reads a file
}

// NewSystem returns the system store.
func NewSystem(db *DB) *System { return &System{db: db} }

// Installation is what a database knows of itself.
type Installation struct {
	// ID is shared with the blob store, so that the two cannot be mismatched.
	ID   string
	Demo bool
}

// Install marks a new database, and returns the mark that it has.
func (s *System) Install(ctx context.Context, demo bool) (in Installation, err error) {
	if _, err := s.db.writer.ExecContext(ctx,
		"INSERT INTO installation (single, id, demo) VALUES (1, $1, $2) ON CONFLICT DO NOTHING", core.NewID(), demo); err != nil {
		return in, err
	}
	return s.Installation(ctx)
}

// row bypasses GORM: every request pays for the credential lookup.
func (s *System) row(ctx context.Context, query string, args ...any) explainedRow {
	return explainedRow{conn{pool: s.db.reader}.QueryRowContext(s.db.reader.context(ctx), query, args...), s.db.reader}
}

const (
	firmColumns = `f.id, f.name, f.timezone, f.subscription, f.bot_instructions,
		f.mcp_enabled, f.mcp_http_enabled, f.mcp_stdio_enabled, f.mcp_read_only, f.require_idempotency_key, f.has_webhooks,
		f.mcp_session_unit_budget, f.price_weights, f.plugins_version`
	botColumns = firmColumns + ", a.id, a.name, '', a.access, a.all_teams, a.team_ids, a.version, a.key_hash, a.daily_quota, " +
		"h.id, h.name, h.role, h.all_teams, h.team_ids"
	// activeBots follows a FROM that has bots as a. It joins a personal bot's member as h.
	activeBots    = "JOIN firms f ON f.id = a.firm_id LEFT JOIN members h ON h.id = a.member_id WHERE NOT a.disabled AND h.disabled IS NOT TRUE AND "
	memberColumns = firmColumns + ", a.id, a.name, a.role, 'null', a.all_teams, a.team_ids, a.version, a.password_hash, 0"
	activeMembers = "members a JOIN firms f ON f.id = a.firm_id WHERE NOT a.disabled AND "
)

var (
	selectBotByKey      = selectWide(botColumns, "bots a "+activeBots+"a.key_hash = $1")
	selectBotByID       = selectWide(botColumns, "bots a "+activeBots+"a.id = $1")
	selectMemberByEmail = selectWide(memberColumns, activeMembers+"a.email = $1")
	selectMemberByID    = selectWide(memberColumns, activeMembers+"a.id = $1")
	selectFirm          = selectWide(firmColumns, "firms f WHERE f.id = $1")
)

// BotByKeyHash implements firms.Directory.
func (s *System) BotByKeyHash(ctx context.Context, hash string) (*core.Actor, error) {
	bot, err := s.byKey.get(s.db, hash, func() (*core.Actor, bool, error) {
		bot, err := s.actor(ctx, core.Bot, selectBotByKey, hash)
		return bot, bot != nil, err
	})
	return copyOf(bot), err
}

// copyOf lets each request note on its actor how it came. The grant within is shared, and nothing changes it.
func copyOf(actor *core.Actor) *core.Actor {
	if actor == nil {
		return nil
	}
	return new(*actor)
}

// BotByID implements firms.Directory.
func (s *System) BotByID(ctx context.Context, id string) (*core.Actor, error) {
	return s.actor(ctx, core.Bot, selectBotByID, id)
}

// MemberByEmail implements firms.Directory.
func (s *System) MemberByEmail(ctx context.Context, email string) (*core.Actor, error) {
	return s.actor(ctx, core.Member, selectMemberByEmail, email)
}

// MemberByID implements firms.Directory.
func (s *System) MemberByID(ctx context.Context, id string) (*core.Actor, error) {
	return s.actor(ctx, core.Member, selectMemberByID, id)
}

// actor scans any columns after the actor's own into more.
func (s *System) actor(ctx context.Context, kind core.ActorKind, query wideQuery, key string, more ...any) (*core.Actor, error) {
	a := &core.Actor{Kind: kind}
	var access, teams string
	own := []any{&a.ID, &a.Name, &a.Role, &access, &a.AllTeams, &teams, &a.Version, &a.Credential, &a.DailyQuota}
	var h holder
	if kind == core.Bot {
		own = append(own, &h.id, &h.name, &h.role, &h.allTeams, &h.teams)
	}
	err := s.scanFirm(ctx, query, key, &a.Firm, append(own, more...)...)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil //nolint:nilnil // the directory's way to say "nobody"
	}
	if err != nil {
		return nil, err
	}
	a.ID = strings.Clone(a.ID) // the request log holds it, and need not hold the whole row
	a.Access, err = s.decodeAccess(access)
	return a, errors.Join(err, json.Unmarshal([]byte(teams), &a.TeamIDs), h.hold(a))
}

// decodeAccess decodes each text once, for all actors to share. There are only so many ways to set eight areas.
func (s *System) decodeAccess(text string) (access core.Access, err error) {
	kept, _ := s.accesses.Load(text)
	access, known := kept.(core.Access)
	if !known {
		if err = json.Unmarshal([]byte(text), &access); err == nil {
			s.accesses.Store(strings.Clone(text), access)
		}
	}
	return access, err
}

// holder is a personal bot's member. For any other bot it is all NULL.
type holder struct {
	id, name, role sql.NullString
	allTeams       sql.NullBool
	teams          []byte
}

func (h holder) hold(bot *core.Actor) error {
	if !h.id.Valid {
		return nil
	}
	bot.Holder = &core.Actor{
		Kind: core.Member, ID: h.id.String, Name: h.name.String, Firm: bot.Firm, Role: core.Role(h.role.String), AllTeams: h.allTeams.Bool,
	}
	return json.Unmarshal(h.teams, &bot.Holder.TeamIDs)
}

// FirmByID implements firms.Directory.
func (s *System) FirmByID(ctx context.Context, id string) (firm core.Firm, err error) {
	err = s.scanFirm(ctx, selectFirm, id, &firm)
	if errors.Is(err, sql.ErrNoRows) {
		return firm, core.NoSuch("firm")
	}
	return firm, err
}

func (s *System) scanFirm(ctx context.Context, query wideQuery, key string, f *core.Firm, rest ...any) (err error) {
	var zone, weights string
	into := append([]any{
		&f.ID, &f.Name, &zone, &f.Subscription, &f.BotInstructions, &f.MCPEnabled, &f.MCPHTTP, &f.MCPStdio, &f.MCPReadOnly,
		&f.RequireKey, &f.HasWebhooks, &f.SessionBudget, &weights, &f.PluginsVersion,
	}, rest...)
	if s.db.reader.embedded {
		err = s.row(ctx, query.packed, key).Scan(packedInto(into))
	} else {
		err = s.row(ctx, query.plain, key).Scan(into...)
	}
	if err != nil {
		return err
	}
	if weights != "{}" {
		if err := json.Unmarshal([]byte(weights), &f.PriceWeights); err != nil {
			return err
		}
	}
	cached, _ := s.zones.Load(zone)
	if f.Zone, _ = cached.(*time.Location); f.Zone == nil {
		if f.Zone, err = time.LoadLocation(zone); err == nil {
			s.zones.Store(strings.Clone(zone), f.Zone)
		}
	}
	return err
}

// FirmIDs implements firms.Directory.
func (s *System) FirmIDs(ctx context.Context) (ids []string, err error) {
	err = s.db.handle(ctx, nil, nil).orm.Raw("SELECT id FROM firms ORDER BY id").Scan(&ids).Error
	return ids, err
}
