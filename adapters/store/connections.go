package store

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/connections"
)

const (
	oauthTokens  = "oauth_tokens" //nolint:gosec // a table's name
	oauthClients = "oauth_clients"
)

var connectionTable = table[connections.Connection]{
	name: "connections", noun: "connected app", reach: wholeFirm, derived: nameOf("members", "connections", "member_id", "approved_by"),
}

// Connections implements connections.Store.
type Connections struct{}

func (Connections) Connection(ctx context.Context, id string) (connections.Connection, error) {
	return connectionTable.get(ctx, id, unexpired(ctx))
}

func (Connections) Connections(ctx context.Context, botID string, page core.PageQuery) (core.Page[connections.Connection], error) {
	return connectionTable.page(ctx, listing{page: page, order: newestFirst}, where("bot_id = ?", botID), unexpired(ctx))
}

func (Connections) Insert(ctx context.Context, connection *connections.Connection) error {
	return connectionTable.insert(ctx, connection)
}

func (Connections) Remove(ctx context.Context, connection *connections.Connection) error {
	return connectionTable.remove(ctx, connection)
}

// Renew is no one's edit, so it leaves the version and the audit trail alone.
func (Connections) Renew(ctx context.Context, id string, until time.Time) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	return h.orm.Exec("UPDATE connections SET renewed_at = ?, expires_at = ? WHERE firm_id = ? AND id = ?", h.call.Now, until, h.firmID(), id).Error
}

func (Connections) KeepClient(ctx context.Context, id string, until time.Time) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	return h.orm.Exec("UPDATE oauth_clients SET approved = TRUE, expires_at = ? WHERE id = ?", until, id).Error
}

func (Connections) InsertTokens(ctx context.Context, tokens []connections.Token) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	return h.orm.Table(oauthTokens).Create(tokens).Error
}

func (Connections) UseToken(ctx context.Context, hash string) (token connections.Token, err error) {
	h, err := writeHandle(ctx)
	if err != nil {
		return token, err
	}
	switch found := h.scoped(oauthTokens, wholeFirm, where("hash = ?", hash)).Find(&token); {
	case found.Error != nil:
		return token, found.Error
	case found.RowsAffected == 0:
		return token, core.NoSuch("token")
	}
	return token, h.scoped(oauthTokens, wholeFirm, where("hash = ? AND used_at IS NULL", hash)).Update("used_at", h.call.Now).Error
}

func (Connections) Sweep(ctx context.Context) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	for _, name := range []string{connectionTable.name, oauthTokens} {
		if err := h.orm.Exec("DELETE FROM "+name+" WHERE firm_id = ? AND expires_at <= ?", h.firmID(), h.call.Now).Error; err != nil {
			return err
		}
	}
	return nil
}
