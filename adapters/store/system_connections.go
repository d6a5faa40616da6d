package store

import (
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/connections"
)

const connectedTokens = "oauth_tokens t JOIN connections c ON c.firm_id = t.firm_id AND c.id = t.connection_id" //nolint:gosec // SQL, not a credential

var selectByToken = selectWide(botColumns+", c.id, c.resource, t.expires_at",
	connectedTokens+" JOIN bots a ON a.firm_id = c.firm_id AND a.id = c.bot_id "+activeBots+"t.kind = 'access' AND t.hash = $1")

type tokenHolder struct {
	bot      *core.Actor
	resource string
	expires  time.Time
}

// BotByToken implements connections.Directory.
func (s *System) BotByToken(ctx context.Context, hash string) (bot *core.Actor, resource string, expires time.Time, err error) {
	h, err := s.byToken.get(s.db, hash, func() (h tokenHolder, _ bool, err error) {
		var connectionID string
		if h.bot, err = s.actor(ctx, core.Bot, selectByToken, hash, &connectionID, &h.resource, &h.expires); h.bot != nil {
			h.bot.ConnectionID = connectionID
		}
		return h, h.bot != nil, err
	})
	return copyOf(h.bot), h.resource, h.expires, err
}

// Connected implements ports.Connections.
func (s *System) Connected(ctx context.Context, firmID, connectionID string) (connected bool, err error) {
	err = s.row(ctx, "SELECT EXISTS (SELECT 1 FROM connections WHERE firm_id = $1 AND id = $2)", firmID, connectionID).Scan(&connected)
	return connected, err
}

// Token implements connections.Directory.
func (s *System) Token(ctx context.Context, kind connections.Kind, hash string) (*connections.Held, error) {
	return firstOrNil[connections.Held](s.db.handle(ctx, nil, nil).orm.Raw(
		"SELECT t.*, c.client_id, c.resource FROM "+connectedTokens+" WHERE t.kind = ? AND t.hash = ?", kind, hash))
}

// Client implements connections.Directory.
func (s *System) Client(ctx context.Context, id string) (*connections.Client, error) {
	return firstOrNil[connections.Client](s.db.handle(ctx, nil, nil).orm.Table(oauthClients).Where("id = ?", id))
}

func firstOrNil[T any](query *gorm.DB) (*T, error) {
	var rows []T
	if err := query.Find(&rows).Error; err != nil || len(rows) == 0 {
		return nil, err
	}
	return &rows[0], nil
}

// SaveClient implements connections.Directory.
func (s *System) SaveClient(ctx context.Context, client connections.Client) error {
	described := clause.AssignmentColumns([]string{"name", "redirect_uris", "learned_at"})
	kept := clause.Assignment{Column: clause.Column{Name: "expires_at"}, Value: gorm.Expr(
		"CASE WHEN oauth_clients.expires_at > excluded.expires_at THEN oauth_clients.expires_at ELSE excluded.expires_at END")}
	return s.write(ctx, func(orm *gorm.DB) error {
		return orm.Table(oauthClients).Clauses(clause.OnConflict{Columns: []clause.Column{{Name: "id"}}, DoUpdates: append(described, kept)}).Create(&client).Error
	})
}

// PruneClients implements connections.Directory.
func (s *System) PruneClients(ctx context.Context, now time.Time, unapproved int) error {
	return s.write(ctx, func(orm *gorm.DB) error {
		if err := orm.Exec("DELETE FROM oauth_clients WHERE expires_at <= ?", now).Error; err != nil {
			return err
		}
		return orm.Exec(`DELETE FROM oauth_clients WHERE approved = FALSE AND learned_at <=
			(SELECT learned_at FROM oauth_clients WHERE approved = FALSE ORDER BY learned_at DESC LIMIT 1 OFFSET ?)`, unapproved).Error
	})
}
